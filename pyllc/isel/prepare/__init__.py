"""Changes to loops, branches and phis that prepare generic machine IR for selection."""
