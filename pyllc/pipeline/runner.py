"""Runs passes on one function, with the dumps, timing, statistics and verification that the flags ask for."""

from __future__ import annotations

import time
from typing import Protocol

from pyllc.emit.emitter import Emitter
from pyllc.mir import generic as G
from pyllc.mir.code import Instr
from pyllc.mir.function import Function
from pyllc.mir.text.printer import function_text
from pyllc.mir.verifier import verify
from pyllc.pipeline.passes import Pass
from pyllc.pipeline.report import Report
from pyllc.pipeline.route import Route
from pyllc.pipeline.subtarget import Subtarget
from pyllc.support.errors import CompileError
from pyllc.support.options import Options


class Watcher(Protocol):
    """Sees one function after each pass."""

    def after(self, name: str, fn: Function) -> None: ...

    def finish(self, fn: Function, emitter: Emitter) -> str: ...


def verify_function(fn: Function, subtarget: Subtarget) -> None:
    verify(fn, lambda inst: subtarget.lowering.legality.action(inst).kind in ("legal", "custom"))


class PassRunner:
    def __init__(self, route: Route, options: Options) -> None:
        self.options = options
        self.printed_before = _named(route, options.print_before, options.print_before_all)
        self.printed_after = _named(route, options.print_after, options.print_after_all)
        self.disabled = _named(route, options.disable_pass, False)
        for step in route.passes:
            if step.name in self.disabled and not step.can_be_off:
                choices = ", ".join([each.name for each in route.passes if each.can_be_off])
                raise CompileError(f"the pass '{step.name}' cannot be disabled. Those that can are {choices}")
        self._bisected = 0  # The optional passes that `-opt-bisect-limit` has counted, in all functions so far.

    def enabled(self, steps: list[Pass], fn: Function, report: Report) -> list[Pass]:
        """Those of a function's passes that `-disable-pass` and `-opt-bisect-limit` leave."""
        kept = []
        for step in steps:
            if step.name in self.disabled or not self._within_limit(step, fn, report):
                kept += step.turned_off()
            else:
                kept.append(step)
        return kept

    def _within_limit(self, step: Pass, fn: Function, report: Report) -> bool:
        limit = self.options.opt_bisect_limit
        if limit is None or not step.can_be_off or not fn.level:
            return True
        self._bisected += 1
        runs = limit < 0 or self._bisected <= limit
        action = "running" if runs else "NOT running"
        report.dumps.append(f"BISECT: {action} pass ({self._bisected}) {step.name} on function ({fn.name})\n")
        return runs

    def run(self, step: Pass, fn: Function, subtarget: Subtarget, report: Report) -> None:
        options, name = self.options, step.name
        if name in self.printed_before and fn.blocks:
            report.dumps.append(f"# *** IR Dump Before {name} ***\n{function_text(fn)}")
        old_text = function_text(fn) if options.print_changed and fn.blocks else ""
        before = set(fn.instrs()) if options.stats or options.explain else None
        start = time.perf_counter() if options.time_passes else 0.0
        step.apply(fn, subtarget)
        if options.time_passes:
            report.times[name] = time.perf_counter() - start
        if before is not None:
            _account(name, fn, before, report)
        if name in self.printed_after or (options.print_changed and function_text(fn) != old_text):
            report.dumps.append(f"# *** IR Dump After {name} ***\n{function_text(fn)}")
        if fn.verify:
            verify_function(fn, subtarget)


def _named(route: Route, names: str, every: bool) -> set[str]:
    return set(route.names) if every else {route.names[index] for index in route.indexes(names)}


def _account(name: str, fn: Function, before: set[Instr], report: Report) -> None:
    """Counts what a pass did, and names it as the origin of the instructions that no rule made."""
    added = [inst for inst in fn.instrs() if inst not in before]
    report.counts[f"{name} - instructions added"] = len(added)
    report.counts[f"{name} - instructions removed"] = len(before) + len(added) - len(fn.instrs())
    report.counts[f"{name} - spills"] = len([inst for inst in added if inst.op is G.SPILL])
    report.counts[f"{name} - reloads"] = len([inst for inst in added if inst.op is G.RELOAD])
    for inst in added:
        inst.origin = inst.origin or name
