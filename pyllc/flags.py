"""llc's spellings of flags, for click: one dash or two, `=` or a space, `-flag=false`, and `@response` files."""

from __future__ import annotations

import re
import shlex
from pathlib import Path
from typing import Final

import click

from pyllc.diagnostics import reporting
from pyllc.errors import CompileError, suggestion

DEEPEST_RESPONSE: Final = 20


def _expanded(args: list[str], depth: int = 0) -> list[str]:
    found = []
    for arg in args:
        if not arg.startswith("@"):
            found.append(arg)
            continue
        if depth == DEEPEST_RESPONSE:
            raise CompileError("this response file includes itself", arg[1:])
        try:
            found += _expanded(shlex.split(Path(arg[1:]).read_text("utf-8-sig")), depth + 1)
        except ValueError as error:
            raise CompileError(f"a response file must be UTF-8 text with matching quotes ({error})", arg[1:]) from None
    return found


def switch(name: str, text: str, default: bool = False) -> click.Option:
    """A flag that may be given a truth value."""
    return click.Option([name], type=bool, default=default, metavar="", help=text)


def value(name: str, metavar: str, text: str, choices: str = "") -> click.Option:
    kind = click.Choice(choices.split()) if choices else None
    return click.Option(name.split(), type=kind, metavar=metavar or None, help=text)


def values(name: str, metavar: str, text: str) -> click.Option:
    """A list between commas, which may also be repeated."""
    return click.Option(
        [name], multiple=True, metavar=metavar, help=text, callback=lambda ctx, param, all: ",".join(all)
    )


class LlcCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        known = {
            name.lstrip("-"): (name, param) for param in self.get_params(ctx) for name in param.opts if name[0] == "-"
        }
        flags, inputs = [], []
        with reporting():
            rest = _expanded(args)[::-1]
            while rest:
                arg = rest.pop()
                if arg == "--":
                    inputs += rest[::-1]
                    break
                if arg == "-" or not arg.startswith("-"):
                    inputs.append(arg)
                    continue
                word, equals, given = re.sub(r"^([Oj])(?=\d|[sz]$)", r"\1=", arg.lstrip("-")).partition("=")
                if word not in known:
                    near = suggestion(f"-{word}", [f"-{name}" for name in known])
                    raise CompileError(f"the option '{arg}' is unknown, or one of llc's that is not supported{near}")
                name, param = known[word]
                if getattr(param, "is_flag", False):
                    flags.append(name)
                elif equals or param.type is click.BOOL:
                    flags += [name, given if equals else "true"]
                elif rest:
                    flags += [name, rest.pop()]
                else:
                    raise CompileError(f"the option '{arg}' needs a value")
            try:
                return super().parse_args(ctx, [*flags, "--", *inputs])
            except click.UsageError as error:
                raise CompileError(error.format_message()) from None
