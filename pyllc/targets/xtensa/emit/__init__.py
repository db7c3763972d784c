"""Xtensa's functions as fragments, with their literals and veneers."""
