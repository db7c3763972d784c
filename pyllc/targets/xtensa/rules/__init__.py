"""The instructions and rules of Xtensa, and the helpers that the rules call."""
