"""The flags, and the `Options` that they stand for. The commands and the API share them."""

from __future__ import annotations

from typing import Any, Final

from pyllc.support.errors import CompileError
from pyllc.support.flags import Choice, CommaList, Command, Flag, Number, Repeated, Switch, SwitchWithChoices
from pyllc.support.options import Options
from pyllc.support.steering import SHARED
from pyllc.targets import TARGETS

OWN_FLAGS: Final = [flag for entry in TARGETS for flag in entry.flags]
FLAGS: Final[list[Flag]] = [
    Flag("-o destination", "FILE", "The output; - is standard output. By default foo.ll gives foo.s."),
    Flag(
        "-march", "NAME", "The target: " + ", ".join([name for entry in TARGETS for name in entry.architectures]) + "."
    ),
    Flag("-mtriple", "TRIPLE", "The target triple; by default the module's."),
    Flag("-mcpu", "NAME", "The CPU; -mcpu=help lists them."),
    CommaList("-mattr", "+A,-B", "Features to turn on or off; -mattr=help lists them."),
    Number("-O level", "0-3", "The optimisation level; by default 2.", least=0, most=3),
    Choice("-relocation-model", "static pic", "How addresses are formed."),
    Choice("-frame-pointer", "all non-leaf none", "Which functions keep one, unless they say so themselves."),
    Choice("-code-model", "tiny small large", "How far apart code and data may be; by default the module's."),
    Choice("-fp-contract", "fast on off", "Whether a multiply may fuse with an addition; by default as the IR says."),
    *[Choice(f"-{flag.name}", flag.choices, flag.text) for flag in OWN_FLAGS],
    Switch("-function-sections", "Give each function a section of its own."),
    Switch("-data-sections", "Give each variable a section of its own."),
    Switch("-stack-size-section", "List the size of each function's frame in .stack_sizes."),
    Switch("-use-ctors", "Put constructors in .ctors, not in .init_array."),
    Number("-dwarf-version", "4|5", "The version; by default the module's.", least=2, most=5),
    Flag("-split-dwarf-file", "FILE", "Ignored with a warning."),
    Switch("-generate-type-units", "Ignored with a warning."),
    Choice("-filetype", "asm obj null", "What to write."),
    Flag("-assembler", "PROGRAM", "Write objects with this GNU as or llvm-mc."),
    Switch("-no-integrated-as", "Write objects with a GNU as or llvm-mc from PATH."),
    Switch("-show-mc-encoding", "Print the bytes of each instruction."),
    Switch("-asm-verbose", "Name functions and blocks in comments (the default).", True),
    Switch("-explain", "Say which rule or pass made each instruction."),
    Flag("-html", "FILE", "Write a page that shows each function after each pass."),
    SwitchWithChoices("-report", "table json", "Print each function's code, its frame, and its deepest stack."),
    Flag("-report-file", "FILE", "Write the report there; by default it goes to standard output."),
    Choice("-x language", "ir mir", "What the input is; by default it shows which."),
    *[
        Flag(f"-{end}-{side}", "PASS", f"{end.title()} {side} this pass.")
        for end in ("start", "stop")
        for side in ("before", "after")
    ],
    CommaList("-run-pass", "PASSES", "Run only these passes, on machine IR."),
    *[CommaList(f"-print-{side}", "PASSES", f"Print machine IR {side} these passes.") for side in ("before", "after")],
    *[Switch(f"-print-{side}-all", f"Print the machine IR {side} every pass.") for side in ("before", "after")],
    Switch("-print-changed", "Print the machine IR after each pass that changes it."),
    CommaList("-disable-pass", "PASSES", "Leave out these optional passes."),
    Number("-opt-bisect-limit", "N", "Run only the first N optional passes; -1 lists them all.", least=-1),
    Repeated("-rules", "FILE", "Try the rules of this file, which is code, ahead of pyllc's own."),
    Switch("-validate", "Run each function after every pass, and name the first that changes what it does."),
    Flag("-only-function", "NAME", "Compile this function alone."),
    Switch("-verify-machineinstrs", "Check the machine IR after every pass."),
    Switch("-time-passes", "Print where the time went."),
    Switch("-stats", "Print counts of what the passes did."),
    Number("-j jobs", "N", "Worker processes; by default one for each idle core.", least=1),
    Switch("-global-isel", "Accepted; there is no other selector."),
    Choice("-global-isel-abort", "0 1 2", "Accepted; there is no fallback."),
    Switch("-simplify-mir", "Accepted."),
    Switch("-version", "Print the version and the targets."),
]
WITHOUT_EFFECT: Final = ("global_isel", "global_isel_abort", "simplify_mir")
COMMAND: Final = Command(
    "pyllc [INPUTS]...",
    "Compiles LLVM IR (.ll or .bc) or machine IR (.mir) to assembly. With no input, it reads standard input.",
    FLAGS,
    [SHARED, *[entry.steering for entry in TARGETS]],
)


def options_of(flags: dict[str, Any]) -> Options:
    """From the settings of the flags, but for `-o` and `-version`."""
    own_flags = {flag.name: flags.pop(flag.name.replace("-", "_")) or "" for flag in OWN_FLAGS}
    given = {name: each for name, each in flags.items() if each is not None and name not in WITHOUT_EFFECT}
    if given.get("report_file"):
        given.setdefault("report", "table")
    return Options(own_flags=own_flags, **given)


def options_from(args: list[str]) -> Options:
    """For a caller that has its own input and output."""
    flags, inputs = COMMAND.read(args)
    if any([inputs, flags.pop("destination"), flags.pop("version")]):
        raise CompileError("an input, -o and -version have no place among these flags")
    return options_of(flags)
