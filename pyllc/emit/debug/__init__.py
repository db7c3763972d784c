"""What debuggers and unwinders read: line tables and exception tables."""
