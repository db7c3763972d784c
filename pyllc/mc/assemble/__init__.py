"""Lays fragments out in sections, and resolves what it can. An object format writes the result."""
