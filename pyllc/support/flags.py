"""llc's spellings of flags: one dash or two, `=` or a space, `-flag=false`, and `@response` files.

click writes the help. It takes longer to import than a small file takes to compile, so no other run imports it.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from typing import Any, Final

from pyllc.support.diagnostics import reporting
from pyllc.support.errors import CompileError, UnknownFlag, suggestion
from pyllc.support.steering import FALSE, TRUE, Steering

DEEPEST_RESPONSE: Final = 20
WIDEST_HELP: Final = 120
YES: Final = ("1", "true", "t", "yes", "y", "on")
NO: Final = ("", "0", "false", "f", "no", "n", "off")


def _words(text: str) -> list[str]:
    """As a shell would find them, except that a backslash is plain text where paths are written with it."""
    import shlex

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


class Flag:
    """One that takes any text. `names` has its spelling, and then the name of its setting if that is another."""

    def __init__(self, names: str, metavar: str, text: str, default: object = None) -> None:
        self.spelling, _, setting = names.partition(" ")
        self.setting = setting or self.spelling.lstrip("-").replace("-", "_")
        self.metavar = metavar
        self.text = text
        self.default = default
        self.implied = ""  # If it has such a value, any other must follow an `=`.

    def read(self, given: str, earlier: Any) -> object:
        """The setting, which was `earlier` before."""
        return given

    def invalid(self, reason: str) -> CompileError:
        return CompileError(f"Invalid value for '{self.spelling}': {reason}.")


class Switch(Flag):
    def __init__(self, names: str, text: str, default: bool = False) -> None:
        super().__init__(names, "", text, default)
        self.implied = "true"

    def read(self, given: str, earlier: Any) -> object:
        if given.lower() not in YES + NO:
            raise self.invalid(f"{given!r} is not a valid boolean")
        return given.lower() in YES


class Choice(Flag):
    def __init__(self, names: str, choices: str, text: str, default: str | None = None) -> None:
        self.choices = choices.split()
        super().__init__(names, f"[{'|'.join(self.choices)}]", text, default)

    def read(self, given: str, earlier: Any) -> object:
        if given not in self.choices:
            raise self.invalid(f"{given!r} is not one of {', '.join([repr(each) for each in self.choices])}")
        return given


class SwitchWithChoices(Choice):
    """Without a value, it has the first of the choices."""

    def __init__(self, names: str, choices: str, text: str) -> None:
        super().__init__(names, choices, text)
        self.metavar, self.implied = f"[={self.metavar[1:]}", self.choices[0]

    def read(self, given: str, earlier: Any) -> object:
        if given in FALSE:
            return earlier
        return self.implied if given in TRUE else super().read(given, earlier)


class Number(Flag):
    def __init__(
        self,
        names: str,
        metavar: str,
        text: str,
        least: int | None = None,
        most: int | None = None,
        default: int | None = None,
    ) -> None:
        super().__init__(names, metavar, text, default)
        self.least = least
        self.most = most

    def read(self, given: str, earlier: Any) -> object:
        try:
            number = int(given)
        except ValueError:
            raise self.invalid(f"{given!r} is not a valid integer") from None
        if self.least is not None and (number < self.least or (self.most is not None and number > self.most)):
            bounds = f"x>={self.least}" if self.most is None else f"{self.least}<=x<={self.most}"
            raise self.invalid(f"{number} is not in the range {bounds}")
        return number


class CommaList(Flag):
    """It may also be repeated."""

    def read(self, given: str, earlier: Any) -> object:
        return given if earlier is None else f"{earlier},{given}"


class Repeated(Flag):
    def read(self, given: str, earlier: Any) -> object:
        return (*(earlier or ()), given)


HELP: Final = Switch("-help", "Show this message and exit.")


class Command:
    """`usage` is its name and then its inputs. The flags of `steering` are too many for the help."""

    def __init__(self, usage: str, text: str, flags: list[Flag], steering: Sequence[Steering] = ()) -> None:
        self.usage = usage
        self.text = text
        self.flags = flags
        self.steering = steering

    def start(self, args: list[str] | None = None) -> tuple[dict[str, Any], list[str]]:
        """As `read`, by default for the process's own arguments. It ends the process on an error, or after help."""
        with reporting():
            settings, inputs = self._read(sys.argv[1:] if args is None else args, {"h": HELP, "help": HELP})
            if settings.pop("help", False):
                print(self._help(), flush=True)
                sys.exit(0)
        return settings, inputs

    def read(self, args: list[str]) -> tuple[dict[str, Any], list[str]]:
        """The settings and the inputs. The flags of `steering` are the setting of that name, each as `name=value`."""
        return self._read(args, {})

    def _read(self, args: list[str], further: dict[str, Flag]) -> tuple[dict[str, Any], list[str]]:
        known = {flag.spelling.lstrip("-"): flag for flag in self.flags} | further
        settings: dict[str, Any] = {flag.setting: flag.default for flag in self.flags}
        inputs = []
        rest = expand_responses(args)[::-1]
        while rest:
            arg = rest.pop()
            if arg == "--":
                inputs += rest[::-1]
                break
            if arg == "-" or not arg.startswith("-"):
                inputs.append(arg)
            elif (steered := _steered(arg, rest, self.steering)) is not None:
                settings.setdefault("steering", []).append(steered)
            else:
                flag, given = _flag_and_value(arg, rest, known)
                settings[flag.setting] = flag.read(given, settings.get(flag.setting))
        return settings, inputs

    def _help(self) -> str:
        import click

        name, _, inputs = self.usage.partition(" ")
        options: list[click.Parameter] = [
            click.Option([flag.spelling], metavar=flag.metavar, help=flag.text) for flag in [*self.flags, HELP]
        ]
        command = click.Command(
            name, params=options, help=self.text, options_metavar=f"[OPTIONS] {inputs}", add_help_option=False
        )
        return command.get_help(click.Context(command, info_name=name, max_content_width=WIDEST_HELP))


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


def _flag_and_value(arg: str, rest: list[str], known: dict[str, Flag]) -> tuple[Flag, str]:
    """The value may be the next argument, which is the last of `rest`."""
    text = arg.lstrip("-")
    if text.startswith(("O", "j")) and (text[1:2].isdigit() or text[1:] in ("s", "z")):  # As in -O2 and -j4.
        text = f"{text[0]}={text[1:]}"
    word, equals, given = text.partition("=")
    if word not in known:
        near = suggestion(f"-{word}", [f"-{name}" for name in known])
        raise UnknownFlag(f"the option '{arg}' is unknown, or one of llc's that is not supported{near}")
    flag = known[word]
    return flag, given if equals else flag.implied or _next_value(arg, rest)
