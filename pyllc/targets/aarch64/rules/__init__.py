"""The `.rules` files of AArch64, and the Python helpers that `helpers.rules` declares."""
