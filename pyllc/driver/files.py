"""How a command compiles its inputs in turn, prints their messages and writes their files."""

from __future__ import annotations

import sys

from pyllc.driver.compile import compile_input
from pyllc.driver.progress import Progress
from pyllc.driver.result import Result
from pyllc.ir.llvm import Parse, preload
from pyllc.support import output
from pyllc.support.diagnostics import report
from pyllc.support.footprints import Unit
from pyllc.support.garbage import collect_after_module
from pyllc.support.options import Options
from pyllc.support.processes import can_fork


class Compiler:
    """`parse` has been started ahead, for the first input. It is None only where there is no `fork`."""

    def __init__(self, parse: Parse | None) -> None:
        self._parse = parse
        self._units: list[Unit] = []
        self._prints_output = False

    def compile(self, data: bytes, name: str, options: Options, destination: str) -> None:
        result = self._compile_here(data, name, options) if can_fork() else _compile_in_server(data, name, options)
        for warning in result.warnings:
            report(warning)
        sys.stderr.write(result.log)
        if options.html:
            output.write(options.html, result.page)
        if options.filetype != "null":
            output.write(destination, result.output)
            self._prints_output |= destination == "-"
        if result.unit is not None:
            self._units.append(result.unit)

    def write_report(self, options: Options) -> None:
        """One for all inputs, whose calls to one another it follows. It keeps out of the way of the output."""
        if not self._units:
            return
        from pyllc.tools.report.formats import report_text

        text = report_text(self._units, options.report)
        if self._prints_output and not options.report_file:
            sys.stderr.write(text)
        else:
            output.write(options.report_file or "-", text.encode())

    def _compile_here(self, data: bytes, name: str, options: Options) -> Result:
        parse, self._parse = self._parse, None
        if parse is None:  # An earlier input has taken it.
            preload()
            collect_after_module()
        progress = Progress(name)
        try:
            return compile_input(data, options, parse, progress.show if sys.stderr.isatty() else None, name)
        finally:
            progress.close()


def _compile_in_server(data: bytes, name: str, options: Options) -> Result:
    from pyllc.driver.api import in_server

    result: Result = in_server("compile_with_options", data, name, options)
    return result
