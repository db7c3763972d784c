"""The frame, and the passes of AArch64 that follow selection."""
