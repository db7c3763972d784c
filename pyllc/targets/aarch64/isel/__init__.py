"""What the GlobalISel stages need of AArch64: calls, legality, intrinsics and inline assembly."""
