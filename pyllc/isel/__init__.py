"""The GlobalISel stages, from LLVM IR to selected instructions."""
