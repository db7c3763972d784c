"""Machine IR: its data structures, text form and analyses."""
