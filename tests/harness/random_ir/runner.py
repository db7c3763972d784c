"""Compiles and executes a batch of functions on each platform, and compares what they did with the host's run."""

import atexit
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from harness.platforms import PLATFORMS, RUNTIME, built
from harness.random_ir import dialects
from harness.random_ir.inputs import MEMORY_SIZE
from harness.tools import need, run

DRIVER = RUNTIME / "random_driver.c"
PLATFORM_NAMES = ["aarch64", "esp8266", "esp32"]
LEVELS = [0, 2]
RUN_SECONDS = 20  # A batch runs in well under a second, so one that takes this long is stuck.
Functions = dict[str, str]  # Each function's portable text, by its name.


@dataclass(frozen=True)
class Finding:
    """`kind` is "wrong", "crashed" or "not compiled" for a fault of pyllc, and "host" where only the host failed."""

    function: str
    kind: str
    detail: str
    platform: str = dialects.HOST
    level: int = 0

    def __str__(self) -> str:
        return f"{self.function} on {self.platform} at -O{self.level}: {self.kind}: {self.detail}"


@dataclass(frozen=True)
class Failure:
    """What a function has in place of its line of output."""

    kind: str
    detail: str


Outcomes = dict[str, str | Failure]


@cache
def driver_object(platform: str) -> Path:
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder)
    return PLATFORMS[platform].build_with_gcc(DRIVER, folder)


def execute(command: list) -> tuple[list[str], str]:
    """The whole lines that a program printed, and how it ended."""
    try:
        done = subprocess.run(command, capture_output=True, timeout=RUN_SECONDS, cwd=Path(command[-1]).parent)
        output, ending = done.stdout, f"exit status {done.returncode}"
    except subprocess.TimeoutExpired as expired:
        output, ending = expired.stdout or b"", "it did not end"
    return output.decode(errors="replace").split("\n")[:-1], ending


def outcomes(functions: Functions, build: Callable[[Functions], list]) -> Outcomes:
    """Runs the command that `build` gives. A function that fails to build or to return does not hide the others."""
    found: Outcomes = {}
    batches = [list(functions)]
    while batches:
        names = batches.pop()
        if not names:
            continue
        try:
            lines, ending = execute(build({name: functions[name] for name in names}))
        except (AssertionError, subprocess.TimeoutExpired) as error:
            message = str(error).split("\n", 1)[-1].strip()
            named = re.search(r"function '(f\d+)", message)
            if len(names) == 1 or named:
                guilty = named[1] if named else names[0]
                found[guilty] = Failure("not compiled", message)
                batches += [names[: names.index(guilty)], names[names.index(guilty) + 1 :]]
            else:
                if len(names) == len(functions):
                    build({})  # If even this fails, the fault is in no function, and halving would not find it.
                batches += [names[: len(names) // 2], names[len(names) // 2 :]]
            continue
        found.update(zip(names, lines, strict=False))
        if len(lines) < len(names):
            found[names[len(lines)]] = Failure("crashed", ending)
            batches.append(names[len(lines) + 1 :])
    return found


def difference(got: str, right: str) -> str:
    """The first word of memory that differs, if the lines hold the memory and not just its hash."""
    for index, (ours, theirs) in enumerate(zip(got.split()[:-1], right.split(), strict=False)):
        if ours != theirs:
            round_number, offset = divmod(4 * index, MEMORY_SIZE)
            return f"in round {round_number}, the word at offset {offset} is 0x{ours} and should be 0x{theirs}"
    return "its results differ from the host's"


class Batch:
    """Functions that are compiled as one module, in `folder`, by the command `pyllc`."""

    def __init__(self, functions: Functions, memories: list[bytes], folder: Path, pyllc: list[str]) -> None:
        self.functions, self.memories, self.folder, self.pyllc = functions, memories, folder, pyllc

    def module(self, functions: Functions, platform: str) -> str:
        return dialects.module(functions, self.memories, platform, shows_memory=len(self.functions) == 1)

    def link_for_host(self, ir: str) -> list:
        code, program = self.folder / "host.o", self.folder / "host"
        run("llc-22", "-O0", "-fast-isel=0", "-relocation-model=pic", "-filetype=obj", "-o", code, input=ir)
        run("gcc", built(DRIVER, ".o", "gcc", "-O1", "-c"), code, "-lm", "-o", program)
        return [program]

    def build_for_host(self, functions: Functions) -> list:
        return self.link_for_host(dialects.without_promises(self.module(functions, dialects.HOST)))

    def build_folded(self, functions: Functions) -> list:
        """The second opinion: `opt` computes the results from constant inputs, which leaves llc little to do."""
        rounds = len(self.memories)
        wrapped = {name: dialects.with_constant_inputs(name, text, rounds) for name, text in functions.items()}
        passes = "-passes=default<O2>,default<O2>"
        return self.link_for_host(run("opt-22", "-S", passes, input=self.module(wrapped, dialects.HOST)).stdout)

    def build(self, functions: Functions, name: str, level: int) -> list:
        platform, source = PLATFORMS[name], self.folder / f"{name}.ll"
        source.write_text(self.module(functions, name))
        output = self.folder / f"{name}-O{level}.s"
        run(*self.pyllc, *platform.flags, f"-O{level}", "-verify-machineinstrs", "-j1", source, "-o", output)
        program = platform.link([platform.assemble(output), driver_object(name)], self.folder)
        emulator, *arguments = platform.emulator()
        return [need(emulator), *arguments, program]

    def check(self, platforms: list[str], levels: list[int]) -> list[Finding]:
        host = outcomes(self.functions, self.build_for_host)
        runs = {
            (name, level): outcomes(self.functions, partial(self.build, name=name, level=level))
            for name in platforms
            for level in levels
        }
        doubted = {
            name: text
            for name, text in self.functions.items()
            if any(isinstance(got[name], str) and got[name] != host[name] for got in runs.values())
        }
        folded = outcomes(doubted, self.build_folded)
        findings = []
        for (platform, level), got in runs.items():
            for name in self.functions:
                if verdict := judge(got[name], host[name], folded.get(name)):
                    findings.append(Finding(name, verdict.kind, verdict.detail, platform, level))
        return findings


def judge(got: str | Failure, host: str | Failure, folded: str | Failure | None) -> Failure | None:
    if isinstance(got, Failure):
        return got
    if got == host:
        return None
    if got == folded:
        return Failure("host", "llc's build for the host disagrees with both pyllc and opt")
    if isinstance(host, Failure):
        return Failure("wrong", f"it differs from opt's result, and the host's build failed: {host.detail}")
    return Failure("wrong", difference(got, host) + ("" if folded == host else "; opt gives a third result"))
