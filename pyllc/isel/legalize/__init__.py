"""The legalizer, and its expansions."""
