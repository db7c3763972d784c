"""Prologues, epilogues and the addresses of stack objects.

From the top, a frame has the saved registers (call0) or the room of the window handlers, then the objects and the
outgoing arguments.
"""

from __future__ import annotations

from typing import Final

from pyllc.codegen.target import Frame
from pyllc.ir.layout import align_up
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Note, Operand, Reg
from pyllc.mir.flags import FRAME
from pyllc.mir.function import Function
from pyllc.mir.operands import Clobbers, StackObject
from pyllc.targets.xtensa.codegen.frame_pointer import frame_pointer
from pyllc.targets.xtensa.immediates import addmi_part, fits_addmi, fits_movi, fits_offset
from pyllc.targets.xtensa.machine import info
from pyllc.targets.xtensa.registers import RA, REGISTERS, SP, A, address_units

SPARE: Final = REGISTERS["a9"]
LARGEST_ONE_STEP: Final = 1024  # Up to here, the saved registers are within reach of sp.
LARGEST_ENTRY: Final = 32752  # The frame that `entry` can make.
FIRST_STEP: Final = 32  # Of a frame that takes two. It has room for all that can be saved.
MOST_OUTGOING: Final = 512  # Above this, nothing else is within reach of sp, so `SPARE` is kept for addressing.
WINDOW_AREA: Final = 16  # Where a window overflow saves four registers.
PARKING_SIZE: Final = 16  # One register, and the stack's alignment.
LOOKAHEAD: Final = 24  # Instructions to search for a dead register; the bound keeps the pass linear.


def emit(b: Builder, name: str, defs: list[Reg], *args: Operand) -> Instr:
    return b.emit(b.machine.isa[name], defs, list(args))


def add_offset(b: Builder, dest: Reg, source: Reg, offset: int, scratch: Reg) -> None:
    """`dest = source + offset`. Of two steps the one down comes first, so that sp never passes what is still needed."""
    high = addmi_part(offset)
    steps = sorted([step for step in (high, offset - high) if step])
    # As many instructions, and `add` has a two-byte form.
    movi_is_shorter = len(steps) == 2 and fits_movi(offset) and scratch is dest and dest is not source
    if movi_is_shorter or not fits_addmi(high):
        emit(b, "MOVI" if fits_movi(offset) else "L32R", [scratch], offset)
        emit(b, "ADD", [dest], source, scratch)
        return
    for step in steps:
        emit(b, "ADDI" if step % 256 else "ADDMI", [dest], source, step)
        source = dest
    if source is not dest:
        emit(b, "MOV", [dest], source)


def _dead_register(inst: Instr) -> Reg | None:
    """A register that is overwritten, from this instruction on, before it is read."""
    read: set[int] = set()
    later: Instr | None = inst
    for _ in range(LOOKAHEAD):
        if later is None or later.terminator:
            break
        read.update(address_units(later.regs()))
        overwritten = address_units(later.defs)
        for arg in later.args:
            if isinstance(arg, Clobbers):
                overwritten += [unit for unit in A.order if not arg.kept[unit]]
        for unit in overwritten:
            if unit not in read and unit in A.order:
                return REGISTERS.physical(A, unit)
        later = later.next
    return None


