"""The `pyllc` command's flags, and its files."""

from __future__ import annotations

import os
import re
import sys
from importlib import import_module
from typing import Any, Final

import click

from pyllc import __version__
from pyllc.driver.compile import compile_input, load_target
from pyllc.driver.progress import Progress
from pyllc.ir.llvm import Parse, preload
from pyllc.support import output
from pyllc.support.diagnostics import report, reporting
from pyllc.support.errors import CompileError
from pyllc.support.flags import LlcCommand, switch, value, values
from pyllc.support.options import Options
from pyllc.support.steering import SHARED
from pyllc.targets import TARGETS, find_entry

OWN_FLAGS: Final = [flag for entry in TARGETS for flag in entry.flags]
FLAGS: Final[list[click.Parameter]] = [
    click.Argument(["inputs"], nargs=-1),
    value("-o destination", "FILE", "The output; - is standard output. By default foo.ll gives foo.s."),
    value(
        "-march", "NAME", "The target: " + ", ".join([name for entry in TARGETS for name in entry.architectures]) + "."
    ),
    value("-mtriple", "TRIPLE", "The target triple; by default the module's."),
    value("-mcpu", "NAME", "The CPU; -mcpu=help lists them."),
    values("-mattr", "+A,-B", "Features to turn on or off; -mattr=help lists them."),
    click.Option(
        ["-O", "level"], type=click.IntRange(0, 3), metavar="0-3", help="The optimisation level; by default 2."
    ),
    value("-relocation-model", "", "How addresses are formed.", "static pic"),
    value("-frame-pointer", "", "Which functions keep one, unless they say so themselves.", "all non-leaf none"),
    value("-code-model", "", "How far apart code and data may be; by default the module's.", "tiny small large"),
    value(
        "-fp-contract",
        "",
        "Whether a multiply may fuse with an addition; by default as the IR says.",
        "fast on off",
    ),
    *[value(f"-{flag.name}", "", flag.text, flag.choices) for flag in OWN_FLAGS],
    switch("-function-sections", "Give each function a section of its own."),
    switch("-data-sections", "Give each variable a section of its own."),
    switch("-use-ctors", "Put constructors in .ctors, not in .init_array."),
    click.Option(
        ["-dwarf-version"], type=click.IntRange(2, 5), metavar="4|5", help="The version; by default the module's."
    ),
    value("-split-dwarf-file", "FILE", "Ignored with a warning."),
    switch("-generate-type-units", "Ignored with a warning."),
    value("-filetype", "", "What to write.", "asm obj null"),
    value("-assembler", "PROGRAM", "Write objects with this GNU as or llvm-mc."),
    switch("-no-integrated-as", "Write objects with a GNU as or llvm-mc from PATH."),
    switch("-show-mc-encoding", "Print the bytes of each instruction."),
    switch("-asm-verbose", "Name functions and blocks in comments (the default).", True),
    switch("-explain", "Say which rule or pass made each instruction."),
    value("-html", "FILE", "Write a page that shows each function after each pass."),
    value("-x language", "", "What the input is; by default it shows which.", "ir mir"),
    *[
        value(f"-{end}-{side}", "PASS", f"{end.title()} {side} this pass.")
        for end in ("start", "stop")
        for side in ("before", "after")
    ],
    values("-run-pass", "PASSES", "Run only these passes, on machine IR."),
    *[values(f"-print-{side}", "PASSES", f"Print the machine IR {side} these passes.") for side in ("before", "after")],
    *[switch(f"-print-{side}-all", f"Print the machine IR {side} every pass.") for side in ("before", "after")],
    switch("-print-changed", "Print the machine IR after each pass that changes it."),
    values("-disable-pass", "PASSES", "Leave out these optional passes."),
    click.Option(
        ["-opt-bisect-limit"],
        type=click.IntRange(-1),
        metavar="N",
        help="Run only the first N optional passes; -1 lists them all.",
    ),
    click.Option(
        ["-rules"],
        multiple=True,
        metavar="FILE",
        help="Try the rules of this file, which is code, ahead of pyllc's own.",
    ),
    switch("-validate", "Run each function after every pass, and name the first that changes what it does."),
    value("-only-function", "NAME", "Compile this function alone."),
    switch("-verify-machineinstrs", "Check the machine IR after every pass."),
    switch("-time-passes", "Print where the time went."),
    switch("-stats", "Print counts of what the passes did."),
    click.Option(
        ["-j", "jobs"], type=click.IntRange(1), metavar="N", help="Worker processes; by default the usable cores."
    ),
    switch("-global-isel", "Accepted; there is no other selector."),
    value("-global-isel-abort", "", "Accepted; there is no fallback.", "0 1 2"),
    switch("-simplify-mir", "Accepted."),
    switch("-version", "Print the version and the targets."),
]
WITHOUT_EFFECT: Final = ("global_isel", "global_isel_abort", "simplify_mir")


