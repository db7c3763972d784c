"""The errors that pyllc reports to its users."""


class CompileError(Exception):
    """The input or the options cannot be compiled. `line` and `column` count from 1; 0 is unknown."""

    def __init__(self, message: str, file: str = "", line: int = 0, column: int = 0, source: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.file = file
        self.line = line
        self.column = column
        self.source = source


def unsupported(construct: str) -> CompileError:
    """The error for valid input that pyllc cannot compile. The pipeline adds the function's name."""
    return CompileError(f"{construct} is not supported")
