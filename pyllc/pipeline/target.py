"""What a target supplies to the driver."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyllc.emit.emitter import Emitter
from pyllc.ir import module as ir
from pyllc.mir.function import Function
from pyllc.mir.machine import Machine
from pyllc.pipeline.passes import PASSES, Pass
from pyllc.pipeline.subtarget import Subtarget
from pyllc.support.assembler import ExternalAssembler
from pyllc.support.errors import unknown, unsupported
from pyllc.support.options import Options
from pyllc.support.triple import Triple

if TYPE_CHECKING:
    from pyllc.mc.objects import ObjectTarget


class Target:
    """A folder under `targets` has one of these, as `TARGET` in its `target` module."""

    def __init__(self, cpus: dict[str, str], features: str, implied: dict[str, str]) -> None:
        self.cpus = cpus  # The features of each, between spaces. The first is the default.
        self.features = frozenset(features.split())  # All that `-mattr` may name.
        self.implied = implied  # What turning a feature on also turns on, between spaces; that may imply more.
        self.refused: dict[str, str] = {}  # What to call the CPUs and features that llc has and pyllc does not.
        self.code_models: list[str] = []  # Besides the small one.
        self.aliases: dict[str, str] = {}  # llc's names for its passes.

    def choose_cpu(self, options: Options, triple: Triple) -> str:
        """The module's CPU. Refuses a triple, a CPU or a feature that the target does not have."""
        implied = self.cpu_of(triple)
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

    def own_triple(self, triple: Triple) -> Triple:
        """The triple to compile for. With `-march`, the given one may be for any architecture."""
        return triple

    def cpu_of(self, triple: Triple) -> str:
        """The CPU that a triple implies. Refuses a triple that the target does not serve."""
        return next(iter(self.cpus))

    def features_of(self, triple: Triple) -> list[str]:
        """The switches, each `+name` or `-name`, that a triple implies. A function's own and `-mattr`'s follow them."""
        return []

    def function_cpu(self, name: str) -> str:
        """The CPU for a function's `target-cpu`, or nothing to keep the module's. It may refuse the name."""
        return name if name in self.cpus else ""

    def advice(self, function: ir.Function, message: str) -> str:
        """How to avoid the error that a function has met, if the target knows. It is added to the message."""
        return ""

    def subtarget(self, triple: Triple, features: frozenset[str], options: Options) -> Subtarget:
        raise NotImplementedError

    def tune(self, subtarget: Subtarget, cpu: str) -> None:
        """Chooses what the code is scheduled for. `cpu` may be a name that the target does not know."""

    def emitter(self, module: ir.Module, machine: Machine) -> Emitter:
        raise NotImplementedError

    def functions(self, module: ir.Module) -> list[ir.Function]:
        """The functions to compile."""
        return module.definitions()

    def passes(self) -> list[Pass]:
        """A target may add to the shared passes, or leave some out; see `inserted`."""
        return PASSES

    def upgrade(self, fn: Function, version: int) -> None:
        """Brings a function that has just been read from an earlier version of the `.mir` format up to date."""

    def object_target(self, cpu: str, machine: Machine) -> ObjectTarget:
        """A new one, for one object file."""
        raise NotImplementedError

    def external_assembler(self, cpu: str, features: frozenset[str], triple: Triple) -> ExternalAssembler | None:
        """The programs that could assemble its text, if there are any."""
        return None
