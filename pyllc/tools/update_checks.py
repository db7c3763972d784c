"""The `pyllc-update-checks` command: writes a test's CHECK lines from what its RUN lines print.

What it writes passes under LLVM's FileCheck and under the filecheck package. Where it cannot be sure, it refuses.
"""

from __future__ import annotations

import json
import re
import sys
from pathlib import Path
from typing import Final

from pyllc.ir import syntax
from pyllc.support import output
from pyllc.support.diagnostics import report, reporting
from pyllc.support.errors import CompileError
from pyllc.support.flags import Command, Switch
from pyllc.tools.run_lines import Pipeline, checked_pipelines

COMMAND: Final = Command(
    "pyllc-update-checks FILES...",
    "Writes or refreshes the CHECK lines of .ll and .mir tests. In a folder, it takes those that it wrote before.",
    [Switch("--check", "Change nothing, and fail if a file is out of date.")],
)
NOTE: Final = "NOTE: The CHECK lines are written by pyllc-update-checks."
NAME: Final = r'(?P<name>"(?:\\.|[^"\\\n])*"|[-\w.$]+)'
# A function in each kind of output: the label that starts it, and the lines to check.
MACHINE_IR: Final = re.compile(rf"^(?P<label>function @{NAME}) [\w-]+ \{{\n(?P<body>.*?)^\}}", re.MULTILINE | re.DOTALL)
ASSEMBLY: Final = re.compile(
    rf"^\t\.type\t{NAME},@function\n(?:[\t.][^\n]*\n)*?(?P<label>(?P=name):)[^\n]*\n(?P<body>.*?)^\.Lfunc_end",
    re.MULTILINE | re.DOTALL,
)
MACH_O_ASSEMBLY: Final = re.compile(
    rf"^\t\.section\t[^\n]*pure_instructions\n(?:\t[^\n]*\n)*?(?P<label>{NAME}:)[^\n]*\n(?P<body>.*?)^Lfunc_end",
    re.MULTILINE | re.DOTALL,
)
# What each kind of output puts ahead of a function's name, and of a private one's.
NAME_PREFIXES: Final = {MACHINE_IR: ("",), ASSEMBLY: ("", ".L"), MACH_O_ASSEMBLY: ("_", "l_")}
# FileCheck's flags under which the written checks hold.
KNOWN_FLAGS: Final = re.compile(
    r"check-prefix(es)?|allow-unused-prefixes|allow-empty|enable-var-scope|match-full-lines|implicit-check-not"
    r"|dump-input.*|color|vv?|D.+"
)
SUFFIX: Final = r"(?:-[A-Z]+(?:-\d+)?)?(?:\{LITERAL\})?:"  # What makes a prefix a directive.
LIT_KEYWORDS: Final = r"(?:RUN|XFAIL|REQUIRES|UNSUPPORTED|ALLOW_RETRIES|DEFINE):|END\."
ANYTHING: Final = "{{.*}}"
# Characters that one FileCheck or the other takes for a blank or the end of a line, and bytes that are not UTF-8.
UNPRINTABLE: Final = r"[\0-\x1f\x7f\x85\xa0\u2028\u2029\udc80-\udcff]"
STRING_OR_COMMENT: Final = r'"[^"]*"|;.*|#(?!\d).*'  # `#0` is a group of attributes.


class Run:
    """A pipeline whose checks are written here, and the functions that it prints."""

    def __init__(self, pipeline: Pipeline, text: str) -> None:
        self.pipeline = pipeline
        self.prefixes = pipeline.prefixes
        self.text = text
        self.kind = next((kind for kind in NAME_PREFIXES if kind.search(text)), ASSEMBLY)
        found = list(self.kind.finditer(text))
        self.functions = {_unquoted(match["name"]): match for match in found}
        self.repeats = len(found) > len(self.functions)  # Whether it prints a function twice, as dumps do.
        self.checked = 0  # Where the last label that has been written ends in `text`.

    def function(self, name: str) -> re.Match[str] | None:
        """The function that the test calls `name`."""
        spellings = [*[prefix + name for prefix in NAME_PREFIXES[self.kind]], name.removeprefix("\x01")]
        return next((self.functions[each] for each in spellings if each in self.functions), None)

    def code(self, name: str) -> list[str]:
        """A function's label and lines, with blanks as FileCheck sees them. Empty if it is not printed."""
        function = self.function(name)
        if function is None:
            return []
        lines = [function["label"], *function["body"].rstrip().split("\n")]
        return [re.sub("[ \t]+", " ", line).strip(" ") for line in lines]

    def advance_to_label(self, name: str) -> bool:
        """Moves on to a function's label. Gives whether a search for the label's bare text would stop short of it."""
        function = self.function(name)
        assert function is not None
        if function.start("label") < self.checked:
            raise CompileError(f"'{name}' is printed before a function that it follows here: put them in that order")
        first = self.text.find(function["label"], self.checked)
        self.checked = function.end("label")
        return first < function.start("label")

    def refuse_flags(self) -> None:
        """Refuses the flags of FileCheck under which the written checks might fail."""
        for name, value in self.pipeline.flags:
            if not KNOWN_FLAGS.fullmatch(name):
                raise CompileError(f"checks cannot be written for FileCheck's --{name}: {self.pipeline.text}")
            if name == "implicit-check-not" and (value in re.sub("[ \t]+", " ", self.text) or "{{" in value):
                raise CompileError(f"the output may hold what --implicit-check-not forbids: {self.pipeline.text}")


