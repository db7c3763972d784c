"""One module on its way through the pipeline."""

from __future__ import annotations

import gc
import os
import time
from collections.abc import Callable
from typing import Any, Final

from pyllc.errors import CompileError, CompileWarning
from pyllc.ir import module as ir
from pyllc.isel.demands import check_module
from pyllc.mir import generic as G
from pyllc.mir.function import Function
from pyllc.mir.printer import function_text
from pyllc.mir.saved import SavedFile, file_text
from pyllc.mir.verifier import verify
from pyllc.options import Options
from pyllc.pipeline import Pass, Subtarget, Target
from pyllc.plan import Plan
from pyllc.processes import map_in_parallel

TEXT_PER_WORKER: Final = 20_000  # Less IR than this is not worth a process.
TEXT_PER_COLLECTION: Final = 4_000_000  # About 200 MB of garbage. Collecting it takes half as long as making it.


class Job:
    """What compiling one function gives. It travels from a worker as `fields`."""

    def __init__(self) -> None:
        self.step = "(read machine IR)"
        self.dumps: list[str] = []
        self.times: dict[str, float] = {}
        self.counts: dict[str, int] = {}
        self.view = ""
        self.warnings: list[str] = []

    def fields(self, text: str) -> tuple[str, str, dict[str, float], dict[str, int], str, list[str]]:
        return text, "".join(self.dumps), self.times, self.counts, self.view, self.warnings


