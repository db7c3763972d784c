"""What a server does for the API, and for the commands on a system without `fork`."""

from __future__ import annotations

from functools import lru_cache
from typing import Final

from pyllc.driver.arguments import options_from
from pyllc.driver.compile import compile_input
from pyllc.driver.result import Result
from pyllc.ir.llvm import Parse
from pyllc.support import output
from pyllc.support.errors import UnknownFlag
from pyllc.support.options import Options

RENAMED: Final = {"level": "O", "jobs": "j", "verify": "verify-machineinstrs"}
COMMAND_ONLY: Final = ("o", "filetype", "version", "help", "h")


def compile_with_options(data: bytes, name: str, options: Options) -> Result:
    return compile_input(data, options, Parse(), name=name)


def compile_with_keywords(data: bytes, name: str, keywords: dict[str, list[str]], filetype: str) -> tuple[Result, str]:
    """It writes the files that the flags name. The text is for the caller's standard output."""
    options = _options((*_flags(keywords), f"-filetype={filetype}"))
    result = compile_with_options(data, name, options)
    if options.html:
        output.write(options.html, result.page)
    printed = ""
    if result.unit is not None:
        from pyllc.tools.report.formats import report_text

        printed = report_text([result.unit], options.report)
        if options.report_file not in ("", "-"):
            output.write(options.report_file, printed.encode())
            printed = ""
    return result, printed


def _flags(keywords: dict[str, list[str]]) -> list[str]:
    """Unlike the command, the API takes one core unless it is told otherwise; 0 is all of them."""
    args = []
    for keyword, values in {"jobs": ["1"], **keywords}.items():
        if keyword in COMMAND_ONLY:
            raise TypeError(f"the keyword '{keyword}' is only for the command")
        if (keyword, values) != ("jobs", ["0"]):
            args += [f"-{RENAMED.get(keyword, keyword.replace('_', '-'))}={value}" for value in values]
    return args


@lru_cache
def _options(flags: tuple[str, ...]) -> Options:
    """Reading flags takes a third of the time of a small module."""
    try:
        return options_from(list(flags))
    except UnknownFlag as error:
        raise TypeError(error.message) from None
