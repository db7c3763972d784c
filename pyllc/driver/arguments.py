"""The flags, and the `Options` that they stand for. The commands and the API share them."""

from __future__ import annotations

from typing import Any, Final

import click

from pyllc.support.errors import CompileError
from pyllc.support.flags import LlcCommand, SwitchWithChoices, switch, value, values
from pyllc.support.options import Options
from pyllc.support.steering import SHARED
from pyllc.targets import TARGETS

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
    switch("-stack-size-section", "List the size of each function's frame in .stack_sizes."),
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
    SwitchWithChoices("-report", "Print each function's code, its frame, and its deepest stack.", "table json"),
    value("-report-file", "FILE", "Write the report there; by default it goes to standard output."),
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
STEERING: Final = [SHARED, *[entry.steering for entry in TARGETS]]


def options_of(flags: dict[str, Any]) -> Options:
    """From the values that click has read, but for the inputs, `-o` and `-version`."""
    own_flags = {flag.name: flags.pop(flag.name.replace("-", "_")) or "" for flag in OWN_FLAGS}
    given = {name: each for name, each in flags.items() if each is not None and name not in WITHOUT_EFFECT}
    if given.get("report_file"):
        given.setdefault("report", "table")
    return Options(own_flags=own_flags, **given)


def options_from(args: list[str]) -> Options:
    """For a caller that has its own input and output."""
    command = LlcCommand("pyllc", params=FLAGS, steering=STEERING, add_help_option=False)
    context = click.Context(command)
    command.read(context, args)
    flags = context.params
    if any([flags.pop(name) for name in ("inputs", "destination", "version")]):
        raise CompileError("an input, -o and -version have no place among these flags")
    return options_of(flags)
