"""LLVM IR: the guarded parse, the reader, types and the data layout."""
