"""Symbolic integers, on which guards, helpers and meanings run as they do on Python's own.

A term is a mathematical integer: it never wraps, and it knows a range that it lies in. Equal terms are one object.
The constructors fold what they can, so that a lane which is put in a vector and taken out again is the same term.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Final, Protocol, TypeAlias

Number: TypeAlias = "int | Term"
LONGEST_SHIFTS: Final = (7, 15, 31, 63, 127, 255, 1023)  # A left shift's amount is cut to the first that holds it.


class Oracle(Protocol):
    """Answers the questions that Python asks of a term. The case that is being run does."""

    def holds(self, condition: Number) -> bool: ...

    def can_hold(self, condition: Number) -> bool: ...

    def value_of(self, number: Number) -> int: ...


ORACLES: Final[list[Oracle]] = []  # The last is asked.
_TERMS: Final[dict[tuple[object, ...], Term]] = {}
_RESULTS: Final[dict[tuple[object, ...], Number]] = {}
_NO_VARIABLES: Final[frozenset[int]] = frozenset()


def _operator(build: Callable[[Number, Number], Number], swap: bool = False) -> Callable[[Term, Any], Any]:
    def method(self: Term, other: Any) -> Any:
        if not isinstance(other, Term):
            if not isinstance(other, int):
                return NotImplemented
            other = int(other)
        return build(other, self) if swap else build(self, other)

    return method


class Term:
    """`op` applied to `args`, with a `detail` that is no number, such as a variable's name.

    It lies from `low` to `high`, and has no bit set outside `possible`, which is negative if it may be.
    """

    __slots__ = ("op", "args", "detail", "low", "high", "possible", "id", "variables", "nonlinear")

    def __init__(self, op: str, args: tuple[Number, ...], detail: Any, low: int, high: int, possible: int) -> None:
        self.op = op
        self.args = args
        self.detail = detail
        self.low = low
        self.high = high
        self.possible = possible
        self.id = len(_TERMS)
        self.variables = frozenset([self.id]) if op == "variable" else _NO_VARIABLES  # Their ids.
        self.nonlinear: bool = op in ("mul", "div", "mod") and isinstance(args[1], Term)  # Or a part of it is.
        for arg in args:
            if isinstance(arg, Term):
                self.variables = self.variables | arg.variables
                self.nonlinear = self.nonlinear or arg.nonlinear

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """So that `isinstance(term, int)` holds. C code goes by the real type, and so never sees a false value."""
        return int

    @property
    def width(self) -> int:
        """The bits that hold it, with a sign if it may be negative."""
        if self.low >= 0:
            return self.high.bit_length()
        return max(self.high, ~self.low).bit_length() + 1

    def __bool__(self) -> bool:
        return ORACLES[-1].holds(self)

    def __index__(self) -> int:
        return ORACLES[-1].value_of(self)

    def __hash__(self) -> int:
        return hash(self.__index__())

    def __repr__(self) -> str:
        return str(self.detail) if self.op == "variable" else f"{self.op}#{self.id}"

    __add__ = __radd__ = _operator(lambda a, b: add(a, b))
    __mul__ = __rmul__ = _operator(lambda a, b: mul(a, b))
    __and__ = __rand__ = _operator(lambda a, b: and_(a, b))
    __or__ = __ror__ = _operator(lambda a, b: or_(a, b))
    __xor__ = __rxor__ = _operator(lambda a, b: xor(a, b))
    __sub__ = _operator(lambda a, b: sub(a, b))
    __rsub__ = _operator(lambda a, b: sub(a, b), swap=True)
    __floordiv__ = _operator(lambda a, b: div(a, _divisor(b)))
    __rfloordiv__ = _operator(lambda a, b: div(a, _divisor(b)), swap=True)
    __mod__ = _operator(lambda a, b: mod(a, _divisor(b)))
    __rmod__ = _operator(lambda a, b: mod(a, _divisor(b)), swap=True)
    __lshift__ = _operator(lambda a, b: shl(a, _left_amount(b)))
    __rlshift__ = _operator(lambda a, b: shl(a, _left_amount(b)), swap=True)
    __rshift__ = _operator(lambda a, b: shr(a, _amount(b)))
    __rrshift__ = _operator(lambda a, b: shr(a, _amount(b)), swap=True)
    __eq__ = _operator(lambda a, b: equal(a, b))
    __ne__ = _operator(lambda a, b: not_(equal(a, b)))
    __lt__ = _operator(lambda a, b: less(a, b))
    __gt__ = _operator(lambda a, b: less(b, a))
    __le__ = _operator(lambda a, b: not_(less(b, a)))
    __ge__ = _operator(lambda a, b: not_(less(a, b)))

    def __neg__(self) -> Number:
        return sub(0, self)

    def __invert__(self) -> Number:
        return xor(self, -1)

    def __abs__(self) -> Number:
        return magnitude(self)

    def __divmod__(self, other: Number) -> tuple[Number, Number]:
        return self // other, self % other

    def __pow__(self, exponent: int, modulus: int | None = None) -> Any:
        return pow(self.__index__(), exponent, modulus)

    def bit_length(self) -> Number:
        return bit_length(magnitude(self))

    def bit_count(self) -> Number:
        return bit_count(magnitude(self))

    def choose(self, if_true: Number, if_false: Number) -> Number:
        return choose(self, plain(if_true), plain(if_false))


def _divisor(number: Number) -> Number:
    if ORACLES[-1].holds(equal(number, 0)):
        raise ZeroDivisionError("division by zero")
    return number


def _amount(number: Number) -> Number:
    if bounds(number)[0] >= 0:
        return number
    if ORACLES[-1].holds(less(number, 0)):
        raise ValueError("negative shift count")
    return and_(number, _ones(bounds(number)[1].bit_length()))


def _left_amount(number: Number) -> Number:
    """The same in this case, but with a range that keeps the result's width in bounds."""
    number = _amount(number)
    if not isinstance(number, Term):
        return number
    for most in LONGEST_SHIFTS:
        if not ORACLES[-1].can_hold(less(most, number)):
            return and_(number, most)
    if ORACLES[-1].holds(less(LONGEST_SHIFTS[-1], number)):
        raise OverflowError(f"a left shift by more than {LONGEST_SHIFTS[-1]} bits")
    return and_(number, LONGEST_SHIFTS[-1])


