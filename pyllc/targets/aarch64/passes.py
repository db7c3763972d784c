"""The shared passes, with AArch64's own among them."""

from typing import Final

from pyllc import pipeline
from pyllc.pipeline import Pass, inserted
from pyllc.targets.aarch64.pairs import combine_accesses
from pyllc.targets.aarch64.peephole import peephole

PASSES: Final = inserted(
    inserted(pipeline.PASSES, "machine-sink", Pass("aarch64-peephole", lambda fn, t: peephole(fn), optional=True)),
    "block-placement",
    Pass("aarch64-ldst-opt", lambda fn, t: combine_accesses(fn), optional=True),
)
