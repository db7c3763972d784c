"""ELF: the names of symbols and sections, and the object file."""