def forget_terms() -> None:
    """Starts anew. No earlier term may be used after this."""
    _TERMS.clear()
    _RESULTS.clear()


def plain(number: Number) -> Number:
    """With a bool as an int."""
    return number if isinstance(number, Term) else int(number)


def bounds(number: Number) -> tuple[int, int]:
    return (number.low, number.high) if isinstance(number, Term) else (number, number)


def possible(number: Number) -> int:
    return number.possible if isinstance(number, Term) else number


def same(a: Number, b: Number) -> bool:
    """Whether they are one term or one value. It asks no case."""
    return a is b if isinstance(a, Term) or isinstance(b, Term) else a == b


def key_of(number: Number) -> object:
    """What stands for it in a dictionary."""
    return (number.id,) if isinstance(number, Term) else number


def _ones(count: int) -> int:
    return (1 << count) - 1


def _term(op: str, args: tuple[Number, ...], low: int, high: int, bits: int = -1, detail: Any = None) -> Number:
    if bits >= 0:
        low, high = max(low, 0), min(high, bits)
    if low >= high:
        return low
    key = (op, detail, low, high, *[key_of(arg) for arg in args])
    found = _TERMS.get(key)
    if found is None:
        bits = bits & _ones(high.bit_length()) if low >= 0 else bits
        found = _TERMS[key] = Term(op, args, detail, low, high, bits)
    return found


def _remembered(build: Callable[[Number, Number], Number]) -> Callable[[Number, Number], Number]:
    """Each case builds nearly the same terms again."""

    def remembering(a: Number, b: Number) -> Number:
        key = build, (a.id,) if type(a) is Term else a, (b.id,) if type(b) is Term else b
        found = _RESULTS.get(key)
        if found is None:
            found = _RESULTS[key] = build(a, b)
        return found

    return remembering


def _parts(number: Number, op: str) -> tuple[Number, ...]:
    """Its arguments, if it is this operation."""
    return number.args if isinstance(number, Term) and number.op == op else ()


def _with_constant(number: Number, op: str) -> tuple[Number, int] | None:
    parts = _parts(number, op)
    return (parts[0], parts[1]) if parts and not isinstance(parts[1], Term) else None


def _ordered(a: Number, b: Number) -> tuple[Number, Number]:
    """The operands of an operation that commutes: the older first, and a constant last."""
    return (b, a) if not isinstance(a, Term) or (isinstance(b, Term) and b.id < a.id) else (a, b)


def _signed_hull(a: Number, b: Number) -> tuple[int, int]:
    """The range of any bitwise operation on two numbers."""
    (a_low, a_high), (b_low, b_high) = bounds(a), bounds(b)
    size = max(a_high, b_high, ~a_low, ~b_low).bit_length()
    return -1 << size, _ones(size)


