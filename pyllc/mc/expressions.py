"""Numbers that are known only after layout, or after linking."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Final

from pyllc.mc.plain import Plain

HERE: Final = "."  # The name of the address of the fragment that has the expression.
GOT_ENTRY: Final = "GOT"  # The modifier for the address of a symbol's entry in the GOT, in data.


class Expr(Plain):
    pass


Term = int | Expr


class Ref(Expr):
    """A symbol's address plus a number. A `modifier`, such as `got`, asks the linker for something else about it."""

    def __init__(self, name: str, addend: int = 0, modifier: str = "") -> None:
        self.name = name
        self.addend = addend
        self.modifier = modifier

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Ref):
            return False
        return self.name == other.name and self.addend == other.addend and self.modifier == other.modifier

    def __hash__(self) -> int:
        return hash(self.name) + self.addend


class Binary(Expr):
    """`operator` is a key of `OPERATORS`."""

    def __init__(self, operator: str, left: Term, right: Term) -> None:
        self.operator = operator
        self.left = left
        self.right = right


class Deferred(Expr):
    """An operand that its target settles once it has seen all functions, such as the label of a shared literal."""


def wrapped(value: int, bits: int = 64) -> int:
    """As a signed number of this width."""
    half = 1 << (bits - 1)
    return (value + half) % (2 * half) - half


def _quotient(left: int, right: int) -> int:
    """Rounded toward zero."""
    magnitude = abs(left) // abs(right)
    return magnitude if (left < 0) == (right < 0) else -magnitude


def _shift_amount(amount: int) -> int:
    if not 0 <= amount < 64:
        raise ArithmeticError(f"a shift by {amount}")
    return amount


# As in GNU as, a compare that holds gives -1, and a shift to the right brings in zeros.
OPERATORS: Final[dict[str, Callable[[int, int], int]]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _quotient,
    "%": lambda left, right: left - right * _quotient(left, right),
    "<<": lambda left, right: left << _shift_amount(right),
    ">>": lambda left, right: left % (1 << 64) >> _shift_amount(right),
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "==": lambda left, right: -(left == right),
    "!=": lambda left, right: -(left != right),
    "<": lambda left, right: -(left < right),
    "<=": lambda left, right: -(left <= right),
    ">": lambda left, right: -(left > right),
    ">=": lambda left, right: -(left >= right),
    "&&": lambda left, right: int(left != 0 and right != 0),
    "||": lambda left, right: int(left != 0 or right != 0),
}


def combine(symbol: str, left: Term, right: Term) -> Term:
    """One operation, done now as far as it can be. Raises ArithmeticError for one that has no result."""
    if isinstance(left, int) and isinstance(right, int):
        return wrapped(OPERATORS[symbol](left, right))
    if isinstance(left, Ref) and isinstance(right, int) and symbol in ("+", "-"):
        return Ref(left.name, wrapped(OPERATORS[symbol](left.addend, right)), left.modifier)
    if isinstance(left, int) and isinstance(right, Ref) and symbol == "+":
        return combine("+", right, left)
    return Binary(symbol, left, right)


def distance(start: str, end: str) -> Term:
    """The bytes from one label to another."""
    return Binary("-", Ref(end), Ref(start))