class FrameCode:
    """An instruction that names a stack object ends with it and an offset, which become a register and an offset."""

    def __init__(self, fn: Function, frame: Frame, windowed: bool) -> None:
        self.fn = fn
        self.frame = frame
        self.windowed = windowed
        self.b = Builder(fn)
        self.pointer = frame_pointer(fn)
        self.base = self.pointer if self.pointer is not None and fn.frame.dynamic else SP  # Of the objects.
        self.accesses: list[Instr] = []
        self.writes_a0 = False
        self.asm_names_a0 = False  # It is then no scratch register.
        self._scan()
        self.saved = [] if windowed else self._saved_registers()
        self.top = 4 * len(self.saved)  # The bytes above the objects.
        if windowed:  # After `call8`, an overflow saves a4 to a7 here too.
            self.top = 2 * WINDOW_AREA if frame.calls or fn.has_inline_asm else WINDOW_AREA
        self.parking = 0  # The bytes below the objects, for a register that must make way to reach them.
        if any([self._is_far(inst) and self._scratch(inst) is None for inst in self.accesses]):
            self.parking = PARKING_SIZE

    def _scan(self) -> None:
        for inst in self.fn.instrs():
            if RA in inst.defs:
                self.writes_a0 = True
            if inst.op.inline and (RA in inst.defs or inst.reads(RA)):
                self.asm_names_a0 = True
            if len(inst.args) > 1 and isinstance(inst.args[-2], StackObject):
                self.accesses.append(inst)

    def _saved_registers(self) -> list[Reg]:
        frame, saved = self.frame, []
        steps_with_a0 = frame.size > LARGEST_ENTRY - LARGEST_ONE_STEP  # Beyond `addmi`, a step needs a register.
        if frame.calls or self.writes_a0 or steps_with_a0 or info(self.fn).reads_return_address:
            saved.append(RA)
        saved += frame.saved
        if self.pointer is not None:
            saved.append(self.pointer)
        return saved

    @property
    def size(self) -> int:
        return align_up(self.frame.size + self.parking + self.top, 16)

    def bytes_below(self) -> int:
        """Where a window overflow saves registers; or else how far `add_offset` takes sp too low, for one step."""
        if self.windowed:
            return WINDOW_AREA
        last = self.size - self._first_step() or self.size
        down, up = addmi_part(-last), addmi_part(last)
        in_prologue = -down - last if fits_addmi(down) else 0
        in_epilogue = up - last if fits_addmi(up) else 0
        return max(in_prologue, in_epilogue, 0)

    def insert(self) -> None:
        for inst in self.accesses:
            self._resolve(inst)
        b = self.b
        b.at_start(self.frame.entry)
        b.debug_loc, b.flags = None, FRAME
        if self.windowed:
            self._enter_window()
        else:
            self._prologue()
        if self.pointer is not None:
            emit(b, "MOV", [self.pointer], SP)
        if not self.windowed:
            for inst in self.frame.exits:
                b.at(inst)
                self._epilogue()

    def _enter_window(self) -> None:
        b = self.b
        first = self.size if self.size <= LARGEST_ENTRY else FIRST_STEP
        emit(b, "ENTRY", [], first)
        if first < self.size:
            add_offset(b, SPARE, SP, first - self.size, SPARE)
            emit(b, "MOVSP", [SP], SPARE)
        if info(self.fn).moves_sixth_argument:
            move = emit(b, "MOV", [REGISTERS["a8"]], REGISTERS["a7"])
            if self.fn.debug.has_values:
                move.notes = [Note(move.dest, move.reg(0), A.size)]

    def _first_step(self) -> int:
        """How far sp goes down before the registers are saved."""
        return self.size if self.size <= LARGEST_ONE_STEP or not self.saved else FIRST_STEP

    def _prologue(self) -> None:
        first = self._first_step()
        add_offset(self.b, SP, SP, -first, RA)
        for index, reg in enumerate(self.saved, 1):
            emit(self.b, "S32I", [], reg, SP, first - 4 * index)
        add_offset(self.b, SP, SP, first - self.size, RA)

    def _epilogue(self) -> None:
        first = self._first_step()
        add_offset(self.b, SP, self.base, self.size - first, RA)
        for index, reg in enumerate(self.saved, 1):
            emit(self.b, "L32I", [reg], SP, first - 4 * index)
        add_offset(self.b, SP, SP, first, RA)

    def _address(self, inst: Instr) -> tuple[Reg, int]:
        slot = inst.args[-2]
        assert isinstance(slot, StackObject)
        offset = slot.offset + inst.imm(-1)
        if slot.kind == "outgoing":
            return SP, offset
        return self.base, offset + (self.size if slot.kind == "fixed" else self.parking)

    def _is_far(self, inst: Instr) -> bool:
        return "access" in inst.op.tags and not fits_offset(self._address(inst)[1], int(inst.op.tags["access"]))

    def _scratch(self, inst: Instr) -> Reg | None:
        """A register that is free to hold the address of a far access."""
        if self.fn.frame.outgoing_size > MOST_OUTGOING:
            return SPARE
        dead = _dead_register(inst)
        if dead is None and RA in self.saved and not self.asm_names_a0:
            return RA
        return dead

    def _borrow_register(self, inst: Instr) -> Reg:
        """Parks a register before an instruction, and gets it back afterwards."""
        b, parked_at = self.b, self.fn.frame.outgoing_size
        borrowed = REGISTERS["a9" if inst.reads(REGISTERS["a8"]) else "a8"]
        emit(b, "S32I", [], borrowed, self.base, parked_at)
        b.before = inst.next
        emit(b, "L32I", [borrowed], self.base, parked_at)
        b.at(inst)
        return borrowed

    def _resolve(self, inst: Instr) -> None:
        b = self.b
        base, offset = self._address(inst)
        b.at(inst)
        if "access" not in inst.op.tags:
            add_offset(b, inst.dest, base, offset, inst.dest)
            inst.erase()
            return
        if self._is_far(inst):
            scratch = self._scratch(inst) or self._borrow_register(inst)
            low = offset % 256 if offset % int(inst.op.tags["access"]) == 0 else 0
            add_offset(b, scratch, base, offset - low, scratch)
            base, offset = scratch, low
        inst.args[-2:] = [base, offset]
