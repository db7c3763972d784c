"""AArch64 Linux: Armv8.0, AAPCS64, ELF."""
