"""Mach-O, the object format of Apple's systems."""
