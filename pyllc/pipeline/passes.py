"""The passes that all targets share, in order. Each lives in the file that bears its name."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyllc.codegen.frame.frame import build_frame
from pyllc.codegen.frame.shrink_wrap import isolate_frame
from pyllc.codegen.layout.block_placement import lay_out
from pyllc.codegen.layout.branch_folder import fold_branches
from pyllc.codegen.layout.branch_relaxation import relax_branches
from pyllc.codegen.layout.expand_pseudos import expand_pseudos
from pyllc.codegen.layout.tail_merge import merge_tails
from pyllc.codegen.regalloc.redundant_moves import drop_redundant_moves
from pyllc.codegen.regalloc.regalloc import allocate_registers
from pyllc.codegen.schedule.machine_scheduler import schedule_virtual
from pyllc.codegen.schedule.postmisched import schedule_physical
from pyllc.codegen.ssa.machine_cse import eliminate_common
from pyllc.codegen.ssa.machine_licm import hoist_invariants
from pyllc.codegen.ssa.machine_sink import sink
from pyllc.isel.combine.combiner import combine
from pyllc.isel.combine.promote_locals import promote_locals
from pyllc.isel.combine.store_merge import merge_stores
from pyllc.isel.instruction_select import select
from pyllc.isel.legalize.legalizer import legalize
from pyllc.isel.prepare.codegen_prepare import prepare_for_selection
from pyllc.isel.regbankselect import select_banks
from pyllc.isel.translate.irtranslator import translate
from pyllc.mir.function import Function
from pyllc.mir.stages import ALLOCATED, BANKED, FRAMED, LAID_OUT, LEGALIZED, SELECTED, TRANSLATED, Stage
from pyllc.pipeline.subtarget import Subtarget

EXPAND_PSEUDOS: Final = "expand-pseudos"
Run = Callable[[Function, Subtarget], None]


class Pass:
    """`optional` passes do not run at -O0, and `costly` ones not at -O1 either.

    `leaves` is the stage that it brings a function to, if that is a new one. A pass that is only partly optional has
    the rest as `minimal`, which runs in its place when it is turned off.
    """

    def __init__(
        self,
        name: str,
        run: Run,
        optional: bool = False,
        costly: bool = False,
        leaves: Stage | None = None,
        minimal: Run | None = None,
    ) -> None:
        self.name = name
        self.run = run
        self.optional = optional or costly
        self.least_level = 2 if costly else int(optional)
        self.leaves = leaves
        self.minimal = minimal

    @property
    def can_be_off(self) -> bool:
        return self.optional or self.minimal is not None

    def turned_off(self) -> list[Pass]:
        """What runs in its place."""
        return [] if self.minimal is None else [Pass(self.name, self.minimal, leaves=self.leaves)]

    def apply(self, fn: Function, subtarget: Subtarget) -> None:
        self.run(fn, subtarget)
        fn.stage = self.leaves or fn.stage


def inserted(additions: list[tuple[str, Pass]]) -> list[Pass]:
    """The shared passes, with each addition before the one that it names."""
    passes = []
    for shared in PASSES:
        passes += [addition for name, addition in additions if name == shared.name]
        passes.append(shared)
    return passes


PASSES: Final = [
    Pass("irtranslator", lambda fn, t: translate(fn, t.lowering), leaves=TRANSLATED),
    Pass("prelegalize-combiner", lambda fn, t: combine(fn, t.lowering, fn.level > 0), optional=True),
    Pass("codegen-prepare", lambda fn, t: prepare_for_selection(fn, t.lowering), optional=True),
    Pass("legalizer", lambda fn, t: legalize(fn, t.lowering), leaves=LEGALIZED),
    Pass("promote-locals", lambda fn, t: promote_locals(fn), optional=True),
    Pass(
        "postlegalize-combiner",
        lambda fn, t: combine(fn, t.lowering, fn.level > 0),
        minimal=lambda fn, t: combine(fn, t.lowering, False),
    ),
    Pass("store-merge", lambda fn, t: merge_stores(fn, t.lowering), optional=True),
    Pass("regbankselect", lambda fn, t: select_banks(fn, t.lowering), leaves=BANKED),
    Pass("instruction-select", lambda fn, t: select(fn, t.lowering), leaves=SELECTED),
    Pass("machine-licm", lambda fn, t: hoist_invariants(fn, t.backend), optional=True),
    Pass("machine-cse", lambda fn, t: eliminate_common(fn), optional=True),
    Pass("machine-sink", lambda fn, t: sink(fn), optional=True),
    Pass("shrink-wrap", lambda fn, t: isolate_frame(fn, t.backend), optional=True),
    Pass("machine-scheduler", lambda fn, t: schedule_virtual(fn, t.backend), costly=True),
    Pass("regalloc", lambda fn, t: allocate_registers(fn, t.backend), leaves=ALLOCATED),
    Pass("redundant-moves", lambda fn, t: drop_redundant_moves(fn), optional=True),
    Pass("tail-merge", lambda fn, t: merge_tails(fn, t.backend), costly=True),
    Pass("frame", lambda fn, t: build_frame(fn, t.backend), leaves=FRAMED),
    Pass("branch-folder", lambda fn, t: fold_branches(fn), optional=True),
    Pass("block-placement", lambda fn, t: lay_out(fn), leaves=LAID_OUT),
    Pass("postmisched", lambda fn, t: schedule_physical(fn, t.backend), optional=True),
    Pass("branch-relaxation", lambda fn, t: relax_branches(fn)),
    Pass(EXPAND_PSEUDOS, lambda fn, t: expand_pseudos(fn, t.backend)),
]
# llc's names for them.
ALIASES: Final = {
    "codegenprepare": "codegen-prepare", "loadstore-opt": "store-merge", "finalize-isel": "instruction-select",
    "early-machinelicm": "machine-licm", "machinelicm": "machine-licm", "greedy": "regalloc",
    "machine-cp": "redundant-moves", "regallocfast": "regalloc", "virtregrewriter": "regalloc", "prologepilog": "frame",
}  # fmt: skip
