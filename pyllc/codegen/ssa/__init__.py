"""Optimisations of selected machine IR, while it is in SSA form."""
