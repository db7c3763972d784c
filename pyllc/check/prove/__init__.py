"""The prover behind `pyllc-prove`. docs/proofs.md says what it claims."""
