"""From the bytes of an input to the bytes of its output.

The core is imported only once the target is known, while LLVM's parser loads in its own process.
"""

from __future__ import annotations

import gc
import re
import time
from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, Final

from pyllc.ir.llvm import Parse, is_bitcode, source_text, target_setting, with_layout
from pyllc.mir.text.saved import SavedFile, is_saved, read_saved
from pyllc.support.errors import CompileError, CompileWarning, unknown
from pyllc.support.options import Options
from pyllc.support.steering import SHARED, follow
from pyllc.targets import Entry, find_entry

if TYPE_CHECKING:
    from pyllc.pipeline.target import Target

CHOICES: Final = {"level": ["0", "1", "2", "3"], "relocation_model": ["", "static", "pic"]}


class Result:
    """`log` is for standard error. `views` has each function's part of the page of `-html`, which names `target`."""

    def __init__(self, output: bytes, log: str, warnings: list[CompileWarning], views: list[str], target: str) -> None:
        self.output = output
        self.warnings = warnings
        self.log = log
        self.views = views
        self.target = target


def load_target(entry: Entry) -> Target:
    target: Target = import_module(f"pyllc.targets.{entry.name}.target").TARGET
    return target


def compile_input(
    data: bytes, options: Options, parse: Parse | None = None, progress: Callable[[float], None] | None = None
) -> Result:
    """Compiles text, bitcode or saved machine IR. `parse` is a parser's process that has been started ahead."""
    for name, choices in CHOICES.items():
        if str(getattr(options, name)) not in choices:
            raise unknown(name.replace("_", " "), str(getattr(options, name)), choices)
    text = "" if is_bitcode(data) else source_text(data)
    parse = parse or Parse()
    collecting = gc.isenabled()
    gc.disable()
    try:
        result = _compile(data if is_bitcode(data) else text, Options(**vars(options)), parse, progress)
        for warning in result.warnings:
            _locate(warning, text)
        return result
    except CompileError as error:
        _locate(error, text)
        raise
    finally:
        parse.stop()
        gc.unfreeze()
        if collecting:
            gc.enable()


def _locate(error: CompileError | CompileWarning, text: str) -> None:
    """An error or a warning in a function points at its definition."""
    if not error.function or error.line:
        return
    definition = rf'^[ \t]*(?:define|function)\b.*?(@"?{re.escape(error.function)}"?)[ (].*'
    match = re.search(definition, text, re.MULTILINE)
    if match is not None:
        error.line = text.count("\n", 0, match.start()) + 1
        error.column = match.start(1) - match.start() + 1
        error.source = match[0]


def _warning(function: str, message: str) -> CompileWarning:
    return CompileWarning(f"in function '{function}': {message}" if function else message, function)


def _triple(text: str) -> str:
    match = target_setting(text, "triple")
    return "" if match is None else match[2]


def _compile(source: str | bytes, options: Options, parse: Parse, progress: Callable[[float], None] | None) -> Result:
    start, saved = time.perf_counter(), SavedFile()
    if isinstance(source, str) and (options.language == "mir" or (not options.language and is_saved(source))):
        saved = read_saved(source)
        source = saved.module
        saved.supply(options)
    wanted = options.march or options.mtriple
    if isinstance(source, bytes) and not wanted:  # Only LLVM can say what its triple is.
        parse.submit(source, "")
        source, parse = parse.text(), Parse()
    try:
        triple = options.mtriple or (_triple(source) if isinstance(source, str) else "")
        entry = find_entry(wanted or triple)
        parse.submit(source, entry.layout_for(triple))
        target = load_target(entry)
        from pyllc.driver.outputs import Outputs

        text = parse.text()
    finally:
        parse.stop()
    if isinstance(source, bytes) and not triple:  # Bitcode is parsed alike under any layout.
        text = with_layout(text, entry.layout_for(_triple(text)))
    steered, ignored = follow(options.steering, [SHARED, entry.steering])
    options.disable_pass = ",".join([options.disable_pass, *steered])
    parse_time = time.perf_counter() - start
    output, report = Outputs(text, target, entry.name, options, saved, progress).produce()
    report.times = {"(start and parse)": parse_time, **report.times}
    warnings = [CompileWarning(message) for message in ignored]
    warnings += [_warning(name, message) for name, message in report.warnings]
    return Result(output, report.text(options), warnings, report.views, f"{entry.name} {options.mcpu}".strip())