class Writer:
    """Makes the CHECK lines of one test, a function at a time and in the order of the file."""

    def __init__(self, runs: list[Run], all_prefixes: list[str]) -> None:
        self.runs = runs
        self.used: set[str] = set()
        prefix = _any_of(all_prefixes)
        # What FileCheck or lit would not take as plain text. The filecheck package skips a line that has RUN or COM
        # anywhere before a prefix.
        self.special = re.compile(
            rf"\{{*(?:\[\[+|\{{\{{+|(?=(?:{LIT_KEYWORDS}|\b{prefix}{SUFFIX}|(?:RUN|COM).*{prefix}))\w)"
        )

    def checks(self, name: str) -> list[str]:
        """The checks of one function, for every run that prints it."""
        lines = []
        written: set[str] = set()
        for run in self.runs:
            code = run.code(name)
            if not code or written.intersection(run.prefixes):
                continue
            prefix = self._agreed_prefix(run, name, written)
            written.add(prefix)
            lines.append(f"{prefix}-LABEL: {self._label(name, code[0], self._runs_with(prefix))}")
            lines += self._body(prefix, code[1:])
        self.used |= written
        return lines

    def fillers(self) -> list[str]:
        """Checks that always hold, for the unused prefixes. LLVM's FileCheck fails on a prefix that has none."""
        unused = []
        for run in self.runs:
            if not run.checked:
                raise CompileError(f"this RUN line prints none of the file's functions: {run.pipeline.text}")
            if not run.pipeline.values("allow-unused-prefixes"):
                unused += [prefix for prefix in run.prefixes if prefix not in self.used]
        return [f"{prefix}: {ANYTHING}" for prefix in dict.fromkeys(unused)]

    def _runs_with(self, prefix: str) -> list[Run]:
        return [run for run in self.runs if prefix in run.prefixes]

    def _agreed_prefix(self, run: Run, name: str, written: set[str]) -> str:
        """The first of a run's prefixes whose runs all print the function alike, and have no checks for it yet."""
        code = run.code(name)
        for prefix in run.prefixes:
            sharing = self._runs_with(prefix)
            if all(other.code(name) == code and written.isdisjoint(other.prefixes) for other in sharing):
                return prefix
        names = ",".join(run.prefixes)
        raise CompileError(f"the RUN lines with {names} differ on '{name}': give each a prefix of its own")

    def _label(self, name: str, label: str, runs: list[Run]) -> str:
        """The pattern for a function's label. It matches the whole line where the bare text would not do."""
        whole_line = False
        for run in runs:
            is_ambiguous = run.advance_to_label(name)
            if is_ambiguous or run.pipeline.values("match-full-lines"):
                whole_line = True
        if not whole_line:
            return self._literal(label)
        rest = ANYTHING if label.endswith(":") else "{{ .*}}"
        return "{{^}}" + self._literal(label) + rest

    def _body(self, prefix: str, code: list[str]) -> list[str]:
        """A check for each line that is not empty. It is a `-NEXT` if the line before has one too."""
        lines = []
        previous = ""
        for line in code:
            if line:
                suffix = "-NEXT: " if previous else ":      "
                lines.append(f"{prefix}{suffix} {self._literal(line)}")
            previous = line
        return lines

    def _literal(self, line: str) -> str:
        """A pattern that matches the line, and that holds no directive."""
        line = self.special.sub(lambda match: "{{" + re.escape(match[0]) + "}}", line)
        return re.sub(rf"\{{*{UNPRINTABLE}+", ANYTHING, line)


def _unquoted(name: str) -> str:
    """A name as machine IR or assembly spells it. Both escape as JSON does."""
    try:
        return str(json.loads(name, strict=False)) if name.startswith('"') else name
    except ValueError:
        return name


