"""Reads a test's RUN lines as lit does, and runs the pipelines in which only pyllc feeds FileCheck."""

from __future__ import annotations

import re
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Final

from pyllc.support.errors import CompileError

OPERATOR: Final = r"&&|\|\||\|&|\d?>&\d|[\d&]?>>?|[|;&<]"
WORD: Final = r"""(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s|&;<>'"\\])+"""
FILECHECK: Final = re.compile(r"(.*/|%)?(FileCheck|filecheck)(-\d+)?")
# The flags of FileCheck whose value may be the next word.
VALUE_FLAGS: Final = (
    "check-prefix", "check-prefixes", "comment-prefixes", "implicit-check-not", "input-file", "dump-input",
    "dump-input-context", "dump-input-filter",
)  # fmt: skip


class Pipeline:
    """Commands that end in FileCheck. Their words keep their quotes and lit's substitutions."""

    def __init__(self, before: list[list[str]], checker: list[str], path: Path) -> None:
        self.before = before
        self.path = path.absolute()
        self.text = " | ".join([" ".join(command) for command in [*before, checker]])
        self.is_negated = not FILECHECK.fullmatch(checker[0])
        self.flags: list[tuple[str, str]] = []  # FileCheck's, without their dashes, and their values.
        self.files: list[str] = []
        words = [self._expanded(word) for word in reversed(checker[1:])]
        while words:
            word = words.pop()
            name, equals, value = word.lstrip("-").partition("=")
            if not word.startswith("-"):
                self.files.append(word)
            elif name in VALUE_FLAGS and not equals and words:
                self.flags.append((name, words.pop()))
            else:
                self.flags.append((name, value))
        self.prefixes = (",".join(self.values("check-prefix", "check-prefixes")) or "CHECK").split(",")

    def values(self, *names: str) -> list[str]:
        """What FileCheck is given for these flags, one entry each time."""
        return [value for name, value in self.flags if name in names]

    def reads_test(self) -> bool:
        """Whether FileCheck takes its checks from the test itself."""
        return any([Path(self.path.parent, file).resolve() == self.path.resolve() for file in self.files])

    def output(self) -> str | None:
        """What FileCheck reads. None unless that is the output of pyllc alone, with no message in it."""
        if self.is_negated or not self.before or not all([_is_plain_pyllc(command) for command in self.before]):
            return None
        data = b""
        for command in self.before:
            done = self._run(command[1:], data)
            if done.stderr and "2>&1" in command:
                return None
            data = done.stdout
        return data.decode(errors="surrogateescape")

    def _run(self, words: list[str], data: bytes) -> subprocess.CompletedProcess[bytes]:
        args, rest = [], words[::-1]
        while rest:
            word = rest.pop()
            if word in ("<", "2>") and not rest:
                raise CompileError(f"a redirection has no file in this RUN line: {self.text}")
            if word == "<":
                data = Path(self.path.parent, self._expanded(rest.pop())).read_bytes()
            elif word == "2>":
                rest.pop()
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
        meanings = {"%s": str(self.path), "%S": str(self.path.parent), "%p": str(self.path.parent), "%%": "%"}
        return re.sub("%[sSp%]", lambda match: meanings[match[0]], shlex.split(word)[0])


def _is_plain_pyllc(command: list[str]) -> bool:
    """Whether it is pyllc, with no substitution or redirection that only lit or a shell can carry out."""
    if command[:1] != ["pyllc"]:
        return False
    for word in command:
        if re.fullmatch(OPERATOR, word) and word not in ("<", "2>", "2>&1"):
            return False
        if re.search("[%$`]", re.sub("%[sSp%]|'[^'%]*'", "", word)):
            return False
    return True


def _prints(args: list[str]) -> bool:
    """Whether pyllc, with these arguments, leaves no file behind."""
    words = [part for arg in args for part in (arg.split("=", 1) if arg.startswith("-") else [arg])]
    named = [value for flag, value in zip(words, words[1:], strict=False) if flag in ("-o", "--o")]
    if named:
        return named[-1] in ("-", "/dev/stdout", "/dev/null")
    return "null" in words or not any([arg.endswith((".ll", ".bc", ".mir")) for arg in args])


def _scripts(text: str) -> list[str]:
    """The RUN lines, with continued ones joined."""
    scripts: list[str] = []
    for line in text.split("\n"):
        if "END." in line and not line.partition("END.")[2].strip():
            break
        _, is_run, script = line.partition("RUN:")
        if is_run and scripts and scripts[-1].endswith("\\"):
            scripts[-1] = f"{scripts[-1][:-1]} {script.strip()}"
        elif is_run:
            scripts.append(script.strip())
    return scripts


def _pipelines(script: str) -> list[list[list[str]]]:
    """The pipelines of one RUN line: for each, the words of each of its commands."""
    token = f"{OPERATOR}|{WORD}"
    if re.sub(token, "", script).strip():
        raise CompileError(f"this RUN line has a quote or a backslash that does not end: {script}")
    pipelines: list[list[list[str]]] = [[[]]]
    for word in re.findall(token, script):
        if word in ("&&", "||", ";", "&"):
            pipelines.append([[]])
        elif word in ("|", "|&"):
            if word == "|&":
                pipelines[-1][-1].append("2>&1")
            pipelines[-1].append([])
        else:
            pipelines[-1][-1].append(word)
    return pipelines


def checked_pipelines(text: str, path: Path) -> list[Pipeline]:
    """Every use of FileCheck that takes its checks from the test at `path`, whose contents are `text`."""
    found = []
    for script in _scripts(text):
        for commands in _pipelines(script):
            for index, command in enumerate(commands):
                if any([FILECHECK.fullmatch(word) for word in command]):
                    found.append(Pipeline(commands[:index], command, path))
    return [pipeline for pipeline in found if pipeline.reads_test()]
