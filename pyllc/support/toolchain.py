"""What `pyllc-cc` needs of a target. Each has a subclass, as `TOOLCHAIN` in its `toolchain` module."""

from __future__ import annotations

from pyllc.support.triple import Triple


def last_value(args: list[str], prefix: str) -> str:
    """Of the last flag such as `-mcpu=x`; empty if there is none."""
    values = [arg.removeprefix(prefix) for arg in args if arg.startswith(prefix)]
    return values[-1] if values else ""


def if_needed(flags: list[str]) -> list[str]:
    """Flags for clang, with no warning if it has no use for them."""
    return ["--start-no-unused-arguments", *flags, "--end-no-unused-arguments"]


class Toolchain:
    """`args` are the user's. By default, clang knows best. A `language` is one of its `-x`."""

    def __init__(self, triple: Triple, args: list[str]) -> None:
        self.triple = triple
        self.args = args

    def defaults(self) -> list[str]:
        """Flags for clang that go ahead of the user's, who can so overrule them."""
        return []

    def steered_args(self) -> list[str]:
        """The user's, as clang is to get them."""
        return self.args

    def front_end_flags(self, language: str) -> list[str]:
        """More for `clang -cc1`, when it makes IR for pyllc."""
        return []

    def pyllc_flags(self, language: str) -> list[str]:
        """Those that clang's own do not imply."""
        return []

    def assembler(self, planned: list[str], source: str, destination: str) -> list[str]:
        """The command for a file of assembly, in the place of the one that clang has `planned`."""
        return planned

    def linker(self, planned: list[str], for_cxx: bool) -> list[str]:
        return planned
