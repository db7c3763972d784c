"""Copies, spills, prologues and epilogues.

From the top, a frame has the saved registers (call0) or the room of the window handlers, then the objects and the
outgoing arguments. The frame pointer is a copy of sp as the prologue leaves it.
"""

from __future__ import annotations

from typing import Final

from pyllc.codegen.target import Backend, Frame
from pyllc.ir.layout import align_up
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Reg
from pyllc.mir.function import Function
from pyllc.mir.operands import Clobbers, StackObject
from pyllc.targets.xtensa.operands import fits_addmi, fits_movi, fits_offset, upper
from pyllc.targets.xtensa.registers import AR, PAIR, RA, REGISTERS, SP, WINDOWED_ORDER, WINDOWED_PAIR_ORDER, A

CALLEE_SAVED: Final = [REGISTERS[f"a{n}"] for n in range(12, 16)]
SPARE: Final = REGISTERS["a9"]
LARGEST_ONE_STEP: Final = 1024  # Up to here, the saved registers are within reach of sp.
LARGEST_ENTRY: Final = 32752
MOST_OUTGOING: Final = 512  # Above this, nothing else is within reach of sp, so `SPARE` is kept for addressing.
LOOKAHEAD: Final = 24


def emit(b: Builder, name: str, defs: list[Reg], *args: object) -> Instr:
    return b.emit(b.machine.isa[name], defs, list(args))


def add_offset(b: Builder, dest: Reg, source: Reg, offset: int, scratch: Reg) -> None:
    """The step down comes first, so that sp never passes what is still needed."""
    high = upper(offset)
    if not fits_addmi(high) or (high and offset != high and fits_movi(offset) and scratch is dest is not source):
        emit(b, "MOVI" if fits_movi(offset) else "L32R", [scratch], offset)
        emit(b, "ADD", [dest], source, scratch)
        return
    for step in sorted([step for step in (high, offset - high) if step]):
        emit(b, "ADDI" if step % 256 else "ADDMI", [dest], source, step)
        source = dest
    if source is not dest:
        emit(b, "MOV", [dest], source)


def frame_pointer(fn: Function) -> Reg | None:
    wanted = fn.source.attributes.get('"frame-pointer"')
    calls = wanted.startswith("non-leaf") and any([inst.op.call for inst in fn.instrs()])
    if wanted != "all" and not calls and not fn.frame.dynamic:
        return None
    return REGISTERS["a7" if fn.machine.has("windowed") else "a15"]


def free_frame_pointer(fn: Function) -> None:
    """Before allocation. The windowed frame pointer brings the sixth argument, which the prologue moves to a8."""
    pointer = REGISTERS["a7"]
    if frame_pointer(fn) is not pointer:
        return
    for inst in fn.entry.instrs():
        if pointer in inst.defs:  # From here on, it holds an operand of inline assembly.
            break
        if inst.op is G.COPY and inst.args[0] is pointer:
            inst.args[0], fn.facts["sixth"] = REGISTERS["a8"], 1


class XtensaBackend(Backend):
    def __init__(self, windowed: bool) -> None:
        super().__init__()
        self.windowed = windowed
        self.spare_registers = 7
        if windowed:
            self.orders[A] = WINDOWED_ORDER
            self.orders[PAIR] = WINDOWED_PAIR_ORDER

    def reserved(self, fn: Function) -> list[Reg]:
        pointer = frame_pointer(fn)
        return ([] if pointer is None else [pointer]) + [SPARE] * (fn.frame.outgoing_size > MOST_OUTGOING)

    def callee_saved(self, fn: Function) -> list[Reg]:
        return [] if self.windowed else CALLEE_SAVED

    def copy(self, b: Builder, dest: Reg, source: Reg) -> None:
        name = ["MOV_S", "WFR", "RFR", "MOV"][2 * (dest.bank is AR) + (source.bank is AR)]
        emit(b, "MOVSP" if dest is SP and self.windowed else name, [dest], source)

    def spill(self, b: Builder, reg: Reg, slot: StackObject, offset: int) -> None:
        emit(b, "S32I" if reg.bank is AR else "SSI", [], reg, slot, offset)

    def reload(self, b: Builder, reg: Reg, slot: StackObject, offset: int) -> None:
        emit(b, "L32I" if reg.bank is AR else "LSI", [reg], slot, offset)

    def can_shrink_wrap(self, fn: Function) -> bool:
        return not self.windowed and frame_pointer(fn) is None

    def finish_frame(self, fn: Function, frame: Frame) -> None:
        code = FrameCode(fn, frame, self.windowed)
        code.insert()
        frame.total = code.size


def address_units(regs: list[Reg]) -> list[int]:
    """The numbers of the address registers among these; a pair has two."""
    return [reg.unit + n for reg in regs if reg.bank is AR for n in range(reg.regclass.width)]


def _dead_register(inst: Instr) -> Reg | None:
    """One that is overwritten, from this instruction on, before it is read."""
    read: set[int] = set()
    later: Instr | None = inst
    for _ in range(LOOKAHEAD):
        if later is None or later.terminator:
            break
        read.update(address_units(later.regs()))
        lost = address_units(later.defs)
        lost += [unit for arg in later.args if isinstance(arg, Clobbers) for unit in A.order if not arg.kept[unit]]
        for unit in lost:
            if unit not in read and unit in A.order:
                return REGISTERS.physical(A, unit)
        later = later.next
    return None


