"""The combiners, the rules that all targets share, and store merging."""
