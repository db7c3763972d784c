"""Fragments, and how they become assembly text or an object file. docs/objects.md is the guide."""
