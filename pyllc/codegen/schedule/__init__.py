"""The schedulers, which order the instructions within each block: one before register allocation, and one after."""
