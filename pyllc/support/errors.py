"""The errors that pyllc reports to its users."""

from __future__ import annotations

from typing import Final

MOST_ERRORS: Final = 20  # That one input reports.


class CompileError(Exception):
    """The input or the options cannot be compiled. `line` and `column` count from 1; 0 is unknown.

    If several functions cannot be compiled, it is about the first, and `others` are about the rest.
    """

    def __init__(self, message: str, file: str = "", line: int = 0, column: int = 0, source: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.file = file
        self.line = line
        self.column = column
        self.source = source
        self.function = ""  # The one that was being compiled.
        self.others: list[CompileError] = []

    def __str__(self) -> str:
        return "\n".join([error.message for error in [self, *self.others]])

    def fields(self) -> tuple[str, str, int, int, str]:
        return self.message, self.file, self.line, self.column, self.source


class AssemblyError(CompileError):
    """The user's assembly is wrong, or is beyond what pyllc reads. An external assembler may yet take it."""


class UnknownFlag(CompileError):
    """To a caller of the API, that is a TypeError."""


class CompileWarning(UserWarning):
    """The input was compiled, but something in it deserves attention. `line` and `column` are as in an error."""

    def __init__(self, message: str, function: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.file = ""
        self.line = 0
        self.column = 0
        self.source = ""
        self.function = function


def together(errors: list[CompileError]) -> CompileError:
    """One error for those of several functions."""
    first = errors[0]
    first.others = errors[1:MOST_ERRORS]
    if len(errors) > MOST_ERRORS:
        first.others.append(CompileError(f"too many errors: {len(errors) - MOST_ERRORS} more are not shown"))
    return first


def unsupported(construct: str) -> CompileError:
    """The error for valid input that pyllc cannot compile. The pipeline adds the function's name."""
    return CompileError(f"{construct} is not supported")


def suggestion(word: str, choices: list[str]) -> str:
    """The end of a message about a word that is not among the choices."""
    from difflib import get_close_matches

    return "".join([f"; did you mean '{near}'?" for near in get_close_matches(word, choices, 1)])


def unknown(kind: str, word: str, choices: list[str]) -> CompileError:
    return CompileError(
        f"unknown {kind} '{word}'{suggestion(word, choices) or '.'} The choices are {', '.join(choices)}"
    )
