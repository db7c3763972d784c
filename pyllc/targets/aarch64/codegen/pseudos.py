"""What AArch64's pseudos stand for, once layout is done. `atomic_pseudos` has those for atomic operations."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyllc.codegen.expansion import Expansion
from pyllc.mir.code import Instr, Reg
from pyllc.mir.types import ones
from pyllc.targets.aarch64.codegen import atomic_pseudos
from pyllc.targets.aarch64.immediates import halfword, is_wide, move_sequence, splat_for
from pyllc.targets.aarch64.protection import XPACLRI
from pyllc.targets.aarch64.registers import LR, REGISTERS, SCRATCH, SP, size_letter

PAGE: Final = 4096  # The least size of the stack's guard.
SHADOW_STACK: Final = REGISTERS["x18"]
DISCARDED: Final = REGISTERS["xzr"]


# Constants and addresses.


def _move(e: Expansion, dest: Reg, value: int, bits: int) -> None:
    """A value whose upper half is zero is put in the `w` register."""
    value &= ones(bits)
    letter, bits = ("X", 64) if value >> 32 else ("W", 32)
    sequence = move_sequence(value, bits)
    first = sequence.first
    if is_wide(first, bits):
        e.emit(f"MOV{letter}wide", [dest], first)
    elif is_wide(~first, bits):
        e.emit(f"MOV{letter}inverted", [dest], first)
    else:
        e.emit(f"MOV{letter}logical", [dest], first)
    for shift in sequence.shifts:
        e.emit(f"MOVK{letter}", [dest], dest, halfword(value, shift), shift)


def _constant(e: Expansion, i: Instr) -> None:
    _move(e, i.dest, i.imm(0), 8 * i.dest.regclass.size)


def _vector_constant(e: Expansion, i: Instr) -> None:
    splat = splat_for(i.imm(0), 8 * i.dest.regclass.size)
    assert splat is not None
    if splat.through_scratch:
        _move(e, SCRATCH, splat.operands[0], 64)
        e.emit(splat.opcode, i.defs, SCRATCH)
    else:
        e.emit(splat.opcode, i.defs, *splat.operands)


def _address(e: Expansion, i: Instr) -> None:
    e.emit("ADRP", [i.dest], i.args[0])
    e.emit("ADDXri", [i.dest], i.dest, i.args[0])


def _far_address(e: Expansion, i: Instr) -> None:
    e.emit("MOVZquarter0", [i.dest], i.args[0])
    for quarter in (1, 2, 3):
        e.emit(f"MOVKquarter{quarter}", [i.dest], i.dest, i.args[0])


def _load_entry(e: Expansion, i: Instr, table: str) -> None:
    """From the GOT. `table` is the modifier that says what the entry holds."""
    e.emit("ADRP", [i.dest], i.symbol(0).modified(table))
    e.emit("LDRXui", [i.dest], i.dest, i.symbol(0).modified(f"{table}_lo12"))


def _load_pooled(e: Expansion, i: Instr) -> None:
    e.emit("ADRP", [SCRATCH], i.args[0])
    e.emit(f"LDR{size_letter(i.dest)}ui", i.defs, SCRATCH, i.args[0])


def _add_thread_offset(e: Expansion, i: Instr) -> None:
    symbol, kind = i.symbol(1), i.word(2)
    e.emit("ADDXhigh", [i.dest], i.args[0], symbol.modified(f"{kind}_hi12"))
    e.emit("ADDXri", [i.dest], i.dest, symbol.modified(f"{kind}_lo12_nc"))


def _call_descriptor(e: Expansion, i: Instr) -> None:
    """A linker may rewrite these four instructions, so it needs exactly them."""
    symbol, descriptor, function = i.symbol(0), REGISTERS["x0"], REGISTERS["x1"]
    e.emit("ADRP", [descriptor], symbol.modified("tlsdesc"))
    e.emit("LDRXui", [function], descriptor, symbol.modified("tlsdesc_lo12"))
    e.emit("ADDXri", [descriptor], descriptor, symbol.modified("tlsdesc_lo12"))
    e.emit("TLSDESCCALL", [], symbol)
    e.emit("BLR", i.defs, function, *i.args[1:])


def _call_thunk(e: Expansion, i: Instr) -> None:
    symbol, record = i.symbol(0), REGISTERS["x0"]
    e.emit("ADRP", [record], symbol.modified("tlv"))
    e.emit("LDRXui", [record], record, symbol.modified("tlv_lo12"))
    e.emit("LDRXui", [SCRATCH], record, 0)
    e.emit("BLR", i.defs, SCRATCH, *i.args[1:])


# Branches.


def _branch_by_table(e: Expansion, i: Instr) -> None:
    target, (table, index) = i.dest, i.regs()
    e.emit("LDRSWrx", [target], table, index, 2)
    e.emit("ADDXrr", [target], table, target)
    e.emit("BR", [], target, i.args[2])  # The table still names the successors.


def _branch_by_short_table(e: Expansion, i: Instr, load: str, scale: int) -> None:
    target, (table, index) = i.dest, i.regs()
    e.emit("ADR", [SCRATCH], i.args[3])
    e.emit(load, [target], table, index, scale)
    e.emit("ADDXrs", [target], SCRATCH, target, "lsl", 2)
    e.emit("BR", [], target, i.args[2])


# Memory and the stack.


def _access(e: Expansion, i: Instr) -> None:
    offset, tags = i.args[-1], i.op.tags
    is_scaled = not isinstance(offset, int) or (offset >= 0 and offset % int(tags["access"]) == 0)
    e.become(tags["scaled" if is_scaled else "unscaled"])


def _structure(e: Expansion, i: Instr) -> None:
    """Its operands are the registers that it reads, its base, its mnemonic, its arrangement and perhaps a lane."""
    *vectors, base = i.regs()
    after = len(vectors) + 1
    count = (vectors or i.defs)[0].regclass.width
    e.emit(f"{i.word(after).upper()}_{count}_{i.word(after + 1)}", i.defs, *vectors, *i.args[after + 2 :], base)


def _push(e: Expansion, i: Instr) -> None:
    regs = i.regs()
    stem = "STP" if len(regs) == 2 else "STR"
    e.emit(f"{stem}{size_letter(regs[0])}pre", [SP], *regs, SP, -i.imm(-1))


def _pop(e: Expansion, i: Instr) -> None:
    stem = "LDP" if len(i.defs) == 2 else "LDR"
    e.emit(f"{stem}{size_letter(i.dest)}post", [*i.defs, SP], SP, i.imm(-1))


def _probe(e: Expansion, i: Instr) -> None:
    """x17 counts the bytes that are left."""
    loop, rest = e.label(), e.label()
    e.emit("SUBXsp", [SCRATCH], SP, i.args[0], 0)
    e.bind(loop)
    e.emit("SUBXri", [SCRATCH], SCRATCH, PAGE)
    e.emit("TBNZX", [], SCRATCH, 63, rest)
    e.emit("SUBXri", [SP], SP, PAGE)
    e.emit("LDRXui", [DISCARDED], SP, 0)
    e.emit("B", [], loop)
    e.bind(rest)
    e.emit("ADDXri", [SCRATCH], SCRATCH, PAGE)
    e.emit("SUBXsp", [SP], SP, SCRATCH, 0)
    e.emit("LDRXui", [DISCARDED], SP, 0)


# The system.


def _barrier(e: Expansion, i: Instr) -> None:
    option = i.word(1)
    e.emit(i.word(0).upper(), [], int(option[1:]) if option.startswith("#") else option)


def _system_register(e: Expansion, i: Instr) -> None:
    """One whose name pyllc does not know stays, and is left to an external assembler."""
    real = f"{i.op.name}r"
    names = e.fn.machine.isa[real].uses[0].kind
    e.become(real if names is not None and names.accepts(i.word(0)) else i.op.name)


def _strip_signature(e: Expansion, i: Instr) -> None:
    e.emit("MOVXr", [SCRATCH], LR)
    e.emit("MOVXr", [LR], i.args[0])
    e.emit("HINT", [], XPACLRI)
    e.emit("MOVXr", [i.dest], LR)
    e.emit("MOVXr", [LR], SCRATCH)


Expander = Callable[[Expansion, Instr], object]
TUPLES: Final = [letter * count for letter in "dq" for count in range(1, 5)]
EXPANSIONS: Final[dict[str, Expander]] = {
    **dict.fromkeys(("MOVWi", "MOVXi", "MOVWshort", "MOVXshort"), _constant),
    **dict.fromkeys(("MOVID", "MOVIQ", "SPLATD", "SPLATQ"), _vector_constant),
    **dict.fromkeys(("POOLD", "POOLQ"), _load_pooled),
    **dict.fromkeys(("MOVaddr", "TABLEaddr"), _address),
    "MOVfar": _far_address,
    "LOADgot": lambda e, i: _load_entry(e, i, "got"),
    "TLSgot": lambda e, i: _load_entry(e, i, "gottprel"),
    "TLSadd": _add_thread_offset,
    "TLSDESC": _call_descriptor,
    "TLVCALL": _call_thunk,
    "BRtable": _branch_by_table,
    "BRtable1": lambda e, i: _branch_by_short_table(e, i, "LDRBBrx", 0),
    "BRtable2": lambda e, i: _branch_by_short_table(e, i, "LDRHHrx", 1),
    **{f"{stem}_{name}": _structure for stem in ("LD", "ST", "LDlane", "STlane") for name in TUPLES},
    **dict.fromkeys(("PUSHX", "PUSHD", "PUSHPX", "PUSHPD"), _push),
    **dict.fromkeys(("POPX", "POPD", "POPPX", "POPPD"), _pop),
    "SHADOWsave": lambda e, i: e.emit("STRXpost", [SHADOW_STACK], i.args[0], SHADOW_STACK, 8),
    "SHADOWload": lambda e, i: e.emit("LDRXpre", [i.dest, SHADOW_STACK], SHADOW_STACK, -8),
    "PROBE": _probe,
    "PRFM": lambda e, i: e.emit("PRFMui", [], *i.args, 0),
    "BARRIER": _barrier,
    **dict.fromkeys(("MRS", "MSR"), _system_register),
    "STRIPPAC": _strip_signature,
    **dict.fromkeys(("NOCODE", "PINS", "PIND", "PINQ"), lambda e, i: None),
    "CASPloop": atomic_pseudos.pair_loop,
    "CASPpair": atomic_pseudos.swap_pair,
    "LDPwhole": lambda e, i: e.emit("LDPXi", i.defs, *i.args, 0),
    "STPwhole": lambda e, i: e.emit("STPXi", [], *i.args, 0),
}


def expand(e: Expansion, pseudo: Instr) -> None:
    op = pseudo.op
    if "access" in op.tags:
        _access(e, pseudo)
    elif "width" in op.tags:
        atomic_pseudos.expand(e, pseudo)
    else:
        EXPANSIONS[op.name](e, pseudo)
