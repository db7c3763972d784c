"""Repeats the first runs of one function after each pass, and finds the pass and the rule at fault."""

from __future__ import annotations

import gc
from bisect import bisect_left
from collections.abc import Callable
from functools import cache
from typing import Final

from pyllc.check.meaning.evaluate import Meanings
from pyllc.check.meaning.world import NoMeaning
from pyllc.check.validate.addresses import Addresses
from pyllc.check.validate.effects import Stopped, Wrong
from pyllc.check.validate.interpreter import Interpreter, Setting
from pyllc.check.validate.program import Program
from pyllc.check.validate.reference import Reference
from pyllc.check.validate.rerun import Rerun
from pyllc.check.validate.trials import FalseClaim, find_trials
from pyllc.mir.function import Function
from pyllc.pipeline.passes import EXPAND_PSEUDOS, Pass
from pyllc.pipeline.report import VALIDATED, Report
from pyllc.pipeline.subtarget import Subtarget
from pyllc.support.errors import CompileError

_meanings_of: Final = cache(Meanings)


class Paused(Exception):
    """Stops a pass at a checkpoint."""


class Validator:
    """`afresh` gives a new copy of the function, as it is before the first of `steps`.

    A run must see the same addresses on the stack after every pass, so a copy is compiled first to learn them.
    """

    def __init__(self, afresh: Callable[[], Function], steps: list[Pass], subtarget: Subtarget) -> None:
        self.afresh = afresh
        self.steps = steps
        self.subtarget = subtarget
        self.trials: list[Reference] = []
        self._is_expanded = False  # From then on, the code has instructions that are given no meaning.
        self.obstacle = subtarget.machine.beyond_interpreter  # Why the function is not run, or not after every pass.
        self._shape: list[object] = []

    def start(self, fn: Function) -> None:
        """For a function that was saved: it is held to what it does as it has been read."""
        if fn.stage.physical:
            self.obstacle = self.obstacle or "it was saved after register allocation"
        if not self.obstacle:
            self._choose_trials(fn, None)

    def after(self, step: Pass, fn: Function) -> None:
        self._is_expanded = self._is_expanded or step.name == EXPAND_PSEUDOS
        if self._is_expanded or (self.obstacle and not self.trials):
            return
        if not self.trials:
            self._choose_trials(fn, step)
        elif self._has_changed(fn):
            program = Program(fn, self.trials[0].addresses)
            for trial in list(self.trials):
                self._repeat(trial, step, program)

    def finish(self, fn: Function, report: Report) -> None:
        gc.collect(0)  # The driver collects by the size of the input, which says little of what the runs leave.
        complete = bool(self.trials) and not self.obstacle
        report.counts[VALIDATED] = int(complete)
        if not complete:
            report.dumps.append(f"validate: could not run '{fn.name}': {self.obstacle or 'no pass was run'}\n")

    def _has_changed(self, fn: Function) -> bool:
        before = self._shape
        self._shape = [fn.stage, *fn.blocks, *[tuple(table.blocks) for table in fn.tables]]
        self._shape += [(inst.block, inst.op, *inst.defs, *inst.args) for inst in fn.instrs()]
        return self._shape != before

    def _replay(self, steps: list[Pass]) -> Function:
        fn = self.afresh()
        for step in steps:
            step.apply(fn, self.subtarget)
        return fn

    def _choose_trials(self, fn: Function, translator: Pass | None) -> None:
        addresses = Addresses(self._replay(self.steps))
        setting = Setting(fn, self.subtarget, _meanings_of(self.subtarget.lowering.book), addresses)
        try:
            self.trials, self.obstacle = find_trials(fn, setting)
        except FalseClaim as claim:
            if translator is not None:
                raise _error(translator.name, "", claim.wrong, claim.run) from None
            self.obstacle = f"it {claim.wrong}"
        self._has_changed(fn)

    def _repeat(self, trial: Reference, step: Pass, program: Program) -> None:
        run = Rerun(program, trial)
        try:
            run.check()
        except Wrong as wrong:
            raise _error(step.name, self._guilty_rule(trial, step), wrong, run) from None
        except (NoMeaning, Stopped) as stop:
            self.trials.remove(trial)
            if not self.trials:
                reason = f"{stop} has no meaning" if isinstance(stop, NoMeaning) else str(stop)
                self.obstacle = f"from {step.name} on, {reason}"

    def _guilty_rule(self, trial: Reference, step: Pass) -> str:
        """Bisects the pass's checkpoints, which stand before and after each use of a rule."""
        earlier = self.steps[: self.steps.index(step)]
        origins: list[str] = []
        self._pause(earlier, step, origins.append)

        def is_wrong_at(checkpoint: int) -> bool:
            remaining = iter(range(checkpoint, -1, -1))

            def count_down(origin: str) -> None:
                if not next(remaining):
                    raise Paused

            try:
                Rerun(Program(self._pause(earlier, step, count_down), trial.addresses), trial).check()
            except Wrong:
                return True
            except (NoMeaning, Stopped):
                return False
            return False

        first = bisect_left(range(len(origins)), True, key=is_wrong_at)
        return origins[first] if first < len(origins) else ""

    def _pause(self, earlier: list[Pass], step: Pass, checkpoint: Callable[[str], None]) -> Function:
        """A copy of the function, as far into a pass as `checkpoint` lets it go."""
        fn = self._replay(earlier)
        fn.checkpoint = checkpoint
        try:
            step.apply(fn, self.subtarget)
        except Paused:
            return fn
        return fn


def _error(name: str, rule: str, wrong: Wrong, run: Interpreter) -> CompileError:
    culprit = f"the rule at {rule}, in the pass {name}," if rule else f"the pass {name}"
    inputs = run.inputs.describe(run.addresses, run.memory.era)
    lines = [
        f"{culprit} changes what the function does",
        f"It {wrong}.",
        "The inputs:" if inputs else "It has no inputs.",
    ]
    return CompileError("\n".join(lines + [f"  {line}" for line in inputs]))
