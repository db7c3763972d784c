"""What text and object files need to know of AArch64: its operands, its ELF, and its assembly language."""
