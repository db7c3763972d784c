"""The passes after selection: optimisation, register allocation, frames and layout."""
