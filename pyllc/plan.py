"""Which passes run, by the `-start`, `-stop` and `-run-pass` flags."""

from __future__ import annotations

from pyllc.errors import CompileError, unknown
from pyllc.mir.function import STAGES
from pyllc.options import Options
from pyllc.pipeline import ALIASES, Pass, Target


class Plan:
    def __init__(self, target: Target, options: Options, saved_next: str) -> None:
        self.passes = target.passes()
        self.names = [step.name for step in self.passes]
        self.aliases = {**ALIASES, **target.aliases}
        self.needs = [-1]  # The stage before each pass, and after the last; -1 is IR.
        for step in self.passes:
            self.needs.append(max(self.needs[-1], step.leaves))
        starts = self._bounds(options.start_before, options.start_after)
        stops = self._bounds(options.stop_before, options.stop_after)
        self.only = self.places(options.run_pass)
        if len(starts) > 1 or len(stops) > 1 or (self.only and (starts or stops)):
            raise CompileError("give at most one -start flag and one -stop flag, or else -run-pass")
        resumed = [len(self.passes)] if saved_next == "end" else self.places(saved_next)
        self.start = [*self.only, *starts, *resumed, -1][0]
        self.stop = self.only[-1] + 1 if self.only else [*stops, len(self.passes)][0]
        if self.start > self.stop and not self.only:
            raise CompileError("the pass to stop at comes before the one to start at")

    def _bounds(self, before: str, after: str) -> list[int]:
        return self.places(before) + [place + 1 for place in self.places(after)]

    def places(self, names: str) -> list[int]:
        found = []
        for name in names.split(",") if names else []:
            if self.aliases.get(name, name) not in self.names:
                raise unknown("pass", name, self.names)
            found.append(self.names.index(self.aliases.get(name, name)))
        return found

    @property
    def next_pass(self) -> str:
        return [*self.names, "end"][self.stop]

    def steps(self, stage: int, level: int, afresh: bool) -> list[Pass]:
        """For a function at this stage. One that a file has only as IR starts `afresh`, wherever the others resume."""
        start = self.start if self.start >= 0 and not afresh else self.needs.index(stage) if stage in self.needs else 0
        places = self.only or list(range(start, self.stop))
        for place in self.only or [start]:
            if self.needs[place] != stage:
                have, wanted = [[*STAGES, "LLVM IR"][each] for each in (stage, self.needs[place])]
                raise CompileError(f"the function is {have}, but {[*self.names, 'printing'][place]} needs it {wanted}")
            stage = self.needs[min(place + 1, len(self.passes))]
        return [self.passes[place] for place in places if level or self.only or not self.passes[place].optional]
