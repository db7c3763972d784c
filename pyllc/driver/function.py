"""Takes each function from its IR, or from its saved machine IR, to its fragments."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Final

from pyllc.ir import module as ir
from pyllc.mc.fragments import Fragment, Text
from pyllc.mc.text import TextWriter
from pyllc.mir.function import Function
from pyllc.mir.stages import FRAMED, LAID_OUT, LLVM_IR
from pyllc.mir.text.printer import function_text
from pyllc.mir.text.saved import SavedFile
from pyllc.pipeline.features import Subtargets
from pyllc.pipeline.passes import Pass
from pyllc.pipeline.report import FUNCTIONS, Report
from pyllc.pipeline.route import Route
from pyllc.pipeline.runner import PassRunner, Watcher, verify_function
from pyllc.pipeline.subtarget import Subtarget
from pyllc.support.errors import CompileError

if TYPE_CHECKING:
    from pyllc.check.validate.validator import Validator
    from pyllc.tools.report.survey import Survey

LONGEST_CAUSE: Final = 500  # Of an internal error, in characters.


class FunctionCompiler:
    """It keeps nothing of one function for the next, so any process can compile any of them.

    It packs a function's fragments for the assembler if it `encodes`, and else for the text writer.
    """

    def __init__(self, module: ir.Module, subtargets: Subtargets, saved: SavedFile, encodes: bool) -> None:
        self.module = module
        self.subtargets = subtargets
        self.target = subtargets.target
        self.options = subtargets.options
        self.saved = saved
        self.route = Route(self.target, self.options, saved.settings.get("next-pass", ""))
        self.runner = PassRunner(self.route, self.options)
        self.emitter = self.target.emitter(module, subtargets.default().machine)
        self.writer = TextWriter(self.emitter.forms)
        self._pack: Callable[[list[Fragment]], list[Fragment]] = self.writer.pack
        if encodes or self.options.show_mc_encoding:
            from pyllc.mc.encoder import Encoder

            encoder = Encoder(self.emitter.machine.isa)
            self.writer.describe = encoder.describe
            self._pack = encoder.pack if encodes else self.writer.pack
        if self.options.report and not encodes:  # The assembler must measure them too.
            self._pack = list
        self.new_watcher: Callable[[], Watcher] | None = None
        self._step = ""  # What is under way, for the message of an internal error.

    def compile(self, source: ir.Function, report: Report) -> list[Fragment]:
        """Whatever goes wrong, the error names the function."""
        self._step = "(read machine IR)"
        try:
            return self._compile(source, report)
        except CompileError as error:
            error.message = f"in function '{source.name}': {error.message}{self.target.advice(source, error.message)}"
            raise
        except MemoryError:
            raise CompileError(f"in function '{source.name}': out of memory in {self._step}") from None
        except Exception as error:
            if os.environ.get("PYLLC_TRACEBACK"):
                raise
            raise self._fault(source, f"{type(error).__name__}: {error}"[:LONGEST_CAUSE]) from None

    def _compile(self, source: ir.Function, report: Report) -> list[Fragment]:
        options, subtarget = self.options, self.subtargets.of(source.attributes)
        fn = self._new_function(source, subtarget)
        is_saved = source.name in self.saved.functions
        afresh = bool(self.saved.functions) and not is_saved
        if afresh and self.route.start and options.stops_early:  # It stays IR.
            return []
        watcher = None if self.new_watcher is None else self.new_watcher()
        steps = self.runner.enabled(self.route.steps(fn.stage if is_saved else LLVM_IR, fn.level, afresh), fn, report)
        validator = self._validator(fn, steps, subtarget) if options.validate else None
        survey = self._survey(fn) if options.report else None
        for step in steps:
            self._step = step.name
            self.runner.run(step, fn, subtarget, report)
            if validator is not None:
                validator.after(step, fn)
            if watcher is not None:
                watcher.after(step.name, fn)
            if survey is not None:
                survey.after_pass(fn)
        fragments = self._emit(fn, report)
        if survey is not None:
            report.footprints.append(survey.finish(fn, subtarget))
        report.warnings += [(fn.name, message) for message in fn.warnings]
        if validator is not None:
            validator.finish(fn, report)
        if watcher is not None:
            report.views.append(watcher.finish(fn, self.emitter))
        return fragments

    def _new_function(self, source: ir.Function, subtarget: Subtarget) -> Function:
        """It has no blocks yet, unless it was saved."""
        fn = Function(source, self.module, subtarget.machine, self.options.level)
        fn.verify = self.options.verify_machineinstrs
        if source.name in self.saved.functions:
            self._read(fn, subtarget)
        return fn

    def _survey(self, fn: Function) -> Survey:
        from pyllc.tools.report.survey import Survey

        return Survey(fn.name)

    def _validator(self, fn: Function, steps: list[Pass], subtarget: Subtarget) -> Validator:
        from pyllc.check.validate.validator import Validator

        validator = Validator(lambda: self._new_function(fn.source, subtarget), steps, subtarget)
        if fn.blocks:
            validator.start(fn)
        return validator

    def _read(self, fn: Function, subtarget: Subtarget) -> None:
        from pyllc.mir.text.parser import parse_function

        saved = self.saved
        parse_function(fn, saved.lines, saved.functions[fn.name], saved.version)
        self.target.upgrade(fn, saved.version)
        verify_function(fn, subtarget)
        if self.options.stack_size_section and fn.stage in (FRAMED, LAID_OUT):
            raise CompileError("-stack-size-section needs machine IR whose frame has yet to be made")

    def _emit(self, fn: Function, report: Report) -> list[Fragment]:
        self._step, start = "(emit)", time.perf_counter()
        if not self.options.stops_early:
            fragments = self._pack(self.emitter.function(fn))
        else:
            fragments = [Text(function_text(fn))] if fn.blocks else []
        if self.options.time_passes:
            report.times[self._step] = time.perf_counter() - start
        report.counts[FUNCTIONS] = 1
        if self.options.stats:
            report.counts["instructions emitted"] = len(fn.instrs())
        return fragments

    def _fault(self, source: ir.Function, cause: str) -> CompileError:
        """A crash is pyllc's fault, unless the machine IR came from a file."""
        import shlex

        step, names = self._step, self.route.names
        if source.name in self.saved.functions:
            return CompileError(f"in function '{source.name}': the machine IR is not fit for {step} ({cause})")
        if self.options.rules:
            cause += "; a rule of -rules may be at fault"
        stop = f"-stop-before={step}" if step in names else f"-stop-after={names[-1]}"
        return CompileError(
            f"internal error in function '{source.name}', pass {step} ({cause})\n"
            f"For a reproducer, add the flags {shlex.quote(f'-only-function={source.name}')} {stop} -o bug.mir"
        )
