"""Asks clang, with `-###`, which programs it would run. So it alone needs to understand the flags of `cc`."""

from __future__ import annotations

import os
import re
import subprocess
from enum import Enum, auto
from typing import Final

from pyllc.support.programs import find_program

CLANGS: Final = ["clang-22", "clang"]
WORD: Final = r' "((?:\\.|[^"\\])*)"'
COMMAND: Final = re.compile(rf"^(?:{WORD})+\r?\n", re.MULTILINE | re.DOTALL)
BANNER: Final = re.compile(
    r"^(.*clang version |(Target|Thread model|InstalledDir|Build config|Configuration file): | \(in-process\)).*\n",
    re.MULTILINE,
)


class Kind(Enum):
    COMPILE = auto()  # It would run LLVM's code generator.
    ASSEMBLE = auto()
    LINK = auto()
    OTHER = auto()  # Such as preprocessing.


class Job:
    def __init__(self, command: list[str]) -> None:
        self.command = command
        self.output = self.value("-o")
        self.kind = self._kind()

    def value(self, flag: str) -> str:
        """The word after its last `flag`, or nothing."""
        pairs = zip(self.command, self.command[1:], strict=False)
        values = [word for before, word in pairs if before == flag]
        return values[-1] if values else ""

    @property
    def source(self) -> str:
        """Of one that compiles or assembles."""
        return self.command[-1]

    def _kind(self) -> Kind:
        program, words = os.path.basename(self.command[0]), self.command[1:]
        if words[:1] == ["-cc1"]:
            makes_code = "-emit-obj" in words or ("-S" in words and "-emit-llvm" not in words)
            return Kind.COMPILE if makes_code else Kind.OTHER
        if words[:1] == ["-cc1as"] or re.fullmatch(r"(.*-)?as(\.exe)?", program, re.IGNORECASE):
            return Kind.ASSEMBLE
        return Kind.LINK if self.output else Kind.OTHER


class Plan:
    """`messages` are clang's own warnings and errors about the flags. It has `failed` if there is an error."""

    def __init__(self, command: list[str], folder: str) -> None:
        environment = {**os.environ, "TMPDIR": folder, "TMP": folder}  # For the files between the jobs.
        done = subprocess.run([command[0], "-###", *command[1:]], capture_output=True, env=environment)
        printed = os.fsdecode(done.stderr)
        self.failed = done.returncode != 0
        self.jobs = [Job(_words(match[0])) for match in COMMAND.finditer(printed)]
        self.verbose_messages = COMMAND.sub("", printed)
        self.messages = BANNER.sub("", self.verbose_messages)


def _words(line: str) -> list[str]:
    return [re.sub(r"\\(.)", r"\1", word, flags=re.DOTALL) for word in re.findall(WORD, line, re.DOTALL)]


def find_clang() -> str:
    chosen = os.environ.get("PYLLC_CLANG")
    advice = "install clang 22 (on Debian, clang-22), or name it in PYLLC_CLANG"
    return find_program("front end", [chosen] if chosen else CLANGS, advice)
