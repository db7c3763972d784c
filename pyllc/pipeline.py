"""The passes, in order, and what a target is."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyllc.codegen.branches import fold_branches
from pyllc.codegen.cse import eliminate_common
from pyllc.codegen.frames import build_frame
from pyllc.codegen.layout import lay_out
from pyllc.codegen.motion import hoist_invariants, sink
from pyllc.codegen.moves import drop_redundant_moves
from pyllc.codegen.regalloc.rewrite import allocate_registers
from pyllc.codegen.relax import relax_branches
from pyllc.codegen.shrinkwrap import isolate_frame
from pyllc.codegen.tails import merge_tails
from pyllc.codegen.target import Backend
from pyllc.emit.printer import Printer
from pyllc.errors import unknown, unsupported
from pyllc.ir import module as ir
from pyllc.isel.combiner import combine
from pyllc.isel.conditions import prepare_control_flow
from pyllc.isel.legalizer import legalize
from pyllc.isel.regbank import select_banks
from pyllc.isel.selector import select
from pyllc.isel.stores import merge_stores
from pyllc.isel.target import Lowering
from pyllc.isel.translator import translate
from pyllc.mir.function import ALLOCATED, BANKED, FRAMED, LAID_OUT, LEGALIZED, SELECTED, TRANSLATED, Function
from pyllc.mir.machine import Machine
from pyllc.options import Options


class Pass:
    """`optional` passes do not run at -O0. `leaves` is the stage that it brings a function to, if any."""

    def __init__(
        self, name: str, run: Callable[[Function, Subtarget], None], optional: bool = False, leaves: int = -1
    ) -> None:
        self.leaves = leaves
        self.name = name
        self.run = run
        self.optional = optional


class Subtarget:
    """A target with one set of features."""

    def __init__(self, machine: Machine, lowering: Lowering, backend: Backend) -> None:
        self.machine = machine
        self.lowering = lowering
        self.backend = backend


class Target:
    """A folder under `targets` has one of these, as `TARGET` in its `target` module."""

    def __init__(self, cpus: dict[str, str], features: str, implied: dict[str, str]) -> None:
        self.cpus = cpus  # The features of each, between spaces. The first is the default.
        self.features = frozenset(features.split())  # All that `-mattr` may name.
        self.implied = implied  # What turning a feature on also turns on, between spaces.
        self.refused: dict[str, str] = {}  # What to call the CPUs and features that llc has and pyllc does not.
        self.aliases: dict[str, str] = {}  # llc's names for its passes.

    def choose_cpu(self, options: Options, triple: str) -> str:
        """Refuses a triple, a CPU or a feature that the target does not have."""
        implied = self.cpu_of(options.mtriple or triple)
        cpu = options.mcpu or implied
        switches = [switch for switch in options.mattr.split(",") if switch]
        for name in [cpu, *[switch.lstrip("+") for switch in switches]]:
            if name in self.refused:
                raise unsupported(self.refused[name])
        if cpu not in self.cpus:
            raise unknown("CPU", cpu, list(self.cpus))
        for name in [switch.lstrip("+-") for switch in switches]:
            if name not in self.features and name not in self.refused:
                raise unknown("feature", name, sorted(self.features))
        return cpu

    def cpu_of(self, triple: str) -> str:
        """The CPU that a triple implies. Refuses a triple that the target does not serve."""
        return next(iter(self.cpus))

    def features_of(self, triple: str) -> list[str]:
        """The switches, such as `+reserve-x18`, that a triple implies. A function's own and `-mattr`'s follow them."""
        return []

    def function_cpu(self, name: str) -> str:
        """The CPU for a function's `target-cpu`, or nothing to keep the module's. It may refuse the name."""
        return name if name in self.cpus else ""

    def subtarget(self, features: frozenset[str], options: Options) -> Subtarget:
        raise NotImplementedError

    def printer(self, module: ir.Module, machine: Machine) -> Printer:
        raise NotImplementedError

    def functions(self, module: ir.Module) -> list[ir.Function]:
        """The ones to compile."""
        return module.definitions()

    def passes(self) -> list[Pass]:
        """A target may add to the shared ones, or leave some out; see `inserted`."""
        return PASSES

    def assemble(self, text: str, cpu: str, features: frozenset[str], options: Options) -> bytes:
        """An object file."""
        raise NotImplementedError


def inserted(additions: list[tuple[str, Pass]]) -> list[Pass]:
    """The shared passes, with each addition before the one that it names."""
    return [new for old in PASSES for new in [*[each for name, each in additions if name == old.name], old]]


PASSES: Final = [
    Pass("irtranslator", lambda fn, t: translate(fn, t.lowering), leaves=TRANSLATED),
    Pass("prelegalize-combiner", lambda fn, t: combine(fn, t.lowering), optional=True),
    Pass("codegen-prepare", lambda fn, t: prepare_control_flow(fn, t.lowering), optional=True),
    Pass("legalizer", lambda fn, t: legalize(fn, t.lowering), leaves=LEGALIZED),
    Pass("postlegalize-combiner", lambda fn, t: combine(fn, t.lowering)),
    Pass("store-merge", lambda fn, t: merge_stores(fn, t.lowering), optional=True),
    Pass("regbankselect", lambda fn, t: select_banks(fn, t.lowering), leaves=BANKED),
    Pass("instruction-select", lambda fn, t: select(fn, t.lowering), leaves=SELECTED),
    Pass("machine-licm", lambda fn, t: hoist_invariants(fn, t.backend), optional=True),
    Pass("machine-cse", lambda fn, t: eliminate_common(fn), optional=True),
    Pass("machine-sink", lambda fn, t: sink(fn), optional=True),
    Pass("shrink-wrap", lambda fn, t: isolate_frame(fn, t.backend), optional=True),
    Pass("regalloc", lambda fn, t: allocate_registers(fn, t.backend), leaves=ALLOCATED),
    Pass("redundant-moves", lambda fn, t: drop_redundant_moves(fn), optional=True),
    Pass("tail-merge", lambda fn, t: merge_tails(fn, t.backend), optional=True),
    Pass("frame", lambda fn, t: build_frame(fn, t.backend), leaves=FRAMED),
    Pass("branch-folder", lambda fn, t: fold_branches(fn), optional=True),
    Pass("block-placement", lambda fn, t: lay_out(fn), leaves=LAID_OUT),
    Pass("branch-relaxation", lambda fn, t: relax_branches(fn)),
]
ALIASES: Final = {
    "codegenprepare": "codegen-prepare", "loadstore-opt": "store-merge", "finalize-isel": "instruction-select",
    "early-machinelicm": "machine-licm", "machinelicm": "machine-licm", "greedy": "regalloc",
    "machine-cp": "redundant-moves", "regallocfast": "regalloc", "virtregrewriter": "regalloc", "prologepilog": "frame",
}  # fmt: skip
