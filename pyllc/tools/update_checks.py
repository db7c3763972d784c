"""The `pyllc-update-checks` command: writes a test's CHECK lines from what its RUN lines print."""

from __future__ import annotations

import re
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Final

import click

from pyllc import output
from pyllc.diagnostics import report, reporting
from pyllc.errors import CompileError
from pyllc.flags import LlcCommand, switch

NOTE: Final = "NOTE: The CHECK lines are written by pyllc-update-checks."
NAME: Final = r'("[^"]*"|[-\w.$]+)'
# In each kind of output: the line that starts a function, with its name; then the lines to check.
MACHINE_IR: Final = re.compile(rf"^(function @{NAME} )[\w-]+ \{{\n(.*?)^\}}", re.MULTILINE | re.DOTALL)
ASSEMBLY: Final = re.compile(rf"^\t\.type\t{NAME},@function\n(\1:)[^\n]*\n(.*?)^\.Lfunc_end", re.MULTILINE | re.DOTALL)


class Run:
    """One RUN line: its prefixes, and for each function that it prints, a label and the lines after it."""

    def __init__(self, prefixes: list[str], text: str) -> None:
        self.prefixes = prefixes
        found = [(name, label, body) for label, name, body in MACHINE_IR.findall(text)] or ASSEMBLY.findall(text)
        self.functions = {
            name.strip('"'): [label.strip(), *[" ".join(line.split()) for line in body.split("\n") if line.strip()]]
            for name, label, body in found
        }


def _run(command: str, path: Path) -> Run | None:
    """None for a line that is not pyllc piped to FileCheck, or that expects a failure."""
    stages = [[word.replace("%s", str(path)) for word in shlex.split(stage)] for stage in command.split("|")]
    if len(stages) < 2 or stages[-1][:1] not in (["FileCheck"], ["filecheck"]):
        return None
    if any([stage[:1] != ["pyllc"] for stage in stages[:-1]]) or "2>&1" in command:
        return None
    data = b""
    for _, *args in stages[:-1]:
        if "<" in args:
            at = args.index("<")
            data, args = Path(args[at + 1]).read_bytes(), args[:at] + args[at + 2 :]
        done = subprocess.run([sys.executable, "-P", "-m", "pyllc", *args], input=data, capture_output=True)
        if done.returncode:
            raise CompileError(f"this RUN line fails: {command}\n{done.stderr.decode(errors='replace').rstrip()}")
        data = done.stdout
    prefixes = ",".join(re.findall(r"-check-prefix(?:es)?[= ](\S+)", " ".join(stages[-1]))) or "CHECK"
    return Run(prefixes.split(","), data.decode(errors="surrogateescape"))


def _checks(name: str, runs: list[Run]) -> list[str]:
    """Each run is checked under the first of its prefixes on which all the runs that have it agree."""
    lines, done = [], set[str]()
    for run in runs:
        code = run.functions.get(name)
        if code is None or done.intersection(run.prefixes):
            continue
        free = [
            each
            for each in run.prefixes
            if not any(
                [
                    each in other.prefixes and (other.functions.get(name) != code or done.intersection(other.prefixes))
                    for other in runs
                ]
            )
        ]
        if not free:
            raise CompileError(
                f"the RUN lines with {','.join(run.prefixes)} differ on '{name}': give each a prefix of its own"
            )
        done.add(free[0])
        kinds = ["-LABEL:", ":      ", *["-NEXT: "] * len(code)]
        lines += [f"{free[0]}{kind} {_literal(line)}" for kind, line in zip(kinds, code, strict=False)]
    return lines


def _literal(line: str) -> str:
    return re.sub(r"\[\[|\{\{", lambda match: "{{" + re.escape(match[0]) + "}}", line)


def updated(text: str, path: Path) -> str:
    commands = re.findall(r"^\s*[;#]\s*RUN:(.*)", re.sub(r"\\\n\s*[;#]\s*RUN:", " ", text), re.MULTILINE)
    try:
        runs = [run for command in commands if (run := _run(command.strip(), path)) is not None]
    except (ValueError, IndexError):
        raise CompileError("a RUN line has a quote or a redirection that does not end") from None
    if not any([run.functions for run in runs]):
        raise CompileError("no RUN line pipes the functions that pyllc prints to FileCheck")
    prefixes = "|".join([re.escape(prefix) for run in runs for prefix in run.prefixes])
    stale = re.compile(rf"\s*[;#]\s*(?:(?:{prefixes})(?:-[A-Z]+(?:-\d+)?)?:|{NOTE})")
    mark, opener = ("#", "function") if path.suffix == ".mir" else (";", "define")
    lines, name = [f"{mark} {NOTE}"], ""
    for line in [line for line in text.split("\n") if not stale.match(line)]:
        lines.append(line)
        if match := re.match(rf"\s*{opener}\b[^@]*@{NAME}", line):
            name = match[1].strip('"')
        if name and line.partition(";")[0].rstrip().endswith(("{", "}")):
            lines += [f"{mark} {check}" for check in _checks(name, runs)]
            name = ""
    return "\n".join(lines)


@click.command(cls=LlcCommand, params=[switch("--check", "Change nothing, and fail if a file is out of date.")])
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
def main(files: tuple[Path, ...], check: bool) -> None:
    """Writes or refreshes the CHECK lines of .ll and .mir tests. In a folder, it takes those that it wrote before."""
    failed = False
    for given in files:
        inside = [path for path in sorted(given.rglob("*")) if path.suffix in (".ll", ".mir")]
        for path in [path for path in inside if NOTE.encode() in path.read_bytes()] if given.is_dir() else [given]:
            with reporting(str(path)):
                with path.open(encoding="utf-8-sig", errors="surrogateescape") as stream:
                    old, ending = stream.read(), "\r\n" if stream.newlines == "\r\n" else "\n"
                new = updated(old, path)
                if new != old and check:
                    report(CompileError("the CHECK lines are out of date: run pyllc-update-checks on it", str(path)))
                    failed = True
                elif new != old:
                    output.write(str(path), new.replace("\n", ending).encode(errors="surrogateescape"))
    sys.exit(failed)
