"""pyllc: an llc-like cross compiler for LLVM IR."""

__version__ = "0.1.0"
