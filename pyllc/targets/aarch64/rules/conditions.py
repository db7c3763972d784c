"""Turns a boolean into flags and a condition code. Compares joined by `and` and `or` become a chain of `ccmp`."""

from __future__ import annotations

from typing import Final

from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Operand, Reg
from pyllc.targets.aarch64.registers import NZCV

INTEGER_CODES: Final = {
    "eq": "eq", "ne": "ne", "ult": "lo", "ule": "ls", "ugt": "hi", "uge": "hs", "slt": "lt", "sle": "le", "sgt": "gt",
    "sge": "ge",
}  # fmt: skip
FLOAT_CODES: Final = {
    "oeq": "eq", "une": "ne", "olt": "mi", "ole": "ls", "ogt": "gt", "oge": "ge", "ult": "lt", "ule": "le", "ugt": "hi",
    "uge": "pl", "ord": "vc", "uno": "vs",
}  # fmt: skip
_CODES: Final = "eq ne hs lo mi pl vs vc hi ls ge lt gt le".split()
OPPOSITE: Final = {code: _CODES[index ^ 1] for index, code in enumerate(_CODES)}
# Flags under which a code holds.
SATISFYING: Final = {"eq": 4, "hs": 2, "mi": 8, "vs": 1, "hi": 2, "lt": 8, "le": 4}
LONGEST_CHAIN: Final = 4


def _comparison(c: Reg) -> Instr | None:
    return c.made_by(G.ICMP) or c.made_by(G.FCMP)


def _link(c: Reg, depth: int = LONGEST_CHAIN) -> tuple[Reg, Instr] | None:
    """For `rest and compare` or `rest or compare`, where the rest is a compare or another such."""
    inst = c.made_by(G.AND) or c.made_by(G.OR)
    if inst is None or c.uses > 1 or not depth:
        return None
    for rest, last in ((inst.reg(0), inst.reg(1)), (inst.reg(1), inst.reg(0))):
        compare = _comparison(last)
        if compare is not None and last.uses == 1 and compare.block is inst.block:
            if _comparison(rest) is not None or _link(rest, depth - 1) is not None:
                return rest, compare
    return None


def sets_flags(c: Reg) -> bool:
    return _comparison(c) is not None or _link(c) is not None


def _code(compare: Instr) -> str:
    return (INTEGER_CODES if compare.op is G.ICMP else FLOAT_CODES)[compare.word(0)]


def code(c: Reg) -> str:
    """The condition code that holds, after `flags`, when the boolean is true."""
    link = _link(c)
    compare = _comparison(c) if link is None else link[1]
    return "ne" if compare is None else _code(compare)


def opposite(c: Reg) -> str:
    return OPPOSITE[code(c)]


def flags(b: Builder, c: Reg) -> Reg:
    link, compare = _link(c), _comparison(c)
    name = "G_COMPARE"
    args: list[Operand] = ["ne", c, b.const(c.ty, 0)] if compare is None else list(compare.args)
    if link is not None:
        rest, compare = link
        both = c.made_by(G.AND) is not None  # The compare is made only where the rest has not decided.
        otherwise = SATISFYING.get(OPPOSITE[_code(compare)] if both else _code(compare), 0)
        name, args = (
            "G_CCOMPARE",
            [*compare.args[1:], otherwise, code(rest) if both else opposite(rest), flags(b, rest)],
        )
    if compare is not None and compare.op is G.FCMP:
        name = name.replace("G_", "G_F")
    return b.emit(b.machine.isa[name], [b.fn.new_in_class(NZCV)], args).dest