def variable(name: str, low: int, high: int) -> Number:
    return _term("variable", (), low, high, detail=name)


@dataclass(frozen=True)
class Function:
    """A function that the solver knows nothing of. It gives `bits` bits, and its arguments fit in `argument_bits`.

    `compute` is the function itself if it is `exact`, and else one that it might be.
    """

    name: str
    bits: int
    argument_bits: int
    compute: Callable[..., int] = field(compare=False)
    exact: bool = False
    commutes: bool = False  # Its first two arguments do.


def apply(function: Function, *args: Number) -> Number:
    if function.exact and not any([isinstance(arg, Term) for arg in args]):
        return function.compute(*args)
    if function.commutes:
        args = (*_ordered(args[0], args[1]), *args[2:])
    return _term("apply", args, 0, _ones(function.bits), detail=function)


@_remembered
def add(a: Number, b: Number) -> Number:
    a, b = _ordered(a, b)
    if not isinstance(a, Term):
        return int(a) + int(b)
    if same(b, 0):
        return a
    inner = _with_constant(a, "add")
    if inner is not None and not isinstance(b, Term):
        return add(inner[0], inner[1] + b)
    return _term("add", (a, b), a.low + bounds(b)[0], a.high + bounds(b)[1])


@_remembered
def sub(a: Number, b: Number) -> Number:
    if same(a, b):
        return 0
    sign = possible(b)
    if sign > 0 and sign.bit_count() == 1 and isinstance(a, Term):  # The two usual ways to extend a sign.
        flipped = _with_constant(a, "xor")
        if isinstance(b, Term) and 0 <= a.possible < sign:
            return sign_extend(or_(a, b), sign.bit_length())
        if flipped is not None and same(b, flipped[1]) and 0 <= a.possible < 2 * sign:
            return sign_extend(flipped[0], sign.bit_length())
    if not isinstance(b, Term):
        return add(a, -b)
    return _term("sub", (a, b), bounds(a)[0] - b.high, bounds(a)[1] - b.low)


def sign_extend(a: Number, bits: int) -> Number:
    """Its low bits, read as two's complement."""
    half = 1 << bits - 1
    if not isinstance(a, Term):
        return (a + half & _ones(bits)) - half
    masked = _with_constant(a, "and")
    if masked is not None and masked[1] & _ones(bits) == _ones(bits):
        return sign_extend(masked[0], bits)
    return a if -half <= a.low and a.high < half else _term("sign_extend", (a, bits), -half, half - 1)


def mul(a: Number, b: Number) -> Number:
    a, b = _ordered(a, b)
    if not isinstance(a, Term):
        return int(a) * int(b)
    if not isinstance(b, Term) and b > 0 and b.bit_count() == 1:
        return shl(a, b.bit_length() - 1)
    corners = [x * y for x in bounds(a) for y in bounds(b)]
    return _term("mul", (a, b), min(corners), max(corners))


def _nonzero(number: Number) -> Number:
    """Which makes division total. No case that asks for a quotient has a divisor of 0."""
    return choose(equal(number, 0), 1, number)


