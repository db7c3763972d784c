"""What the `means` lines of AArch64 share. Only the checkers import these modules."""