class FrameCode:
    def __init__(self, fn: Function, frame: Frame, windowed: bool) -> None:
        self.fn = fn
        self.frame = frame
        self.windowed = windowed
        self.b = Builder(fn)
        self.pointer = frame_pointer(fn)
        self.accesses: list[Instr] = []
        keeps_return = frame.calls or frame.size > LARGEST_ENTRY - LARGEST_ONE_STEP or fn.fact("return_address") > 0
        self.asm_uses_return = False  # Whether inline assembly names a0, which is then no scratch register.
        for inst in fn.instrs():
            keeps_return = keeps_return or RA in inst.defs
            if inst.op.inline and (RA in inst.defs or inst.reads(RA)):
                self.asm_uses_return = True
            if len(inst.args) > 1 and isinstance(inst.args[-2], StackObject):
                self.accesses.append(inst)
        own = [] if self.pointer is None else [self.pointer]
        self.saved = [] if windowed else [RA] * keeps_return + frame.saved + own
        may_call = frame.calls or fn.has_inline_asm > 0  # After `call8`, an overflow saves a4 to a7 here too.
        self.top = (32 if may_call else 16) if windowed else 4 * len(self.saved)
        self.gap = 0  # Below the objects: a place to park a register, where one is needed to reach them.
        if any([self._is_far(inst) and self._scratch(inst) is None for inst in self.accesses]):
            self.gap = 16

    @property
    def size(self) -> int:
        return align_up(self.frame.size + self.gap + self.top, 16)

    def insert(self) -> None:
        for inst in self.accesses:
            self._resolve(inst)
        b = self.b
        b.block, b.before, b.debug_loc = self.frame.entry, self.frame.entry.first, ""
        (self._enter_window if self.windowed else self._prologue)()
        if self.pointer is not None:
            emit(b, "MOV", [self.pointer], SP)
        for inst in [] if self.windowed else self.frame.exits:
            b.at(inst)
            self._epilogue()

    def _enter_window(self) -> None:
        b, first = self.b, self.size if self.size <= LARGEST_ENTRY else 32
        emit(b, "ENTRY", [], first)
        if first < self.size:
            add_offset(b, SPARE, SP, first - self.size, SPARE)
            emit(b, "MOVSP", [SP], SPARE)
        if self.fn.fact("sixth"):
            emit(b, "MOV", [REGISTERS["a8"]], self.pointer)

    def _first_step(self) -> int:
        return self.size if self.size <= LARGEST_ONE_STEP or not self.saved else 32

    def _prologue(self) -> None:
        first = self._first_step()
        add_offset(self.b, SP, SP, -first, RA)
        for index, reg in enumerate(self.saved, 1):
            emit(self.b, "S32I", [], reg, SP, first - 4 * index)
        add_offset(self.b, SP, SP, first - self.size, RA)

    def _epilogue(self) -> None:
        first = self._first_step()
        start = self.pointer if self.pointer is not None and self.fn.frame.dynamic else SP
        add_offset(self.b, SP, start, self.size - first, RA)
        for index, reg in enumerate(self.saved, 1):
            emit(self.b, "L32I", [reg], SP, first - 4 * index)
        add_offset(self.b, SP, SP, first, RA)

    def _place(self, inst: Instr) -> tuple[Reg, int]:
        slot = inst.args[-2]
        assert isinstance(slot, StackObject)
        if slot.kind == "outgoing":
            return SP, slot.offset + inst.imm(-1)
        return self._base(), slot.offset + inst.imm(-1) + (self.size if slot.kind == "fixed" else self.gap)

    def _base(self) -> Reg:
        return self.pointer if self.pointer is not None and self.fn.frame.dynamic else SP

    def _is_far(self, inst: Instr) -> bool:
        return "access" in inst.op.tags and not fits_offset(self._place(inst)[1], int(inst.op.tags["access"]))

    def _scratch(self, inst: Instr) -> Reg | None:
        if self.fn.frame.outgoing_size > MOST_OUTGOING:
            return SPARE
        return _dead_register(inst) or (RA if RA in self.saved and not self.asm_uses_return else None)

    def _resolve(self, inst: Instr) -> None:
        b, (base, offset) = self.b, self._place(inst)
        b.at(inst)
        if "access" not in inst.op.tags:
            add_offset(b, inst.dest, base, offset, inst.dest)
            inst.erase()
            return
        if self._is_far(inst):
            size, scratch = int(inst.op.tags["access"]), self._scratch(inst)
            if scratch is None:
                scratch, parked = REGISTERS["a9" if inst.reads(REGISTERS["a8"]) else "a8"], self.fn.frame.outgoing_size
                emit(b, "S32I", [], scratch, self._base(), parked)
                b.before = inst.next
                emit(b, "L32I", [scratch], self._base(), parked)
                b.at(inst)
            low = offset % 256 if offset % size == 0 else 0
            add_offset(b, scratch, base, offset - low, scratch)
            base, offset = scratch, low
        inst.args[-2:] = [base, offset]
