"""Proofs of the rewrites that are code: the simplifier, known bits and the legalizer."""
