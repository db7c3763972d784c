"""The `pyllc` command, and its files."""

from __future__ import annotations

import os
import re
import sys
from importlib import import_module

from pyllc import __version__
from pyllc.driver.arguments import COMMAND, options_of
from pyllc.driver.compile import load_target
from pyllc.driver.files import Compiler
from pyllc.ir.llvm import Parse
from pyllc.support import output
from pyllc.support.diagnostics import report, reporting
from pyllc.support.errors import CompileError
from pyllc.support.options import Options
from pyllc.targets import TARGETS, find_entry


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


def command(parse: Parse | None) -> None:
    """`parse` has been started ahead, for the first input."""
    flags, inputs = COMMAND.start()
    destination, version = flags.pop("destination"), flags.pop("version")
    options = options_of(flags)
    failed = False
    with reporting():
        if version or "help" in (options.mcpu, options.mattr):
            output.write("-", f"{_version() if version else _cpus(options)}\n".encode())
            return
        if len(inputs) > 1 and (options.html or destination not in (None, "-")):
            raise CompileError("-o and -html name one file, but there are several inputs")
        compiler = Compiler(parse)
        for source in inputs or ["-"]:
            with open(sys.stdin.fileno() if source == "-" else source, "rb") as stream:
                data = stream.read()
            name = "<stdin>" if source == "-" else source
            try:
                compiler.compile(data, name, options, destination or _default_destination(source, options))
            except CompileError as error:
                report(error)
                failed = True
        if not failed:
            compiler.write_report(options)
    if parse is not None:
        parse.stop()
    sys.stderr.flush()
    os._exit(failed)  # Quicker than taking the module apart.
