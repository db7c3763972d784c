"""The worlds in which the prover runs meanings: each notes what its code does, as terms."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from hashlib import shake_128
from typing import Final

from pyllc.check.meaning import ieee
from pyllc.check.meaning.floats import is_nan
from pyllc.check.meaning.world import NoMeaning, World
from pyllc.check.prove import terms
from pyllc.check.prove.cases import Case
from pyllc.check.prove.refinement import Choice, Claim, Pair
from pyllc.check.prove.terms import Function, Substitution, Term, all_of, any_of, choose, plain, truth
from pyllc.ir.floats import IEEE_FORMATS
from pyllc.mir.code import Operand
from pyllc.mir.machine import Machine
from pyllc.mir.numbers import Number, join
from pyllc.mir.operands import PoolEntry, StackObject, Symbol
from pyllc.mir.types import LLT, S1, S8, ones, scalar

ARGUMENT_BITS: Final = 130  # Of an unknown function: any register, signed or not.


@dataclass
class Access:
    address: Number
    size: int
    value: Number

    def offset_of(self, address: Number, word: LLT) -> Number:
        (base, offset), (own_base, own_offset) = _stepped(address, word), _stepped(self.address, word)
        return (offset - own_offset if terms.same(base, own_base) else address - self.address) & word.mask


def _stepped(address: Number, word: LLT) -> tuple[Number, int]:
    """A base, and a constant that is added to it. The solver then need not find out which bytes are neighbours."""
    offset = 0
    while isinstance(address, Term) and address.op in ("add", "and") and not isinstance(address.args[1], Term):
        if address.op == "and" and address.args[1] != word.mask:
            break
        offset += address.args[1] if address.op == "add" else 0
        address = address.args[0]
    return address, offset


def _scrambled(name: str, bits: int, *args: int) -> int:
    return int.from_bytes(shake_128(repr((name, args)).encode()).digest(bits // 8 + 1), "little") & ones(bits)


def _ieee(name: str, bits: int, *args: int) -> int:
    """A product comes as the sizes of its factors and then its sign, so that it is the same wherever that was."""
    if name in ("mul", "fma"):
        args = (args[0] | args[2] << bits - 1, args[1], *args[3:])
    return ieee.compute(name, bits, args)


class Start:
    """What the earlier and the later code both start from: addresses and memory."""

    def __init__(self, case: Case, machine: Machine, word: LLT) -> None:
        self.case = case
        self.machine = machine
        self.word = word
        self.addresses: dict[object, Number] = {}
        self._first_load: Number | None = None
        self.pool: list[Access] = []
        self.nans: dict[object, Number] = {}  # Which NaN the later code has for each result of floats.

    def function(self, name: str, bits: int, argument_bits: int) -> Function:
        return Function(name, bits, argument_bits, partial(_scrambled, name, bits), exact=self.case.concrete)

    def address(self, operand: Operand) -> Number:
        key: object = (operand.name, vars(operand).get("block", "")) if isinstance(operand, Symbol) else operand
        if key not in self.addresses:
            self.addresses[key] = self.case.value("address", self.word) & -_alignment(operand)
            if isinstance(operand, PoolEntry):
                value = self.address(operand.value) if isinstance(operand.value, Symbol) else operand.value
                self.pool.append(Access(self.addresses[key], operand.size, value & ones(8 * operand.size)))
        return (
            self.addresses[key] + operand.offset & self.word.mask
            if isinstance(operand, Symbol)
            else self.addresses[key]
        )

    def known_address(self, address: Number) -> Number:
        """The term of the first load if this is sure to be the same, which spares the solver a proof for each byte."""
        if self._first_load is None:
            self._first_load = address
        difference = (address - self._first_load) & self.word.mask
        is_same = isinstance(difference, Term) and not difference.nonlinear and not self.case.can_hold(difference)
        return self._first_load if is_same else address

    def byte(self, address: Number, stores: list[Access]) -> Number:
        """What memory holds after some stores."""
        base, step = _stepped(address, self.word)
        found: Number = terms.apply(self.function("memory", 8, self.word.bits), base + step & self.word.mask)
        for store in self.pool + stores:
            offset = store.offset_of(address, self.word)
            found = choose(plain(offset < store.size), store.value >> 8 * (offset & 0xFF) & 0xFF, found)
        return found


def _alignment(operand: Operand) -> int:
    """As far as the case has decided it."""
    if isinstance(operand, StackObject):
        return operand.align
    target = vars(operand).get("target") if isinstance(operand, Symbol) else None
    return 1 if target is None else int(target.attributes.words.get("align") or "1")


class Run(World):
    """One stretch of code. If it `chooses`, its open bits are choices; if not, they are inputs."""

    def __init__(self, start: Start, chooses: bool) -> None:
        super().__init__(start.machine)
        self.start = start
        self.chooses = chooses
        self.choices: list[Choice] = []
        self.open_bits: list[Number] = []
        self.undefined: list[Number] = []
        self.expected: list[Number] = []
        self.loads: list[Access] = []
        self.stores: list[Access] = []
        self.jumps: Number = 0  # Whether it has jumped,
        self.target: Number = 0  # and where to.
        self.traps = False

    @property
    def misbehaves(self) -> Number:
        """Whether its behaviour is undefined, or something that it expects is not so."""
        return any_of([*self.undefined, terms.not_(all_of(self.expected))])

    def anything(self, bits: int, likely: Number | None = None) -> Number:
        if not self.chooses:
            self.open_bits.append(self.start.case.value("open", scalar(bits)))
            return self.open_bits[-1]
        term = self.start.case.variable("choice", 0, ones(bits))
        if isinstance(term, Term):
            self.choices.append(Choice(term, likely))
        return term

    def undefined_if(self, condition: Number) -> None:
        self.undefined.append(condition)

    def expect(self, condition: Number) -> None:
        self.expected.append(condition)

    def address(self, operand: Operand) -> Number:
        return self.start.address(operand)

    def load(self, address: Number, size: int) -> Number:
        start, address = self.start, address & self.start.word.mask
        for entry in start.pool:
            if terms.same(entry.address, address) and size <= entry.size:
                return entry.value & ones(8 * size)
        address = start.known_address(address)
        value = join([start.byte(address + at & start.word.mask, self.stores) for at in range(size)], 8)
        self.loads.append(Access(address, size, value))
        return value

    def store(self, address: Number, size: int, value: Number) -> None:
        self.stores.append(Access(address & self.start.word.mask, size, value & ones(8 * size)))

    def jump(self, address: Number, when: Number = True) -> None:
        first = terms.and_(truth(when), terms.not_(self.jumps))
        self.target = choose(first, address & self.start.word.mask, self.target)
        self.jumps = terms.or_(self.jumps, first)

    def repeat(self, count: Number, end: Number) -> None:
        raise NoMeaning("a hardware loop")

    def trap(self) -> None:
        self.traps = True

    def function(self, name: str, bits: int, *args: Number) -> Number:
        needed = max(
            [ARGUMENT_BITS, *[arg.width + 1 if isinstance(arg, Term) else arg.bit_length() + 1 for arg in args]]
        )
        return terms.apply(self.start.function(name, bits, needed), *map(plain, args))

    def ieee(self, name: str, bits: int, *args: Number) -> Number:
        """The solver is told only which operations commute, and how signs move."""
        form = IEEE_FORMATS[bits]
        if name == "sub":
            name, args = "add", (args[0], args[1] ^ form.sign)
        if name in ("mul", "fma"):
            args = (args[0] & form.sign - 1, args[1] & form.sign - 1, (args[0] ^ args[1]) >> bits - 1, *args[2:])
        function = Function(name, bits, ARGUMENT_BITS, partial(_ieee, name, bits), True, name in ("add", "mul", "fma"))
        result: Number = terms.apply(function, *map(plain, args))
        if terms.same(plain(is_nan(bits, result)), 0):
            return result
        return choose(plain(is_nan(bits, result)), self._some_nan(result, bits) | form.infinity | form.quiet, result)

    def _some_nan(self, result: Number, bits: int) -> Number:
        """The earlier code is likely to need the NaN that the later code has from the same operation."""
        if not self.chooses:
            nan = self.anything(bits)
            self.start.nans.setdefault(terms.key_of(result), nan)
            return nan
        guessed = Substitution({each.term.id: each.likely for each in self.choices if each.likely is not None})
        return self.anything(bits, self.start.nans.get(terms.key_of(guessed(result))))


def compared(describe: Callable[[terms.Model], list[str]], shared: Run, before: Run, after: Run) -> Claim:
    """The claim that `after` does as `before` may, besides their results. Both rely on what `shared` has computed."""
    start = before.start
    claim = Claim(describe, [terms.not_(shared.misbehaves)], before.misbehaves, choices=before.choices)
    claim.open_bits = after.open_bits
    claim.goals.append(("its output has undefined behaviour", terms.not_(any_of(after.undefined))))
    claim.goals.append(("its output gets an operand that it does not expect", all_of(after.expected)))
    claim.goals.append(("it adds or drops a trap", int(before.traps == after.traps)))
    for load in after.loads:
        inside = [_allows(start, each, load) for each in before.loads + shared.loads]
        claim.goals.append(("it reads memory that the pattern does not", any_of(inside)))
    claim.pairs.append(Pair("whether it jumps", S1, before.jumps, after.jumps))
    claim.pairs.append(Pair("where it jumps to", start.word, before.target, after.target))
    claim.pairs += _stored(start, before.stores, after.stores)
    return claim


def _allows(start: Start, earlier: Access, load: Access) -> Number:
    """Whether a load is within an earlier one; or, if the machine may, is of an aligned word that meets it."""
    word = start.word
    within = earlier.offset_of(load.address, word) <= earlier.size - load.size
    if not start.machine.reads_whole_words or load.size != word.bytes:
        return within
    meets = earlier.offset_of(load.address + load.size - 1 & word.mask, word) < earlier.size + load.size - 1
    return any_of([within, all_of([load.address & load.size - 1 == 0, meets])])


def _stored(start: Start, before: list[Access], after: list[Access]) -> list[Pair]:
    """One store must become one like it. Several must write the same bytes, in any order."""
    if len(before) == len(after) == 1 and before[0].size == after[0].size:
        address = Pair("the address of the store", start.word, before[0].address, after[0].address)
        return [address, Pair("the stored value", scalar(8 * before[0].size), before[0].value, after[0].value)]
    pairs = []
    for store in before + after:
        for at in range(store.size):
            byte = store.address + at & start.word.mask
            was, now = [
                any_of([each.offset_of(byte, start.word) < each.size for each in side]) for side in (before, after)
            ]
            pairs.append(Pair("whether a byte is stored", S1, was, now))
            pairs.append(Pair("a stored byte", S8, start.byte(byte, before), start.byte(byte, after)))
    return pairs
