"""Searches for inputs on which a function has effects, and reaches many of its blocks, in few steps."""

from __future__ import annotations

from collections import Counter
from typing import Final

from pyllc.check.validate.effects import Wrong
from pyllc.check.validate.inputs import Chooser
from pyllc.check.validate.interpreter import Setting
from pyllc.check.validate.program import Program
from pyllc.check.validate.reference import TOO_LONG, Reference
from pyllc.mir.code import Block
from pyllc.mir.function import Function

# These are in steps of the interpreter, and set how long validation takes.
SHORT_RUN: Final = 4000
LONG_RUN: Final = 100_000  # For a function that has no effect in any short run.
SEARCH_STEPS: Final = 12_000  # Spent on short runs once one has had an effect. Until then, it is four times as many.
KEPT_STEPS: Final = 5000  # Of the runs that are repeated after each pass.
FREE_STEPS: Final = 600  # Up to here, a run is kept although it reaches nothing new.
SETUP_STEPS: Final = 10  # What a run costs besides its steps.

SHORT_SEEDS: Final = 64
LONG_SEEDS: Final = 3


class FalseClaim(Exception):
    """A first run has met an assertion that does not hold."""

    def __init__(self, wrong: Wrong, run: Reference) -> None:
        super().__init__(wrong)
        self.wrong = wrong
        self.run = run


def _first_run(program: Program, setting: Setting, chooser: Chooser, seed: int, most_steps: int) -> Reference:
    chooser.restart(seed)
    run = Reference(program, setting, chooser, most_steps)
    try:
        run.record()
    except Wrong as wrong:
        raise FalseClaim(wrong, run) from None
    return run


def find_trials(fn: Function, setting: Setting) -> tuple[list[Reference], str]:
    """The runs to repeat; or none, and the reason."""
    program, chooser = Program(fn, setting.addresses), Chooser(fn, setting.addresses)
    trials: list[Reference] = []
    covered: set[Block] = set()
    endings: Counter[str] = Counter()
    searched = kept = 0
    for seed in range(SHORT_SEEDS):
        if kept > KEPT_STEPS or searched > (SEARCH_STEPS if trials else 4 * SEARCH_STEPS):
            break
        run = _first_run(program, setting, chooser, seed, SHORT_RUN)
        searched += run.steps + SETUP_STEPS
        endings[run.ending] += 1
        if run.effects and (kept + run.cost < FREE_STEPS or not run.covered <= covered):
            trials.append(run)
            covered |= run.covered
            kept += run.cost + SETUP_STEPS
    if not trials and TOO_LONG in endings:
        endings.clear()
        for seed in range(LONG_SEEDS):
            run = _first_run(program, setting, chooser, seed, LONG_RUN)
            endings[run.ending] += 1
            if run.effects:
                return [run], ""
    return trials, "" if trials else endings.most_common(1)[0][0]
