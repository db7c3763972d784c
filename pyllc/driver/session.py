"""One module's run: its functions are shared out among workers, and their fragments are joined in order."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Final

from pyllc.driver.function import FunctionCompiler
from pyllc.emit.symbols import function_end
from pyllc.ir import module as ir
from pyllc.isel.translate.demands import check_module
from pyllc.mc.fragments import Assembly, Fragment
from pyllc.mir.text.saved import SavedFile, file_text
from pyllc.pipeline.features import Subtargets
from pyllc.pipeline.report import Report
from pyllc.pipeline.target import Target
from pyllc.support.errors import AssemblyError, CompileError, together
from pyllc.support.garbage import collect_after_functions
from pyllc.support.options import Options
from pyllc.support.processes import map_in_parallel, usable_cores

if TYPE_CHECKING:
    from pyllc.mc.objects import ObjectTarget

TEXT_PER_WORKER: Final = 40_000  # Less IR than this is not worth a process.
TEXT_PER_COLLECTION: Final = 4_000_000  # About 200 MB of garbage. Collecting it takes half as long as making it.


class Session:
    """It gives an object file if it `encodes`, and else text."""

    def __init__(self, module: ir.Module, target: Target, options: Options, saved: SavedFile, encodes: bool) -> None:
        self.target = target
        self.encodes = encodes
        self.module = module
        self.options = options
        self.subtargets = Subtargets(target, module, options)
        if options.report and (saved.functions or options.stops_early):
            raise CompileError("-report needs all passes to run, from LLVM IR to the final code")
        check_module(module)
        self.functions = _chosen_functions(target.functions(module), options, saved)
        self.compiler = FunctionCompiler(module, self.subtargets, saved, encodes)
        self.report = Report()
        self._uncollected = 0  # The IR text that this process has compiled since it last collected garbage.

    def features(self) -> frozenset[str]:
        """The features that any function has."""
        own = [self.subtargets.of(function.attributes).machine.features for function in self.functions]
        return self.subtargets.default().machine.features.union(*own)

    def run(self, march: str, progress: Callable[[float], None] | None) -> bytes:
        """The module's assembly or object file, or its machine IR if the flags stop early."""
        compiler, functions = self.compiler, self._compile_all(progress)
        if self.options.stops_early:
            texts = [compiler.writer.text(fragment) for function in functions for fragment in function]
            text = file_text(self.options, march, compiler.route.next_pass, self.module.text, texts)
            return text.encode(errors="surrogateescape")
        start = time.perf_counter()
        if compiler.emitter.debug is not None:
            self.report.warnings += [("", message) for message in compiler.emitter.debug.warnings()]
        fragments = compiler.emitter.file(functions, self.features())
        if self.encodes:
            output = self._object_target().object_file(fragments)
        else:
            output = compiler.writer.write(fragments).encode(errors="surrogateescape")
        self.report.times["(join, emit data and write)"] = time.perf_counter() - start
        if self.options.report:
            from pyllc.tools.report.survey import unit_of

            addresses = self._addresses(fragments)
            self.report.unit = unit_of(self.module, compiler.emitter, self.report.footprints, addresses)
        return output

    def _object_target(self) -> ObjectTarget:
        return self.target.object_target(self.subtargets.cpu, self.compiler.emitter.machine)

    def _addresses(self, fragments: list[Fragment]) -> dict[str, int]:
        """Of the labels, in their sections. A function has no end there if its assembly is beyond pyllc."""
        try:
            return self._object_target().addresses(fragments)
        except AssemblyError:
            own = [each for each in fragments if not isinstance(each, Assembly)]
            addresses = self._object_target().addresses(own)
        for name in {each.function for each in fragments if isinstance(each, Assembly) and each.function}:
            del addresses[function_end(self.compiler.emitter.format, self.module.globals[name])]
        return addresses

    def _compile_all(self, progress: Callable[[float], None] | None) -> list[list[Fragment]]:
        """Errors come in the order of their functions, however many workers there are."""
        costs = [len(function.body) for function in self.functions]
        workers = min(self.options.jobs or usable_cores(), len(costs), 1 + sum(costs) // TEXT_PER_WORKER)
        if self.options.opt_bisect_limit is not None:  # It numbers the passes of all functions in turn.
            costs, workers = [1] * len(costs), 1
        least_share = 0 if self.options.jobs else TEXT_PER_WORKER  # Those that `-j` asks for start at once.
        outcomes = map_in_parallel(self._attempt, costs, workers, progress, least_share)
        compiled, errors = [], []
        for function, (fragments, fields) in zip(self.functions, outcomes, strict=True):
            if fragments is None:
                errors.append(CompileError(*fields))
                errors[-1].function = function.name
            else:
                compiled.append(fragments)
                self.report.add(fields)
        if errors:
            raise together(errors)
        return compiled

    def _attempt(self, index: int) -> tuple[list[Fragment] | None, object]:
        """A function's fragments and the fields of its report; or None and those of its error."""
        source, report = self.functions[index], Report()
        self._uncollected += len(source.body)
        if self._uncollected > TEXT_PER_COLLECTION:
            self._uncollected = len(source.body)
            collect_after_functions()
        try:
            return self.compiler.compile(source, report), report.fields()
        except CompileError as error:
            return None, error.fields()


def _chosen_functions(functions: list[ir.Function], options: Options, saved: SavedFile) -> list[ir.Function]:
    """In the order of the output, and with `-frame-pointer` as their attribute."""
    names = {function.name for function in functions}
    only = options.only_function
    for name in [*saved.functions, only]:
        if name and name not in names:
            raise CompileError(f"the module defines no function '{name}' to compile")
    if options.frame_pointer:
        for function in functions:
            function.attributes.words.setdefault('"frame-pointer"', options.frame_pointer)
    if len(saved.functions) == len(names):  # CHECK lines follow the order of the file, not of its module.
        functions = sorted(functions, key=lambda function: saved.functions[function.name])
    return [function for function in functions if function.name == only or not only]
