"""The outside of a `.mir` file: its version, its settings, its IR module, and where each function stands."""

from __future__ import annotations

import re
from typing import Final

from pyllc.errors import CompileError, unknown
from pyllc.options import Options

VERSION: Final = 1
SETTINGS: Final = ("march", "mtriple", "mcpu", "mattr", "relocation-model", "frame-pointer")
FUNCTION: Final = r'function\s+@("(?:\\.|[^"\\])*"|[-\w.$]+)'


def is_saved(text: str) -> bool:
    return re.match(r"(?:\s*+[#;][^\n]*+)*+\s*pyllc-mir\b", text) is not None


def symbol_name(word: str) -> str:
    """Quotes hold a JSON string."""
    import json

    return str(json.loads(word)) if word.startswith('"') else word


class SavedFile:
    """`module` is IR with the file's line numbers. `functions` has the index in `lines` of each one's first."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.settings: dict[str, str] = {}
        self.module = ""
        self.functions: dict[str, int] = {}

    def supply(self, options: Options) -> None:
        """Its settings stand in for the flags that were not given."""
        for name in SETTINGS[2:] if options.march or options.mtriple else SETTINGS:
            field = name.replace("-", "_")
            setattr(options, field, getattr(options, field) or self.settings.get(name, ""))


def read_saved(text: str) -> SavedFile:
    saved, inside = SavedFile(), ""
    saved.lines, module = text.split("\n"), []
    for number, line in enumerate(saved.lines):
        if inside == "module" and line[:1].strip():
            inside = ""
        module.append(line if inside == "module" else "")
        words = line.split()
        if inside or not words or words[0][0] in "#;":
            inside = "" if inside == "function" and words[:1] == ["}"] else inside
            continue
        try:
            inside = _statement(saved, line.strip(), number)
        except (CompileError, ValueError) as error:
            raise CompileError(str(error), "", number + 1, 1, line) from None
    if inside == "function" or not saved.settings:
        raise CompileError(
            "the file ends before its last '}'" if saved.settings else "the file is empty", "", len(module)
        )
    saved.module = "\n".join(module)
    defined = {
        name.strip('"') for name in re.findall(r'^\s*(?:define|declare)\b[^@]*@("[^"]*"|[-\w.$]+)', saved.module, re.M)
    }
    for name in saved.functions:
        if name not in defined and re.fullmatch(r"[-A-Za-z_.$][-\w.$]*", name, re.ASCII):
            saved.module += f"\ndefine void @{name}() nounwind {{ unreachable }}"
    return saved


def _statement(saved: SavedFile, line: str, number: int) -> str:
    """Gives the name of the part that the line opens, if any."""
    word, _, rest = line.partition(" ")
    if not saved.settings and word != "pyllc-mir":
        raise CompileError(f"machine IR starts with 'pyllc-mir {VERSION}'; llc's YAML format is another one")
    if word == "pyllc-mir" and rest.strip() != str(VERSION):
        raise CompileError(f"this pyllc reads version {VERSION} of the format, not version {rest.strip()}")
    if match := re.match(FUNCTION, line):
        if saved.functions.setdefault(symbol_name(match[1]), number) != number:
            raise CompileError("this function is defined twice")
        return "function"
    if word not in (*SETTINGS, "pyllc-mir", "next-pass", "module"):
        raise unknown("statement", word, [*SETTINGS, "next-pass", "module", "function"])
    saved.settings[word] = rest.strip()
    return word if word == "module" else ""


def file_text(options: Options, march: str, next_pass: str, module: str, functions: list[str]) -> str:
    settings = {name: getattr(options, name.replace("-", "_")) for name in SETTINGS} | {
        "march": march,
        "next-pass": next_pass,
    }
    lines = [f"pyllc-mir {VERSION}", *[f"{name} {given}" for name, given in settings.items() if given], "", "module"]
    lines += [f"  {line}" for line in module.split("\n") if line and not line.startswith(";")]
    return "\n".join([*lines, "", *functions])
