"""llc's spellings of flags, for click: one dash or two, `=` or a space, `-flag=false`, and `@response` files."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Sequence
from typing import Any, Final

import click

from pyllc.support.diagnostics import reporting
from pyllc.support.errors import CompileError, UnknownFlag, suggestion
from pyllc.support.steering import FALSE, TRUE, Steering

DEEPEST_RESPONSE: Final = 20
ATTACHED_VALUE: Final = re.compile(r"^([Oj])(?=\d|[sz]$)")  # As in -O2 and -j4.


def _words(text: str) -> list[str]:
    """As a shell would find them, except that a backslash is plain text where paths are written with it."""
    return shlex.split(text if os.sep == "/" else text.replace("\\", "\\\\"))


def expand_responses(args: list[str], depth: int = 0) -> list[str]:
    """The arguments, with each `@file` replaced by the words in that file."""
    found = []
    for arg in args:
        if not arg.startswith("@"):
            found.append(arg)
            continue
        if depth == DEEPEST_RESPONSE:
            raise CompileError("this response file includes itself", arg[1:])
        try:
            with open(arg[1:], encoding="utf-8-sig") as stream:
                found += expand_responses(_words(stream.read()), depth + 1)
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


class SwitchWithChoices(click.Option):
    """Its value must follow an `=`. Without one, it has the first of the choices."""

    def __init__(self, name: str, text: str, choices: str) -> None:
        words = choices.split()
        super().__init__([name], type=click.Choice(words), metavar=f"[={'|'.join(words)}]", help=text)
        self.implied = words[0]


class LlcCommand(click.Command):
    """Rewrites the arguments into click's own spelling before click reads them.

    The flags of `steering` are too many to be click's. The command gets them as its argument `steering`.
    """

    def __init__(self, *args: Any, steering: Sequence[Steering] = (), **settings: Any) -> None:
        super().__init__(*args, **settings)
        self.steering = steering

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with reporting():
            self.read(ctx, args)
        return []

    def read(self, ctx: click.Context, args: list[str]) -> None:
        """Fills `ctx.params`, or raises CompileError."""
        options = [param for param in self.get_params(ctx) if isinstance(param, click.Option)]
        known = {name.lstrip("-"): (name, option) for option in options for name in option.opts}
        flags, inputs, steering = [], [], []
        rest = expand_responses(args)[::-1]
        while rest:
            arg = rest.pop()
            if arg == "--":
                inputs += rest[::-1]
                break
            if arg == "-" or not arg.startswith("-"):
                inputs.append(arg)
            elif (steered := _steered(arg, rest, self.steering)) is not None:
                steering.append(steered)
            else:
                flags += _respelled(arg, rest, known)
        if steering:
            ctx.params["steering"] = steering
        try:
            super().parse_args(ctx, [*flags, "--", *inputs])
        except click.UsageError as error:
            raise CompileError(error.format_message()) from None


def _next_value(arg: str, rest: list[str]) -> str:
    if not rest:
        raise CompileError(f"the option '{arg}' needs a value")
    return rest.pop()


def _steered(arg: str, rest: list[str], tables: Sequence[Steering]) -> str | None:
    """A flag of one of the tables, as `name=value`."""
    name, equals, given = arg.lstrip("-").partition("=")
    for table in tables:
        if name in table.valued:
            return f"{name}={given if equals else _next_value(arg, rest)}"
        if (name in table.disabling or name in table.enabling) and given not in TRUE + FALSE:
            raise CompileError(f"the option '{arg}' takes true or false")
        if name in table.names():
            return f"{name}={given}"
    return None


def _respelled(arg: str, rest: list[str], known: dict[str, tuple[str, click.Option]]) -> list[str]:
    """One flag's name and value. The value may be the next argument, which is the last of `rest`."""
    word, equals, given = ATTACHED_VALUE.sub(r"\1=", arg.lstrip("-")).partition("=")
    if word not in known:
        near = suggestion(f"-{word}", [f"-{name}" for name in known])
        raise UnknownFlag(f"the option '{arg}' is unknown, or one of llc's that is not supported{near}")
    name, option = known[word]
    if option.is_flag:
        return [name]
    if isinstance(option, SwitchWithChoices) and given in TRUE + FALSE:
        return [name, option.implied] if given in TRUE else []
    if equals:
        return [name, given]
    if option.type is click.BOOL:
        return [name, "true"]
    return [name, _next_value(arg, rest)]
