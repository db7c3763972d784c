"""Where each variable is, at each instruction of a finished function."""
