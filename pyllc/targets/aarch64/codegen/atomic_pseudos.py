"""What the pseudos for atomic operations stand for. A loop has the status of its store in w17."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyllc.codegen.expansion import Expansion
from pyllc.mir.code import Block, Instr, Reg
from pyllc.targets.aarch64.registers import REGISTERS, SCRATCH, X, size_letter

PLAIN_WIDTHS: Final = {"B": "BB", "H": "HH", "W": "W", "X": "X"}  # As the names of plain loads and stores have them.


def _load(e: Expansion, i: Instr, width: str) -> None:
    base, acquires = i.args
    if acquires:
        e.emit(f"LDAR{width}r", i.defs, base)
    else:
        e.emit(f"LDR{PLAIN_WIDTHS[width]}ui", i.defs, base, 0)


def _store(e: Expansion, i: Instr, width: str) -> None:
    value, base, releases = i.args
    if releases:
        e.emit(f"STLR{width}r", [], value, base)
    else:
        e.emit(f"STR{PLAIN_WIDTHS[width]}ui", [], value, base, 0)


def _single(e: Expansion, i: Instr, width: str) -> None:
    """One of LSE's instructions."""
    e.emit(f"{i.word(-1).upper()}_{width}", i.defs, *i.args[:-1])


def _open_loop(e: Expansion, defs: list[Reg], base: Reg, acquire: str, form: str) -> Block:
    """`form` is the end of the names of the exclusive load and store, such as `RW`."""
    loop = e.bind(e.label())
    e.emit(f"LD{acquire.upper()}X{form}", defs, base)
    return loop


def _close_loop(e: Expansion, values: list[Reg], base: Reg, release: str, form: str, loop: Block) -> None:
    e.emit(f"ST{release.upper()}X{form}", [SCRATCH], *values, base)
    e.emit("CBNZW", [], SCRATCH, loop)


def _swap_loop(e: Expansion, i: Instr, width: str) -> None:
    value, base = i.regs()
    loop = _open_loop(e, [i.dest], base, i.word(2), f"R{width}")
    _close_loop(e, [value], base, i.word(3), f"R{width}", loop)


def _update_loop(e: Expansion, i: Instr, width: str) -> None:
    (old, new), (value, base) = i.defs, i.regs()
    loop = _open_loop(e, [old], base, i.word(2), f"R{width}")
    e.emit(f"{i.word(4).upper()}{size_letter(old)}rr", [new], old, value)
    _close_loop(e, [new], base, i.word(3), f"R{width}", loop)


def _compare_loop(e: Expansion, i: Instr, width: str) -> None:
    expected, value, base = i.regs()
    letter, done = size_letter(i.dest), e.label()
    loop = _open_loop(e, [i.dest], base, i.word(3), f"R{width}")
    e.emit(f"EOR{letter}rr", [SCRATCH], i.dest, expected)
    e.emit(f"CBNZ{letter}", [], SCRATCH, done)
    _close_loop(e, [value], base, i.word(4), f"R{width}", loop)
    e.bind(done)


def pair_loop(e: Expansion, i: Instr) -> None:
    low, high, stored_low, stored_high, flags = i.defs
    expected_low, expected_high, new_low, new_high, base = i.regs()
    loop = _open_loop(e, [low, high], base, i.word(5), "PX")
    e.emit("CMPXrr", [flags], low, expected_low)
    e.emit("CCMPXrr", [flags], high, expected_high, 0, "eq", flags)
    e.emit("CSELX", [stored_low], new_low, low, "eq", flags)
    e.emit("CSELX", [stored_high], new_high, high, "eq", flags)
    _close_loop(e, [stored_low, stored_high], base, i.word(6), "PX", loop)


def _members(pair: Reg) -> list[Reg]:
    return [REGISTERS.physical(X, pair.unit + n) for n in range(2)]


def swap_pair(e: Expansion, i: Instr) -> None:
    old, new, base = i.regs()
    e.emit(f"{i.word(-1).upper()}_X", _members(i.dest), *_members(old), *_members(new), base)


# By a pseudo's name, without the letter of its width.
EXPANSIONS: Final[dict[str, Callable[[Expansion, Instr, str], None]]] = {
    "LDAR": _load,
    "STLR": _store,
    "LSE": _single,
    "CAS": _single,
    "SWAPloop": _swap_loop,
    "RMWloop": _update_loop,
    "CASloop": _compare_loop,
}


def expand(e: Expansion, pseudo: Instr) -> None:
    width = pseudo.op.tags["width"]
    EXPANSIONS[pseudo.op.name.removesuffix(width)](e, pseudo, width)
