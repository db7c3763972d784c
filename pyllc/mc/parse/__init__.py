"""Reads inline and module assembly into fragments, by the same declarations that print instructions."""
