"""One module on its way through the pipeline."""

from __future__ import annotations

import gc
import os
import sys
from typing import Final

from pyllc.errors import CompileError
from pyllc.ir import module as ir
from pyllc.mir.function import Function
from pyllc.mir.printer import function_text
from pyllc.mir.verifier import verify
from pyllc.options import Options
from pyllc.pipeline import Subtarget, Target
from pyllc.processes import map_in_parallel

TEXT_PER_WORKER: Final = 40_000  # Less IR than this is not worth a process.
TEXT_PER_COLLECTION: Final = 400_000


class Session:
    def __init__(self, module: ir.Module, target: Target, options: Options) -> None:
        self.module = module
        self.target = target
        self.options = options
        self.cpu = options.mcpu or target.cpu_of(options.mtriple or module.triple)
        if self.cpu not in target.cpus:
            raise CompileError(f"unknown CPU '{self.cpu}'; the choices are {', '.join(target.cpus)}")
        self.passes = target.passes()
        self.functions = target.functions(module)
        self._subtargets: dict[str, Subtarget] = {}
        self._uncollected = 0
        self.printer = target.printer(module, self.subtarget(ir.NO_ATTRIBUTES).machine)

    def subtarget(self, attributes: ir.Attributes) -> Subtarget:
        """As in llc, a function's own features come before those of `-mattr`."""
        own = attributes.get('"target-cpu"')
        cpu = own if not self.options.mcpu and own in self.target.cpus and own != "generic" else self.cpu
        switches = ",".join([cpu, attributes.get('"target-features"'), self.options.mattr])
        if switches not in self._subtargets:
            features = set(self.target.cpus[cpu].split())
            for switch in switches.split(",")[1:]:
                if switch.startswith("-"):
                    features.discard(switch[1:])
                else:
                    features.update([switch.lstrip("+"), *self.target.implied.get(switch.lstrip("+"), "").split()])
            self._subtargets[switches] = self.target.subtarget(frozenset(features), self.options)
        return self._subtargets[switches]

    def run(self) -> str:
        costs = [len(function.body) for function in self.functions]
        workers = min(self.options.jobs or len(os.sched_getaffinity(0)), len(costs), 1 + sum(costs) // TEXT_PER_WORKER)
        texts = map_in_parallel(self._compile, costs, 1 if self.options.print_after_all else workers)
        return "".join(texts) if self.options.stop_before or self.options.stop_after else self.printer.file(texts)

    def _compile(self, index: int) -> str:
        source, options = self.functions[index], self.options
        self._uncollected += len(source.body)
        if self._uncollected > TEXT_PER_COLLECTION:
            self._uncollected = len(source.body)
            gc.collect(0)
        subtarget = self.subtarget(source.attributes)
        fn = Function(source, self.module, subtarget.machine, options.level)
        fn.verify = options.verify_machineinstrs
        try:
            for step in self.passes:
                if step.name == options.stop_before:
                    return function_text(fn)
                if fn.level or not step.optional:
                    step.run(fn, subtarget)
                    if options.print_after_all:
                        sys.stderr.write(f"# After {step.name}\n{function_text(fn)}")
                    if fn.verify:
                        verify(fn, lambda inst: subtarget.lowering.legality.action(inst).kind in ("legal", "custom"))
                if step.name == options.stop_after:
                    return function_text(fn)
            return self.printer.function(fn)
        except CompileError as error:
            raise CompileError(f"in function '{source.name}': {error.message}", error.file, error.line) from None
        except Exception as error:
            error.add_note(f"in function '{source.name}', pass {step.name}")
            raise
