"""The IRTranslator: LLVM IR becomes generic machine IR."""
