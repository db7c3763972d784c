"""The passes of Xtensa that follow selection, and its frames."""
