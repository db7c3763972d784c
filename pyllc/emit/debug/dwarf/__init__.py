"""Entries of DWARF: what describes types, variables and functions, and the sections that hold it."""
