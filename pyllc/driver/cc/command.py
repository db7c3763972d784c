"""The commands, and the few flags that they read themselves."""

from __future__ import annotations

import gc
import os
import subprocess
import sys
import tempfile
from importlib import import_module
from typing import Final

from pyllc import __version__
from pyllc.driver.cc.build import Build
from pyllc.driver.cc.plan import Kind, Plan, find_clang
from pyllc.support.diagnostics import report, reporting
from pyllc.support.errors import CompileError, CompileWarning, unsupported
from pyllc.support.flags import expand_responses
from pyllc.support.toolchain import Toolchain, if_needed, last_value
from pyllc.support.triple import Triple
from pyllc.targets import TARGETS, find_entry

USAGE: Final = """\
Usage: pyllc-cc --target=TRIPLE [flags] inputs
       pyllc-c++ --target=TRIPLE [flags] inputs

clang makes the IR, pyllc compiles it, and the target's usual linker links. The flags are clang's, and:

  -Xpyllc FLAG  Gives a flag to pyllc, as in -Xpyllc -report.
  -###          Prints the commands, and runs none.

PYLLC_CLANG names the clang to use.
"""
JOINED: Final = {"-Xpyllc": "-Xpyllc=", "-target": "--target=", "--sysroot": "--sysroot="}
# By the start of a flag: why it is left out.
IGNORED: Final = {
    "-flto": "the linker would make the code with LLVM",
    "-fstack-usage": "-Xpyllc -report prints the stack that each function takes",
}
# The triple alone says whether thread-local variables are emulated.
REFUSED: Final = ("-femulated-tls", "-fno-emulated-tls")


def _words(given: list[str]) -> list[str]:
    """With response files expanded, and the flags of `JOINED` joined to their values.

    As for `cc`, an `@` word that names no file is plain text.
    """
    words: list[str] = []
    for arg in given:
        for word in expand_responses([arg]) if arg.startswith("@") and os.path.isfile(arg[1:]) else [arg]:
            if words and words[-1] in JOINED:
                words[-1] = JOINED[words[-1]] + word
            else:
                words.append(word)
    return words


def _split(words: list[str]) -> tuple[list[str], list[str]]:
    """The arguments for clang, and those for pyllc."""
    args, own_flags = [], []
    for word in words:
        reasons = [reason for start, reason in IGNORED.items() if word.startswith(start)]
        if word in JOINED:
            raise CompileError(f"the option '{word}' needs a value")
        if word in REFUSED:
            raise unsupported(f"the flag {word}")
        if reasons:
            report(CompileWarning(f"{word} is ignored: {reasons[0]}"))
        elif word.startswith("-Xpyllc="):
            own_flags.append(word.removeprefix("-Xpyllc="))
        else:
            args.append(word)
    return args, own_flags


def _toolchain(triple: Triple, args: list[str]) -> Toolchain:
    """For another target than pyllc's, clang can still answer questions and preprocess."""
    for entry in TARGETS:
        if triple.architecture in entry.architectures:
            own: Toolchain = import_module(f"pyllc.targets.{entry.name}.toolchain").TOOLCHAIN(triple, args)
            return own
    return Toolchain(triple, args)


def _build(given: list[str], for_cxx: bool) -> bool:
    args, own_flags = _split(_words(given))
    clang, chosen = find_clang(), last_value(args, "--target=")
    triple = chosen or os.fsdecode(subprocess.run([clang, "-dumpmachine"], capture_output=True).stdout).strip()
    toolchain = _toolchain(Triple(triple), args)
    command = [clang, "--driver-mode=g++" if for_cxx else "--driver-mode=gcc"]
    command += if_needed(toolchain.defaults()) + toolchain.steered_args()
    with tempfile.TemporaryDirectory(prefix="pyllc-") as folder:
        plan = Plan(command, folder)
        if not plan.failed and all([job.kind is Kind.OTHER for job in plan.jobs]):
            status = subprocess.run(command).returncode
            if "--version" in args:
                print(f"Code generator: pyllc {__version__}", flush=True)
            return status == 0
        sys.stderr.write(plan.verbose_messages if "-v" in args else plan.messages)
        if plan.failed:
            return False
        if type(toolchain) is Toolchain and not chosen:
            names = ", ".join([entry.name for entry in TARGETS])
            raise CompileError(f"pyllc does not compile for {triple}: give --target with a triple for {names}")
        find_entry(triple)
        if any([arg.startswith("-MJ") for arg in args]):  # No job writes that file, but clang itself.
            subprocess.run([*command, "-fdriver-only"], capture_output=True)
        return Build(toolchain, own_flags, folder, for_cxx).run(plan.jobs)


def main(for_cxx: bool = False) -> None:
    gc.disable()
    with reporting():
        if sys.argv[1:] in (["--help"], ["-help"], ["-h"]):
            print(USAGE, end="")
            return
        succeeded = _build(sys.argv[1:], for_cxx)
    sys.stderr.flush()
    os._exit(not succeeded)  # Quicker than taking the module apart.


def main_for_cxx() -> None:
    main(for_cxx=True)
