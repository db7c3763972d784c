"""The passes after selection, which end in a control-flow program and its clauses."""
