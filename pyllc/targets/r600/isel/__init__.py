"""From a kernel's IR to selected instructions: inlining, the kernel ABI, address spaces and legalization."""
