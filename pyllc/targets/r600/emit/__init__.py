"""Kernels and constant tables as fragments."""
