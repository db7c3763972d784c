"""AArch64 without SVE and SME: AAPCS64 with ELF, and Apple's ABI with Mach-O."""