def _version() -> str:
    plain = str(import_module("pyllc.mir.types").__file__).endswith(".py")
    lines = [f"pyllc {__version__} ({'plain Python' if plain else 'compiled with mypyc'})", "", "  Registered Targets:"]
    return "\n".join(
        lines + [f"    {name:8} - {entry.description}" for entry in TARGETS for name in entry.architectures]
    )


def _cpus(options: Options) -> str:
    """The answer to `-mcpu=help`, for the chosen target or else for all."""
    lines = []
    wanted = options.march or options.mtriple
    entries = [find_entry(wanted)] if wanted else TARGETS
    for entry in entries:
        target = load_target(entry)
        lines.append(f"Available CPUs for {entry.name}:")
        lines += [f"  {cpu:12} {features}".rstrip() for cpu, features in target.cpus.items()]
        lines += [f"Available features for {entry.name}:", *[f"  {name}" for name in sorted(target.features)], ""]
    return "\n".join(lines)


def _default_destination(source: str, options: Options) -> str:
    """`foo.ll` gives `foo.s` or `foo.o`, and standard input gives standard output."""
    if source == "-":
        return "-"
    suffix = ".o" if options.filetype == "obj" and not options.stops_early else ".s"
    return re.sub(r"\.(ll|bc|mir)$", "", source) + suffix


def _compile_file(source: str, destination: str | None, options: Options, parse: Parse | None) -> None:
    name = "<stdin>" if source == "-" else source
    progress = Progress(name)
    with open(sys.stdin.fileno() if source == "-" else source, "rb") as stream:
        data = stream.read()
    try:
        result = compile_input(data, options, parse, progress.show if sys.stderr.isatty() else None)
    except CompileError as error:
        error.file = error.file or name
        raise
    finally:
        progress.close()
    for warning in result.warnings:
        warning.file = name
        report(warning)
    sys.stderr.write(result.log)
    if options.html:
        from pyllc.tools.page.markup import document

        output.write(options.html, document(result.views, name, result.target).encode(errors="replace"))
    if options.filetype != "null":
        output.write(destination or _default_destination(source, options), result.output)


@click.command(
    cls=LlcCommand,
    params=FLAGS,
    steering=[SHARED, *[entry.steering for entry in TARGETS]],
    context_settings={"help_option_names": ["-h", "-help"], "max_content_width": 120},
)
@click.pass_obj
def command(parse: Parse, /, inputs: tuple[str, ...], destination: str | None, version: bool, **flags: Any) -> None:
    """Compiles LLVM IR (.ll or .bc) or machine IR (.mir) to assembly. With no input, it reads standard input."""
    own_flags = {flag.name: flags.pop(flag.name.replace("-", "_")) or "" for flag in OWN_FLAGS}
    options = Options(
        own_flags=own_flags,
        **{name: given for name, given in flags.items() if given is not None and name not in WITHOUT_EFFECT},
    )
    failed = False
    with reporting():
        if version or "help" in (options.mcpu, options.mattr):
            output.write("-", f"{_version() if version else _cpus(options)}\n".encode())
            return
        if len(inputs) > 1:
            if options.html or destination not in (None, "-"):
                raise CompileError("-o and -html name one file, but there are several inputs")
            preload()
        for number, source in enumerate(inputs or ["-"]):
            try:
                _compile_file(source, destination, options, None if number else parse)
            except CompileError as error:
                report(error)
                failed = True
    parse.stop()
    sys.stderr.flush()
    os._exit(failed)  # Quicker than taking the module apart.
