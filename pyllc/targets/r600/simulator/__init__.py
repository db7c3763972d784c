"""Runs kernels without the GPU, and checks the rules of the hardware. It needs numpy."""
