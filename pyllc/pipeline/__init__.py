"""The table of passes, which of them run, and what a target must supply."""
