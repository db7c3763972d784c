"""The text form of machine IR: its printer and parser, saved files, and their migrations."""