class Session:
    def __init__(self, module: ir.Module, target: Target, options: Options, saved: SavedFile) -> None:
        self.module = module
        self.target = target
        self.options = options
        self.saved = saved
        self.cpu = target.choose_cpu(options, module.triple)
        self._implied = target.features_of(options.mtriple or module.triple)
        check_module(module)
        self.plan = Plan(target, options, saved.settings.get("next-pass", ""))
        self.functions = self._functions()
        self.printed = [
            set(self.plan.names if every else [self.plan.names[place] for place in self.plan.places(some)])
            for every, some in (
                (options.print_before_all, options.print_before),
                (options.print_after_all, options.print_after),
            )
        ]
        self.watcher: Any = (
            None  # Makes an object with `after(pass, fn)` and `finish(fn, printer, text)`, for a function.
        )
        self.views: list[str] = []  # What each one's `finish` gave.
        self.dumps: list[str] = []
        self.times: dict[str, float] = {}
        self.counts: dict[str, int] = {}
        self.warnings: list[CompileWarning] = []
        self._subtargets: dict[str, Subtarget] = {}
        self._uncollected = 0
        self.printer = target.printer(module, self.subtarget(ir.NO_ATTRIBUTES).machine)

    def _functions(self) -> list[ir.Function]:
        functions, only = self.target.functions(self.module), self.options.only_function
        names = [function.name for function in functions]
        for name in [*self.saved.functions, *[only] * bool(only)]:
            if name not in names:
                raise CompileError(f"the module defines no function '{name}' to compile")
        for function in functions if self.options.frame_pointer else []:
            function.attributes.words.setdefault('"frame-pointer"', self.options.frame_pointer)
        if len(self.saved.functions) == len(names):  # CHECK lines follow the order of the file, not of its module.
            functions = sorted(functions, key=lambda function: self.saved.functions[function.name])
        return [function for function in functions if function.name == only or not only]

    def features(self) -> frozenset[str]:
        """Those of any function."""
        own = [self.subtarget(function.attributes).machine.features for function in self.functions]
        return self.subtarget(ir.NO_ATTRIBUTES).machine.features.union(*own)

    def subtarget(self, attributes: ir.Attributes) -> Subtarget:
        """As in llc, a function's own features come before those of `-mattr`."""
        own = attributes.get('"target-cpu"')
        cpu = self.cpu
        if own and own != "generic" and not self.options.mcpu:
            cpu = self.target.function_cpu(own) or cpu
        switches = ",".join([cpu, *self._implied, attributes.get('"target-features"'), self.options.mattr])
        if switches not in self._subtargets:
            features = set(self.target.cpus[cpu].split())
            for switch in switches.split(",")[1:]:
                if switch.startswith("-"):
                    features.discard(switch[1:])
                else:
                    features.update([switch.lstrip("+"), *self.target.implied.get(switch.lstrip("+"), "").split()])
            self._subtargets[switches] = self.target.subtarget(frozenset(features), self.options)
        return self._subtargets[switches]

    def run(self, march: str, progress: Callable[[float], None] | None) -> str:
        """Of several errors, the one in the first function is raised, however many workers there are."""
        costs, texts = [len(function.body) for function in self.functions], []
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        workers = min(self.options.jobs or cores, len(costs), 1 + sum(costs) // TEXT_PER_WORKER)
        for function, outcome in zip(
            self.functions, map_in_parallel(self._attempt, costs, workers, progress), strict=True
        ):
            if isinstance(outcome, list):
                error = CompileError(*outcome)
                error.function = function.name
                raise error
            text, dumps, times, counts, view, warnings = outcome
            self.warnings += [CompileWarning(f"in function '{function.name}': {w}", function.name) for w in warnings]
            texts.append(text)
            self.dumps.append(dumps)
            self.views.append(view)
            self.times.update({name: self.times.get(name, 0.0) + spent for name, spent in times.items()})
            self.counts.update({name: self.counts.get(name, 0) + count for name, count in counts.items()})
        if self.options.stops_early:
            return file_text(self.options, march, self.plan.next_pass, self.module.text, texts)
        start = time.perf_counter()
        whole = self.printer.file(texts)
        self.times["(join, and print data)"] = time.perf_counter() - start
        return whole

    def log(self) -> str:
        lines, total = [], sum(self.times.values())
        if self.options.time_passes:
            lines = ["Seconds, of all workers together:"]
            lines += [
                f"{spent:9.3f} {spent / total:6.1%}  {name}" for name, spent in [*self.times.items(), ("total", total)]
            ]
        if self.options.stats:
            lines += ["Statistics:", *[f"{count:9} {name}" for name, count in self.counts.items() if count]]
        return "".join(self.dumps) + "".join([line + "\n" for line in lines])

    def _attempt(self, index: int) -> object:
        """A `Job`'s fields, or as a list, those of an error."""
        source, job = self.functions[index], Job()
        self._uncollected += len(source.body)
        if self._uncollected > TEXT_PER_COLLECTION:
            self._uncollected = len(source.body)
            gc.collect(0)
        try:
            return job.fields(self._compile(source, job))
        except CompileError as error:
            error.message = f"in function '{source.name}': {error.message}"
            return list(error.fields())
        except MemoryError:
            return [f"in function '{source.name}': out of memory in {job.step}"]
        except Exception as error:
            if os.environ.get("PYLLC_TRACEBACK"):
                raise
            return [self._fault(source, job.step, f"{type(error).__name__}: {error}"[:500])]

    def _fault(self, source: ir.Function, step: str, cause: str) -> str:
        import shlex

        if source.name in self.saved.functions:
            return f"in function '{source.name}': the machine IR is not fit for {step} ({cause})"
        stop = f"-stop-before={step}" if step in self.plan.names else f"-stop-after={self.plan.names[-1]}"
        return (
            f"internal error in function '{source.name}', pass {step} ({cause})\n"
            f"For a reproducer, add the flags {shlex.quote(f'-only-function={source.name}')} {stop} -o bug.mir"
        )

    def _compile(self, source: ir.Function, job: Job) -> str:
        options, subtarget = self.options, self.subtarget(source.attributes)
        fn, stage = Function(source, self.module, subtarget.machine, options.level), -1
        fn.verify = options.verify_machineinstrs
        if source.name in self.saved.functions:
            from pyllc.mir.parser import parse_function

            parse_function(fn, self.saved.lines, self.saved.functions[source.name])
            _verify(fn, subtarget)
            stage = fn.stage
        elif self.plan.start > 0 and self.saved.functions and options.stops_early:  # It stays IR.
            return ""
        watcher = None if self.watcher is None else self.watcher()
        for step in self.plan.steps(stage, fn.level, stage < 0 and bool(self.saved.functions)):
            job.step = step.name
            self._run_pass(step, fn, subtarget, job)
            if watcher is not None:
                watcher.after(step.name, fn)
        job.step, start = "(print)", time.perf_counter()
        text = self.printer.function(fn) if not options.stops_early else function_text(fn) if fn.blocks else ""
        if options.time_passes:
            job.times[job.step] = time.perf_counter() - start
        if options.stats:
            job.counts.update({"functions": 1, "instructions emitted": len(fn.instrs())})
        job.warnings = fn.warnings
        job.view = "" if watcher is None else watcher.finish(fn, self.printer, text)
        return text

    def _run_pass(self, step: Pass, fn: Function, subtarget: Subtarget, job: Job) -> None:
        options, name = self.options, step.name
        if name in self.printed[0] and fn.blocks:
            job.dumps.append(f"# *** IR Dump Before {name} ***\n{function_text(fn)}")
        before = set(fn.instrs()) if options.stats or options.explain else None
        start = time.perf_counter() if options.time_passes else 0.0
        step.run(fn, subtarget)
        if options.time_passes:
            job.times[name] = time.perf_counter() - start
        if before is not None:
            added = [inst for inst in fn.instrs() if inst not in before]
            job.counts[f"{name} - instructions added"] = len(added)
            job.counts[f"{name} - instructions removed"] = len(before) + len(added) - len(fn.instrs())
            job.counts[f"{name} - spills"] = sum([inst.op is G.SPILL for inst in added])
            job.counts[f"{name} - reloads"] = sum([inst.op is G.RELOAD for inst in added])
            for inst in added:
                inst.origin = inst.origin or name
        if name in self.printed[1]:
            job.dumps.append(f"# *** IR Dump After {name} ***\n{function_text(fn)}")
        if fn.verify:
            _verify(fn, subtarget)


def _verify(fn: Function, subtarget: Subtarget) -> None:
    verify(fn, lambda inst: subtarget.lowering.legality.action(inst).kind in ("legal", "custom"))
