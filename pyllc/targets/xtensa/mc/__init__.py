"""What text and object files need to know of Xtensa: its operands, its ELF, and its assembly language."""
