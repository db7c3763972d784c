"""The outside of a `.mir` file: its version, its settings, its IR module, and where each function stands."""

from __future__ import annotations

import re
from typing import Final

from pyllc.support.errors import CompileError, unknown
from pyllc.support.options import Options

VERSION: Final = 3
SETTINGS: Final = (
    "march",
    "mtriple",
    "mcpu",
    "mattr",
    "relocation-model",
    "code-model",
    "frame-pointer",
    "fp-contract",
)
DEFINITION: Final = r'^\s*(?:define|declare)\b[^@]*@("[^"]*"|[-\w.$]+)'
FUNCTION: Final = r'function\s+@("(?:\\.|[^"\\])*"|[-\w.$]+)'


def is_saved(text: str) -> bool:
    """Whether it is machine IR. llc's counts, so that `read_saved` can say what it is."""
    return re.match(r"(?:\s*+[#;][^\n]*+)*+\s*(?:pyllc-mir\b|---|name:)", text) is not None


def symbol_name(word: str) -> str:
    """A name as it is, or from a JSON string in quotes."""
    import json

    return str(json.loads(word)) if word.startswith('"') else word


class SavedFile:
    """`module` is IR with the file's line numbers. `functions` has the index in `lines` of each one's first."""

    def __init__(self) -> None:
        self.version = VERSION
        self.lines: list[str] = []
        self.settings: dict[str, str] = {}
        self.own_flags: dict[str, str] = {}  # The target's.
        self.module = ""
        self.functions: dict[str, int] = {}

    def supply(self, options: Options) -> None:
        """Lets its settings stand in for the flags that were not given. A given target replaces both of its own."""
        target_given = bool(options.march or options.mtriple)
        for name in SETTINGS:
            field = name.replace("-", "_")
            if not getattr(options, field) and not (target_given and name in ("march", "mtriple")):
                setattr(options, field, self.settings.get(name, ""))
        options.own_flags = self.own_flags | {name: given for name, given in options.own_flags.items() if given}


def read_saved(text: str) -> SavedFile:
    saved = SavedFile()
    saved.lines = text.split("\n")
    module = [""] * len(saved.lines)
    inside = ""  # `module`, `function`, or nothing.
    for number, line in enumerate(saved.lines):
        words = line.split()
        if inside == "module" and not line[:1].strip():
            module[number] = line
        elif inside == "function":
            inside = "" if words[:1] == ["}"] else inside
        elif not words or words[0][0] in "#;":
            inside = ""
        else:
            try:
                inside = _statement(saved, line.strip(), number)
            except (CompileError, ValueError) as error:
                raise CompileError(str(error), "", number + 1, 1, line) from None
    if not saved.settings:
        raise CompileError("the file is empty", "", len(module))
    if inside == "function":
        raise CompileError("the file ends before its last '}'", "", len(module))
    saved.module = "\n".join(module)
    _define_missing(saved)
    return saved


def _define_missing(saved: SavedFile) -> None:
    """A function that was written by hand need not be in the module, so it gets a stand-in there."""
    known = {name.strip('"') for name in re.findall(DEFINITION, saved.module, re.MULTILINE)}
    for name in saved.functions:
        if name not in known and re.fullmatch(r"[-A-Za-z_.$][-\w.$]*", name, re.ASCII):
            saved.module += f"\ndefine void @{name}() nounwind {{ unreachable }}"


def _statement(saved: SavedFile, line: str, number: int) -> str:
    """Reads a line of the outer level. Gives the name of the part that it opens, if any."""
    word, _, rest = line.partition(" ")
    if not saved.settings and word.startswith(("---", "name:")):
        raise CompileError(
            "this is llc's YAML machine IR, and the formats differ: pyllc reads only its own, "
            "which -stop-after=PASS writes from LLVM IR"
        )
    if not saved.settings and word != "pyllc-mir":
        raise CompileError(f"machine IR starts with 'pyllc-mir {VERSION}'")
    if word == "pyllc-mir":
        if rest.strip() not in [str(version) for version in range(1, VERSION + 1)]:
            raise CompileError(f"this pyllc reads the format up to version {VERSION}, not version {rest.strip()}")
        saved.version = int(rest)
    if match := re.match(FUNCTION, line):
        if saved.functions.setdefault(symbol_name(match[1]), number) != number:
            raise CompileError("this function is defined twice")
        return "function"
    if word == "flag":
        name, _, given = rest.strip().partition("=")
        saved.own_flags[name] = given
        return ""
    if word not in (*SETTINGS, "pyllc-mir", "next-pass", "module"):
        raise unknown("statement", word, [*SETTINGS, "flag", "next-pass", "module", "function"])
    saved.settings[word] = rest.strip()
    return word if word == "module" else ""


def file_text(options: Options, march: str, next_pass: str, module: str, functions: list[str]) -> str:
    """A whole saved file, from the text of its module and of its functions."""
    settings = {name: getattr(options, name.replace("-", "_")) for name in SETTINGS}
    settings["march"], settings["next-pass"] = march, next_pass
    lines = [f"pyllc-mir {VERSION}", *[f"{name} {given}" for name, given in settings.items() if given]]
    lines += [f"flag {name}={given}" for name, given in options.own_flags.items() if given]
    lines += ["", "module"]
    lines += [f"  {line}" for line in module.split("\n") if line and not line.startswith(";")]
    return "\n".join([*lines, "", *functions])
