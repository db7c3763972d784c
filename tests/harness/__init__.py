"""What the tests and the benchmark share: generators of inputs, and ways to run the output."""
