"""Assembly text: sections, symbols, data and functions."""