def div(a: Number, b: Number) -> Number:
    b = _nonzero(b)
    if not isinstance(b, Term):
        if not isinstance(a, Term):
            return a // b
        if b > 0 and b.bit_count() == 1:
            return shr(a, b.bit_length() - 1)
    (low, high), (least, most) = bounds(a), bounds(b)
    if least > 0:
        return _term("div", (a, b), min(low // least, low // most), max(high // least, high // most))
    return _term("div", (a, b), -max(high, -low), max(high, -low))


def mod(a: Number, b: Number) -> Number:
    b = _nonzero(b)
    if not isinstance(b, Term):
        if not isinstance(a, Term):
            return a % b
        if b > 0 and b.bit_count() == 1:
            return and_(a, b - 1)
    return _term("mod", (a, b), min(bounds(b)[0] + 1, 0), max(bounds(b)[1] - 1, 0))


@_remembered
def and_(a: Number, b: Number) -> Number:
    a, b = _ordered(a, b)
    if not isinstance(a, Term):
        return int(a) & int(b)
    if not isinstance(b, Term):
        return _masked(a, b)
    return a if a is b else _term("and", (a, b), *_signed_hull(a, b), a.possible & b.possible)


def _masked(a: Term, mask: int) -> Number:
    if not a.possible & ~mask:
        return a
    inner = _with_constant(a, "and")
    if inner is not None:
        return and_(inner[0], inner[1] & mask)
    if a.op == "or" and not all([possible(arg) & mask for arg in a.args]):
        return or_(and_(a.args[0], mask), and_(a.args[1], mask))
    if (a.op == "xor" and not possible(a.args[1]) & mask) or (a.op == "sign_extend" and not mask >> int(a.args[1])):
        return and_(a.args[0], mask)
    return _term("and", (a, mask), *_signed_hull(a, mask), a.possible & mask)


@_remembered
def or_(a: Number, b: Number) -> Number:
    a, b = _ordered(a, b)
    if not isinstance(a, Term):
        return int(a) | int(b)
    if a is b or same(b, 0):
        return a
    if not isinstance(b, Term) and not a.possible & ~b:
        return b
    left, right = _with_constant(a, "and"), _with_constant(b, "and")
    if left is not None and right is not None and left[0] is right[0]:
        return and_(left[0], left[1] | right[1])
    return _term("or", (a, b), *_bitwise_range(a, b), a.possible | possible(b))


@_remembered
def xor(a: Number, b: Number) -> Number:
    a, b = _ordered(a, b)
    if not isinstance(a, Term):
        return int(a) ^ int(b)
    if a is b:
        return 0
    if same(b, 0):
        return a
    inner = _with_constant(a, "xor")
    if inner is not None and not isinstance(b, Term):
        return xor(inner[0], inner[1] ^ b)
    return _term("xor", (a, b), *_bitwise_range(a, b), a.possible | possible(b))


def _bitwise_range(a: Term, b: Number) -> tuple[int, int]:
    low, high = _signed_hull(a, b)
    return (0 if a.low >= 0 and bounds(b)[0] >= 0 else low), high


@_remembered
def shl(a: Number, amount: Number) -> Number:
    """The amount is never negative, and its range is small."""
    low, high = bounds(a)
    if isinstance(amount, Term):
        return _term("shl", (a, amount), min(low << amount.high, low), max(high << amount.high, high))
    if not isinstance(a, Term):
        return a << amount
    inner = _with_constant(a, "shl")
    if inner is not None:
        return shl(inner[0], inner[1] + amount)
    return _term("shl", (a, amount), low << amount, high << amount, a.possible << amount) if amount else a


@_remembered
def shr(a: Number, amount: Number) -> Number:
    """The amount is never negative."""
    low, high = bounds(a)
    if isinstance(amount, Term):
        return _term("shr", (a, amount), min(low, 0), max(high, -1))
    if not isinstance(a, Term):
        return a >> amount
    if not amount:
        return a
    if low >> amount == high >> amount:
        return low >> amount
    if a.op == "or" or (a.op == "and" and not isinstance(a.args[1], Term)):
        return BUILDERS[a.op](shr(a.args[0], amount), shr(a.args[1], amount))
    if a.op in ("shl", "shr") and not isinstance(a.args[1], Term):
        right = amount + a.args[1] if a.op == "shr" else amount - a.args[1]
        return shr(a.args[0], right) if right >= 0 else shl(a.args[0], -right)
    return _term("shr", (a, amount), low >> amount, high >> amount, a.possible >> amount)


@_remembered
def equal(a: Number, b: Number) -> Number:
    if same(a, b):
        return 1
    a, b = _ordered(a, b)
    if not isinstance(a, Term) or a.high < bounds(b)[0] or a.low > bounds(b)[1]:
        return 0
    if a.possible == 1 and not isinstance(b, Term):
        return a if b else xor(a, 1)
    return _term("equal", (a, b), 0, 1)


@_remembered
def less(a: Number, b: Number) -> Number:
    if same(a, b) or bounds(a)[0] >= bounds(b)[1]:
        return 0
    return 1 if bounds(a)[1] < bounds(b)[0] else _term("less", (a, b), 0, 1)


def not_(a: Number) -> Number:
    return equal(a, 0)


def truth(a: Number) -> Number:
    """0 or 1."""
    if not isinstance(a, Term):
        return int(a != 0)
    return a if a.possible == 1 else not_(not_(a))


def all_of(conditions: Iterable[Number]) -> Number:
    found: Number = 1
    for condition in conditions:
        found = and_(found, truth(condition))
    return found


def any_of(conditions: Iterable[Number]) -> Number:
    found: Number = 0
    for condition in conditions:
        found = or_(found, truth(condition))
    return found


def choose(condition: Number, a: Number, b: Number) -> Number:
    condition = truth(condition)
    if not isinstance(condition, Term):
        return a if condition else b
    if same(a, b):
        return a
    negated = _with_constant(condition, "xor")
    if negated is not None:
        return choose(negated[0], b, a)
    first, second = _bounds_if(a, condition, True), _bounds_if(b, condition, False)
    low, high = min(first[0], second[0]), max(first[1], second[1])
    return _term("choose", (condition, a, b), low, high, possible(a) | possible(b))


def _bounds_if(number: Number, condition: Term, holds: bool) -> tuple[int, int]:
    """Its range where a condition has this outcome. That makes `choose(n < 8, n, 8)` a small number."""
    low, high = bounds(number)
    if condition.op == "less" and condition.args[0] is number:
        least, most = bounds(condition.args[1])
        return (low, min(high, most - 1)) if holds else (max(low, least), high)
    if condition.op == "less" and condition.args[1] is number:
        least, most = bounds(condition.args[0])
        return (max(low, least + 1), high) if holds else (low, min(high, most))
    if condition.op == "equal" and not holds and condition.args[0] is number and same(condition.args[1], low):
        return low + 1, high
    return low, high


def magnitude(a: Number) -> Number:
    low, high = bounds(a)
    return a if low >= 0 else and_(choose(less(a, 0), sub(0, a), a), _ones(max(high, -low).bit_length()))


def bit_length(a: Number) -> Number:
    """Of a number that is not negative."""
    return _term("bit_length", (a,), max(bounds(a)[0], 0).bit_length(), bounds(a)[1].bit_length())


def bit_count(a: Number) -> Number:
    """Of a number that is not negative."""
    return _term("bit_count", (a,), 0, a.possible.bit_count()) if isinstance(a, Term) else a.bit_count()


BUILDERS: Final[dict[str, Callable[..., Number]]] = {
    "add": add, "sub": sub, "mul": mul, "div": div, "mod": mod, "and": and_, "or": or_, "xor": xor, "shl": shl,
    "shr": shr, "sign_extend": sign_extend, "equal": equal, "less": less, "choose": choose, "bit_length": bit_length,
    "bit_count": bit_count,
}  # fmt: skip


def variables_of(numbers: Iterable[Number]) -> frozenset[int]:
    return _NO_VARIABLES.union(*[number.variables for number in numbers if isinstance(number, Term)])


def subterms(numbers: Iterable[Number]) -> Iterator[Term]:
    """Each term within these, once."""
    work, seen = list(numbers), set()
    while work:
        term = work.pop()
        if isinstance(term, Term) and term.id not in seen:
            seen.add(term.id)
            work += term.args
            yield term


class Substitution:
    """Rebuilds terms with other numbers in the place of some variables, which `values` has by their ids."""

    def __init__(self, values: dict[int, Number]) -> None:
        self.replaced = frozenset(values)
        self.done = dict(values)

    def __call__(self, number: Number) -> Number:
        if not isinstance(number, Term) or number.variables.isdisjoint(self.replaced):
            return number
        if number.id not in self.done:
            args = [self(arg) for arg in number.args]
            self.done[number.id] = apply(number.detail, *args) if number.op == "apply" else BUILDERS[number.op](*args)
        return self.done[number.id]


class Model:
    """Values for the variables, by their ids, and for some uses of functions. A variable without one is its least."""

    def __init__(self, values: dict[int, int], results: dict[tuple[Function, tuple[int, ...]], int]) -> None:
        self.values = values
        self.results = results
        self._done: dict[int, Number] = {}
        self._open: frozenset[int] = frozenset()

    def but_for(self, variables: frozenset[int]) -> Model:
        """The same, but it leaves these variables as they are."""
        other = Model(self.values, self.results)
        other._open = variables
        return other

    def __getitem__(self, number: Number) -> int:
        value = self.fill(number)
        assert not isinstance(value, Term)
        return value

    def fill(self, number: Number) -> Number:
        if not isinstance(number, Term):
            return number
        if number.op == "variable":
            return number if number.id in self._open else self.values.get(number.id, number.low)
        if number.id not in self._done:
            args = [self.fill(arg) for arg in number.args]
            is_call = number.op == "apply"
            self._done[number.id] = self._call(number.detail, args) if is_call else BUILDERS[number.op](*args)
        return self._done[number.id]

    def _call(self, function: Function, args: list[Number]) -> Number:
        known = tuple([arg for arg in args if not isinstance(arg, Term)])
        if function.exact or len(known) < len(args):
            return apply(function, *args)
        return self.results[function, known] if (function, known) in self.results else function.compute(*known)
