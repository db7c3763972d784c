"""Random functions without undefined behaviour, executed on each platform beside the host by `tests/fuzz.py`."""
