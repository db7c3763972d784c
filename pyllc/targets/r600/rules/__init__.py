"""The instructions, the selection rules, and the helpers that those call."""
