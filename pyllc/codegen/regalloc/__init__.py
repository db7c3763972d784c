"""Register allocation. Needs selected machine IR in SSA form; leaves physical registers, COPY, SPILL and RELOAD.

prepare → liveness → coalesce → assign (with split) → rewrite, and the checker.
"""
