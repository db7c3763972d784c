"""The names that every `means` line can use. A target adds those of its own `meanings` module."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyllc.check.meaning import floats, generic
from pyllc.mir import arithmetic, numbers, types
from pyllc.mir import generic as G
from pyllc.mir.numbers import Number, join, split


def lanewise(operation: Callable[..., Number], bits: int, count: int, *vectors: Number) -> Number:
    """An operation on each of `count` lanes of `bits` bits."""
    columns = [split(vector, bits, count) for vector in vectors]
    return join([operation(*row) for row in zip(*columns, strict=True)], bits)


def public_names(module: object) -> dict[str, object]:
    return {name: value for name, value in vars(module).items() if not name.startswith("_")}


VOCABULARY: Final[dict[str, object]] = {
    **public_names(numbers),
    **public_names(floats),
    **public_names(arithmetic),
    "G": G,
    "UPDATES": generic.UPDATES,
    "compare_and_swap": generic.compare_and_swap,
    "lanewise": lanewise,
    "ones": types.ones,
}
