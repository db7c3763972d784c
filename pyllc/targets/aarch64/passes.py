"""The shared passes, with AArch64's own among them."""

from typing import Final

from pyllc import pipeline
from pyllc.pipeline import Pass, inserted
from pyllc.targets.aarch64.pairs import combine_accesses
from pyllc.targets.aarch64.peephole import peephole
from pyllc.targets.aarch64.tables import compress_tables

PASSES: Final = list(pipeline.PASSES)
for _before, _pass in [
    ("machine-sink", Pass("aarch64-peephole", lambda fn, t: peephole(fn), optional=True)),
    ("block-placement", Pass("aarch64-ldst-opt", lambda fn, t: combine_accesses(fn), optional=True)),
    ("branch-relaxation", Pass("aarch64-jump-tables", lambda fn, t: compress_tables(fn), optional=True)),
]:
    PASSES[:] = inserted(PASSES, _before, _pass)
