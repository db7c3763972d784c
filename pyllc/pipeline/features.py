"""From a triple, a CPU and switches such as `+neon` to each function's subtarget."""

from __future__ import annotations

from typing import Final

from pyllc.ir import module as ir
from pyllc.isel.target import Lowering
from pyllc.pipeline.subtarget import Subtarget
from pyllc.pipeline.target import Target
from pyllc.rules.book import RuleBook
from pyllc.support.errors import unsupported
from pyllc.support.options import Options
from pyllc.support.triple import Triple

CODE_MODELS: Final = dict(enumerate(["tiny", "small", "kernel", "medium", "large"]))  # By the module's flag.


def switched(features: set[str], switch: str, implied: dict[str, str]) -> None:
    """Turning a feature on turns on all that it implies. Turning one off turns off all that imply it."""
    work = [switch.lstrip("+-")]
    while work:
        name = work.pop()
        if switch.startswith("-"):
            features.discard(name)
            work += [other for other in features if name in implied.get(other, "").split()]
        elif name and name not in features:
            features.add(name)
            work += implied.get(name, "").split()


def _settle_code_model(target: Target, module: ir.Module, options: Options) -> None:
    """The module's stands in for the flag. Code for the small model serves the tiny one too."""
    model = options.code_model or CODE_MODELS.get(module.flag("Code Model"), "unknown")
    if model in ("tiny", "small"):
        return
    if model not in target.code_models:
        raise unsupported(f"the {model} code model")
    options.code_model = model


class Subtargets:
    """Those of one module. Functions with the same CPU and switches share one."""

    def __init__(self, target: Target, module: ir.Module, options: Options) -> None:
        self.target = target
        self.options = options
        self.triple = target.own_triple(Triple(options.mtriple or module.triple))
        _settle_code_model(target, module, options)
        self.cpu = target.choose_cpu(options, self.triple)
        self._known: dict[tuple[str, str, str], Subtarget] = {}
        self._book: RuleBook | None = None  # The target's, with the files of `-rules`.

    def of(self, attributes: ir.Attributes) -> Subtarget:
        """For a function with these attributes. As in llc, `-mcpu` and `-mattr` have the last word."""
        key = attributes.get('"target-cpu"'), attributes.get('"target-features"'), attributes.get('"tune-cpu"')
        if key not in self._known:
            cpu = self._cpu(key[0])
            subtarget = self._known[key] = self.target.subtarget(self.triple, self._features(cpu, key[1]), self.options)
            self.target.tune(subtarget, key[2] or cpu)
            if self.options.rules:
                self._add_rules(subtarget.lowering)
        return self._known[key]

    def _add_rules(self, lowering: Lowering) -> None:
        if self._book is None:
            self._book = lowering.book
            for file in self.options.rules:
                self._book = self._book.with_file(file)
        lowering.use_rules(self._book)

    def default(self) -> Subtarget:
        return self.of(ir.NO_ATTRIBUTES)

    def _cpu(self, own: str) -> str:
        if own and own != "generic" and not self.options.mcpu:
            return self.target.function_cpu(own) or self.cpu
        return self.cpu

    def _features(self, cpu: str, own_switches: str) -> frozenset[str]:
        target = self.target
        switches = [*target.cpus[cpu].split(), *target.features_of(self.triple)]
        features: set[str] = set()
        for switch in switches + own_switches.split(",") + self.options.mattr.split(","):
            switched(features, switch, target.implied)
        return frozenset(features)
