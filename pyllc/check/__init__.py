"""The checks that run what instructions mean: the interpreter of `-validate`, and the prover."""
