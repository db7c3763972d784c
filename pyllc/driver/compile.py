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

from pyllc.driver.result import Result
from pyllc.ir.llvm import ForkedParse, Parse, is_bitcode, source_text, target_setting, with_layout
from pyllc.mir.text.saved import SavedFile, is_saved, read_saved
from pyllc.support.errors import CompileError, CompileWarning, unknown
from pyllc.support.options import Options
from pyllc.support.processes import usable_cores
from pyllc.support.steering import SHARED, follow
from pyllc.targets import TARGETS, Entry, find_entry

if TYPE_CHECKING:
    from pyllc.pipeline.target import Target

LARGE: Final = 200_000  # A smaller input is not searched for large arrays.


def load_target(entry: Entry) -> Target:
    target: Target = import_module(f"pyllc.targets.{entry.name}.target").TARGET
    return target


def compile_input(
    data: bytes,
    options: Options,
    parse: Parse | None = None,
    progress: Callable[[float], None] | None = None,
    name: str = "",
) -> Result:
    """Compiles text, bitcode or saved machine IR, in a process that is pyllc's own. Messages call the input `name`."""
    text, parse = "", parse or ForkedParse()
    collecting = gc.isenabled()
    gc.disable()
    try:
        blobs: dict[str, bytes] = {}
        if not is_bitcode(data):
            data, blobs = _without_blobs(data, options)
            text = source_text(data)
        result = _compile(data if is_bitcode(data) else text, blobs, name, Options(**vars(options)), parse, progress)
        for warning in result.warnings:
            _locate(warning, name, text)
        return result
    except CompileError as first:
        for error in [first, *first.others]:
            _locate(error, name, text)
        raise
    finally:
        parse.stop()
        if collecting:
            gc.enable()


def _without_blobs(data: bytes, options: Options) -> tuple[bytes, dict[str, bytes]]:
    """Saved machine IR has the text of its module, which must be whole."""
    if len(data) < LARGE or options.stops_early:
        return data, {}
    from pyllc.ir.blobs import cut_blobs

    return cut_blobs(data, options.jobs or usable_cores())


def _locate(error: CompileError | CompileWarning, name: str, text: str) -> None:
    """An error or a warning in a function points at its definition."""
    error.file = error.file or name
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


def _check_flags(saved: SavedFile) -> None:
    choices = [f"{flag.name}={each}" for entry in TARGETS for flag in entry.flags for each in flag.choices.split()]
    for name, given in saved.own_flags.items():
        if f"{name}={given}" not in choices:
            raise unknown("flag", f"{name}={given}", choices)


def _triple(text: str) -> str:
    match = target_setting(text, "triple")
    return "" if match is None else match[2]


def _compile(
    source: str | bytes,
    blobs: dict[str, bytes],
    name: str,
    options: Options,
    parse: Parse,
    progress: Callable[[float], None] | None,
) -> Result:
    start, saved = time.perf_counter(), SavedFile()
    if isinstance(source, str) and (options.language == "mir" or (not options.language and is_saved(source))):
        saved = read_saved(source)
        source = saved.module
        _check_flags(saved)
        saved.supply(options)
    wanted = options.march or options.mtriple
    if isinstance(source, bytes) and not wanted:  # Only LLVM can say what its triple is.
        parse.submit(source, "")
        source, parse = parse.text(), type(parse)()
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
    own_passes = [step.name for step in target.passes()] if steered else []
    options.disable_pass = ",".join([options.disable_pass, *[each for each in steered if each in own_passes]])
    parse_time = time.perf_counter() - start
    output, report = Outputs(text, blobs, target, entry.name, options, saved, progress).produce()
    report.times = {"(start and parse)": parse_time, **report.times}
    warnings = [CompileWarning(message) for message in ignored]
    warnings += [_warning(function, message) for function, message in report.warnings]
    result = Result(output, report.text(options), warnings)
    if report.unit is not None:
        result.unit, report.unit.file = report.unit, name
    if options.html:
        from pyllc.tools.page.markup import document

        page = document(report.views, name or "<string>", f"{entry.name} {options.mcpu}".strip())
        result.page = page.encode(errors="replace")
    return result
