"""Register allocation, and the clean-up after it."""