def _any_of(prefixes: list[str]) -> str:
    return "(?:" + "|".join([re.escape(prefix) for prefix in prefixes]) + ")"


def _runs(pipelines: list[Pipeline]) -> list[Run]:
    """The pipelines that print functions. The checks of the others are their author's, so they may share no prefix."""
    runs = []
    others = []
    for pipeline in pipelines:
        run = Run(pipeline, pipeline.output() or "")
        if run.functions and not run.repeats:
            run.refuse_flags()
            runs.append(run)
        else:
            others.append(pipeline)
    if not runs:
        raise CompileError("no RUN line pipes the functions that pyllc prints to FileCheck")
    for other in others:
        for prefix in other.prefixes:
            if "%" in prefix or any(prefix in run.prefixes for run in runs):
                raise CompileError(
                    f"checks cannot be written for this RUN line, so it needs a prefix of its own instead of {prefix}: "
                    + other.text
                )
    return runs


def _without_checks(text: str, prefixes: list[str]) -> list[str]:
    """The lines of a test, but for the note and those that are checks with these prefixes."""
    directive = _any_of(prefixes) + SUFFIX
    lines = []
    for number, line in enumerate(text.split("\n"), 1):
        if re.match(rf"\s*[;#]+\s*(?:{directive}|{NOTE})", line):
            continue
        stray = re.search(rf"(?<![A-Za-z_-]){directive}", line)
        if stray and not re.search("RUN:|COM:", line[: stray.start()]):
            message = f"FileCheck takes '{stray[0]}' for a check, which must be a comment of its own to be replaced"
            raise CompileError(message, "", number, stray.start() + 1, line)
        lines.append(line)
    return lines


def _function_started_by(line: str, is_mir: bool) -> str:
    """The name of the function whose definition starts on this line, if one does."""
    keyword = "function" if is_mir else "define"
    match = re.match(rf"\s*{keyword}\b[^@]*@{NAME}", line)
    if match is None:
        return ""
    return _unquoted(match["name"]) if is_mir else syntax.name_of(f"@{match['name']}")


def _ends_header(line: str) -> bool:
    """Whether a function's body opens on this line. All of the function may be on it."""
    return re.sub(STRING_OR_COMMENT, "", line).rstrip().endswith(("{", "}"))


def updated(text: str, path: Path) -> str:
    """The text of the test at `path`, with fresh checks under the header of each function."""
    pipelines = checked_pipelines(text, path)
    runs = _runs(pipelines)
    writer = Writer(runs, [prefix for pipeline in pipelines for prefix in pipeline.prefixes])
    is_mir = path.suffix == ".mir"
    comment = "#" if is_mir else ";"
    lines = [f"{comment} {NOTE}"]
    pending = ""  # The function whose header has begun and not yet ended.
    for line in _without_checks(text, [prefix for run in runs for prefix in run.prefixes]):
        lines.append(line)
        pending = _function_started_by(line, is_mir) or pending
        if pending and _ends_header(line):
            lines += [f"{comment} {check}" for check in writer.checks(pending)]
            pending = ""
    end = len(lines) - 1 if text.endswith("\n") else len(lines)
    lines[end:end] = [f"{comment} {check}" for check in writer.fillers()]
    return "\n".join(lines)


def _refresh(path: Path, check: bool) -> bool:
    """Rewrites one test, with the line endings that it had, unless `check` is set. Gives whether it was stale."""
    with path.open(encoding="utf-8-sig", errors="surrogateescape") as stream:
        old = stream.read()
        ending = "\r\n" if stream.newlines == "\r\n" else "\n"
    new = updated(old, path)
    if new != old and not check:
        output.write(str(path), new.replace("\n", ending).encode(errors="surrogateescape"))
    return new != old


def _tests(given: Path) -> list[Path]:
    """The file itself, or those in a folder that have the note."""
    if not given.is_dir():
        return [given]
    inside = [path for path in sorted(given.rglob("*")) if path.suffix in (".ll", ".mir") and path.is_file()]
    return [path for path in inside if NOTE.encode() in path.read_bytes()]


def main() -> None:
    flags, files = COMMAND.start()
    check = flags["check"]
    if not files:
        with reporting():
            raise CompileError("name the tests, or their folder")
    failed = False
    for given in files:
        with reporting(given):
            paths = _tests(Path(given))
        for path in paths:
            with reporting(str(path)):
                was_stale = _refresh(path, check)
                if was_stale and check:
                    report(CompileError("the CHECK lines are out of date: run pyllc-update-checks on it", str(path)))
                    failed = True
    sys.exit(failed)
