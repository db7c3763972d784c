"""What the GlobalISel stages need of Xtensa: calls, legality, intrinsics and constraints."""
