"""Turns a boolean into flags and a condition code. Compares joined by `and` and `or` become a chain of `ccmp`.

%c = G_AND (G_ICMP eq, %a, %b), (G_ICMP slt, %x, %y)        cmp  a, b
                                                            ccmp x, y, #0, eq    ; then `lt` holds if %c does
"""

from __future__ import annotations

from typing import Final

from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Operand, Reg
from pyllc.targets.aarch64.condition_codes import FLOAT_CODES, INTEGER_CODES, OPPOSITE, SATISFYING_FLAGS
from pyllc.targets.aarch64.registers import NZCV

LONGEST_CHAIN: Final = 4  # Of `ccmp`. Each waits for the one before it, and each use of the boolean repeats them all.


class Chain:
    """A boolean that is `rest and compare` or `rest or compare`, where the rest is a compare or another chain."""

    def __init__(self, rest: Reg, compare: Instr, is_and: bool) -> None:
        self.rest = rest
        self.compare = compare
        self.is_and = is_and


def _compare_of(condition: Reg) -> Instr | None:
    return condition.made_by(G.ICMP) or condition.made_by(G.FCMP)


def _chain_of(condition: Reg, longest: int = LONGEST_CHAIN) -> Chain | None:
    logic = condition.made_by(G.AND) or condition.made_by(G.OR)
    if logic is None or condition.uses > 1 or longest == 0:
        return None
    for rest, last in ((logic.reg(0), logic.reg(1)), (logic.reg(1), logic.reg(0))):
        compare = _compare_of(last)
        if compare is None or last.uses != 1 or compare.block is not logic.block:
            continue
        if _compare_of(rest) is not None or _chain_of(rest, longest - 1) is not None:
            return Chain(rest, compare, logic.op is G.AND)
    return None


def _code_after(compare: Instr) -> str:
    codes = INTEGER_CODES if compare.op is G.ICMP else FLOAT_CODES
    return codes[compare.word(0)]


def sets_flags(condition: Reg) -> bool:
    """Whether a boolean comes from compares, so that it need not be in a register."""
    return _compare_of(condition) is not None or _chain_of(condition) is not None


def true_code(condition: Reg) -> str:
    """The condition code that holds of `flags_of` a boolean when that is true."""
    chain = _chain_of(condition)
    compare = _compare_of(condition) if chain is None else chain.compare
    return "ne" if compare is None else _code_after(compare)


def false_code(condition: Reg) -> str:
    return OPPOSITE[true_code(condition)]


def flags_of(b: Builder, condition: Reg) -> Reg:
    """Emits the compares that decide a boolean. One that comes from no compare is compared with zero."""
    chain = _chain_of(condition)
    if chain is not None:
        return _conditional_compare(b, chain)
    compare = _compare_of(condition)
    if compare is None:
        return _emit_compare(b, "G_COMPARE", ["ne", condition, b.const(condition.ty, 0)])
    return _emit_compare(b, "G_FCOMPARE" if compare.op is G.FCMP else "G_COMPARE", list(compare.args))


def _conditional_compare(b: Builder, chain: Chain) -> Reg:
    """The last compare is made only if the rest has not decided. If it has, the flags are set to its answer."""
    compare, code = chain.compare, _code_after(chain.compare)
    if chain.is_and:
        undecided, answer = true_code(chain.rest), SATISFYING_FLAGS[OPPOSITE[code]]
    else:
        undecided, answer = false_code(chain.rest), SATISFYING_FLAGS[code]
    args: list[Operand] = [compare.args[1], compare.args[2], answer, undecided, flags_of(b, chain.rest)]
    return _emit_compare(b, "G_FCCOMPARE" if compare.op is G.FCMP else "G_CCOMPARE", args)


def _emit_compare(b: Builder, name: str, args: list[Operand]) -> Reg:
    return b.emit(b.machine.isa[name], [b.fn.new_in_class(NZCV)], args).dest
