"""Reads a test's RUN lines as lit does, and runs the pipelines in which only pyllc feeds FileCheck."""

from __future__ import annotations

import re
import shlex
import subprocess
import sys
from collections import deque
from itertools import pairwise
from pathlib import Path
from typing import Final

from pyllc.support.errors import CompileError

OPERATOR: Final = r"&&|\|\||\|&|\d?>&\d|[\d&]?>>?|[|;&<]"
WORD: Final = r"""(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s|&;<>'"\\])+"""
FILECHECK: Final = re.compile(r"(.*/|%)?(FileCheck|filecheck)(-\d+)?")
SUBSTITUTION: Final = "%[sSp%]"  # Those of lit that are carried out here.
# The flags of FileCheck whose value may be the next word.
VALUE_FLAGS: Final = (
    "check-prefix", "check-prefixes", "comment-prefixes", "implicit-check-not", "input-file", "dump-input",
    "dump-input-context", "dump-input-filter",
)  # fmt: skip

Command = list[str]  # Its words, with their quotes and lit's substitutions still in them.


class Pipeline:
    """Commands that end in FileCheck, in the test at `path`."""

    def __init__(self, before: list[Command], checker: Command, path: Path) -> None:
        self.before = before
        self.path = path.absolute()
        self.text = " | ".join(" ".join(command) for command in [*before, checker])
        self.is_negated = not FILECHECK.fullmatch(checker[0])  # As in `not FileCheck`.
        self.flags: list[tuple[str, str]] = []  # FileCheck's, without their dashes, and their values.
        self.files: list[str] = []
        self._read_arguments(checker[1:])
        prefixes = ",".join(self.values("check-prefix", "check-prefixes"))
        self.prefixes = prefixes.split(",") if prefixes else ["CHECK"]

    def _read_arguments(self, arguments: list[str]) -> None:
        """Sorts FileCheck's arguments into `flags` and `files`."""
        words = deque(self._expanded(word) for word in arguments)
        while words:
            word = words.popleft()
            if not word.startswith("-"):
                self.files.append(word)
                continue
            name, equals, value = word.lstrip("-").partition("=")
            if name in VALUE_FLAGS and not equals and words:
                value = words.popleft()
            self.flags.append((name, value))

    def values(self, *names: str) -> list[str]:
        """What FileCheck is given for these flags, one entry each time."""
        return [value for name, value in self.flags if name in names]

    def reads_test(self) -> bool:
        """Whether FileCheck takes its checks from the test itself."""
        return any(Path(self.path.parent, file).resolve() == self.path.resolve() for file in self.files)

    def output(self) -> str | None:
        """What FileCheck reads. None unless that is the output of pyllc alone, with no message in it."""
        if self.is_negated or not self.before or not all(_is_plain_pyllc(command) for command in self.before):
            return None
        data = b""
        for command in self.before:
            done = self._run(command[1:], data)
            if done.stderr and "2>&1" in command:
                return None
            data = done.stdout
        return data.decode(errors="surrogateescape")

    def _run(self, words: list[str], data: bytes) -> subprocess.CompletedProcess[bytes]:
        """Runs pyllc with these arguments and redirections. `data` is its input, unless `<` names another."""
        args = []
        rest = deque(words)
        while rest:
            word = rest.popleft()
            if word in ("<", "2>") and not rest:
                raise CompileError(f"a redirection has no file in this RUN line: {self.text}")
            if word == "<":
                data = Path(self.path.parent, self._expanded(rest.popleft())).read_bytes()
            elif word == "2>":
                rest.popleft()
            elif word != "2>&1":
                args.append(self._expanded(word))
        if not _prints(args):
            raise CompileError(f"this RUN line sends its output to a file; give it `-o -`: {self.text}")
        command = [sys.executable, "-P", "-m", "pyllc", *args]
        done = subprocess.run(command, input=data, capture_output=True, cwd=self.path.parent)
        if done.returncode:
            raise CompileError(f"this RUN line fails: {self.text}\n{done.stderr.decode(errors='replace').rstrip()}")
        return done

    def _expanded(self, word: str) -> str:
        """A word without its quotes, and with lit's substitutions made."""
        meanings = {"%s": str(self.path), "%S": str(self.path.parent), "%p": str(self.path.parent), "%%": "%"}
        return re.sub(SUBSTITUTION, lambda match: meanings[match[0]], shlex.split(word)[0])


def _is_plain_pyllc(command: Command) -> bool:
    """Whether it is pyllc, with no substitution or redirection that only lit or a shell can carry out."""
    if command[:1] != ["pyllc"]:
        return False
    for word in command:
        if re.fullmatch(OPERATOR, word) and word not in ("<", "2>", "2>&1"):
            return False
        unexplained = re.sub(f"{SUBSTITUTION}|'[^'%]*'", "", word)
        if re.search("[%$`]", unexplained):
            return False
    return True


def _prints(args: list[str]) -> bool:
    """Whether pyllc, with these arguments, leaves no file behind."""
    words = []
    for arg in args:
        words += arg.split("=", 1) if arg.startswith("-") else [arg]
    outputs = [value for flag, value in pairwise(words) if flag in ("-o", "--o")]
    if outputs:
        return outputs[-1] in ("-", "/dev/stdout", "/dev/null")
    if "null" in words:  # As in `-filetype=null`.
        return True
    return not any(arg.endswith((".ll", ".bc", ".mir")) for arg in args)  # A named input gets an output beside it.


def _scripts(text: str) -> list[str]:
    """The RUN lines, with continued ones joined."""
    scripts: list[str] = []
    for line in text.split("\n"):
        if "END." in line and not line.partition("END.")[2].strip():
            break
        if "RUN:" not in line:
            continue
        script = line.partition("RUN:")[2].strip()
        if scripts and scripts[-1].endswith("\\"):
            scripts[-1] = f"{scripts[-1][:-1]} {script}"
        else:
            scripts.append(script)
    return scripts


def _pipelines(script: str) -> list[list[Command]]:
    """The pipelines of one RUN line."""
    token = f"{OPERATOR}|{WORD}"
    if re.sub(token, "", script).strip():
        raise CompileError(f"this RUN line has a quote or a backslash that does not end: {script}")
    command: Command = []
    pipelines = [[command]]
    for word in re.findall(token, script):
        if word in ("&&", "||", ";", "&"):
            command = []
            pipelines.append([command])
        elif word in ("|", "|&"):
            if word == "|&":
                command.append("2>&1")
            command = []
            pipelines[-1].append(command)
        else:
            command.append(word)
    return pipelines


def checked_pipelines(text: str, path: Path) -> list[Pipeline]:
    """Every use of FileCheck that takes its checks from the test at `path`, whose contents are `text`."""
    found = []
    for script in _scripts(text):
        for commands in _pipelines(script):
            for index, command in enumerate(commands):
                if any(FILECHECK.fullmatch(word) for word in command):
                    found.append(Pipeline(commands[:index], command, path))
    return [pipeline for pipeline in found if pipeline.reads_test()]
