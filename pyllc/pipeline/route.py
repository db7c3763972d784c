"""Which passes run, by the `-start`, `-stop` and `-run-pass` flags. A pass is known here by its index."""

from __future__ import annotations

from typing import Final

from pyllc.mir.stages import LLVM_IR, Stage
from pyllc.pipeline.passes import ALIASES, EXPAND_PSEUDOS, Pass
from pyllc.pipeline.target import Target
from pyllc.support.errors import CompileError, unknown
from pyllc.support.options import Options

END: Final = "end"  # In a saved file, in the place of the next pass's name.


class Route:
    def __init__(self, target: Target, options: Options, saved_next: str) -> None:
        self.passes = target.passes()
        self.names = [step.name for step in self.passes]
        self.aliases = {**ALIASES, **target.aliases}
        self.stages = [LLVM_IR]  # The stage before each pass, and after the last.
        for step in self.passes:
            self.stages.append(step.leaves or self.stages[-1])
        self.only = self.indexes(options.run_pass)
        starts = self._bounds(options.start_before, options.start_after)
        stops = self._bounds(options.stop_before, options.stop_after)
        if len(starts) > 1 or len(stops) > 1 or (self.only and (starts or stops)):
            raise CompileError("give at most one -start flag and one -stop flag, or else -run-pass")
        resumed = [self._end()] if saved_next == END else self.indexes(saved_next)
        chosen = self.only or starts or resumed
        self.start = chosen[0] if chosen else None  # With none, each function starts where its stage allows.
        self.stop = stops[0] if stops else len(self.passes)
        if self.only:
            self.stop = self.only[-1] + 1
        elif self.start is not None and self.start > self.stop:
            raise CompileError("the pass to stop at comes before the one to start at")

    def _end(self) -> int:
        """A finished file of an earlier version still has pseudos. In any other, looking for them does no harm."""
        return self.names.index(EXPAND_PSEUDOS) if EXPAND_PSEUDOS in self.names else len(self.passes)

    def _bounds(self, before: str, after: str) -> list[int]:
        return self.indexes(before) + [index + 1 for index in self.indexes(after)]

    def indexes(self, names: str) -> list[int]:
        """Of passes named between commas, by pyllc's names or llc's."""
        found = []
        for name in filter(None, names.split(",")):
            own = self.aliases.get(name, name)
            if own not in self.names:
                raise unknown("pass", name, self.names)
            found.append(self.names.index(own))
        return found

    @property
    def next_pass(self) -> str:
        """Where a file that is saved at the stop resumes."""
        return [*self.names, END][self.stop]

    def steps(self, stage: Stage, level: int, afresh: bool) -> list[Pass]:
        """The passes for a function. One that a saved file has only as IR starts `afresh`, wherever others resume."""
        if self.only:
            for index in self.only:
                self._check(stage, index)
                stage = self.stages[index + 1]
            return [self.passes[index] for index in self.only]
        start = self.start
        if start is None or afresh:
            start = self.stages.index(stage) if stage in self.stages else 0
        self._check(stage, start)
        return [step for step in self.passes[start : self.stop] if level >= step.least_level]

    def _check(self, stage: Stage, index: int) -> None:
        if self.stages[index] is not stage:
            name = [*self.names, "printing"][index]
            raise CompileError(f"the function is {stage.name}, but {name} needs it {self.stages[index].name}")
