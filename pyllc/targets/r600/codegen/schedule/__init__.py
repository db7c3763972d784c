"""The `r600-schedule` pass: scheduling and register allocation in one. Start at `schedule.py`."""
