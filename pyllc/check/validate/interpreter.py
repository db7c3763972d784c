"""Runs a function in machine IR, at any stage. Its subclasses say what an open bit holds, and judge the effects."""

from __future__ import annotations

from operator import index
from typing import Final

from pyllc.check.meaning.evaluate import Meanings, Prepared, operand_value
from pyllc.check.meaning.generic import bits_of
from pyllc.check.meaning.world import World
from pyllc.check.validate.addresses import Addresses
from pyllc.check.validate.effects import Effect, Finished, Stopped
from pyllc.check.validate.inputs import Inputs
from pyllc.check.validate.library import Routine, routines_for
from pyllc.check.validate.memory import RunMemory
from pyllc.check.validate.program import Program
from pyllc.check.validate.registers import RegisterFile
from pyllc.mir import generic as G
from pyllc.mir.code import Block, Instr, Operand, Reg
from pyllc.mir.function import Function
from pyllc.mir.numbers import Number, is_plain, join
from pyllc.mir.operands import Clobbers, Symbol
from pyllc.mir.types import ones
from pyllc.pipeline.subtarget import Subtarget

BYTES_PER_STEP: Final = 8  # A long access counts as several steps.


class Setting:
    """What all the runs of one function share. `fn` has just been translated."""

    def __init__(self, fn: Function, subtarget: Subtarget, meanings: Meanings, addresses: Addresses) -> None:
        self.backend = subtarget.backend
        self.reserved = {reg.first_unit for reg in self.backend.reserved(fn)}  # A call is taken to keep them.
        self.stack_pointer = subtarget.lowering.convention.stack_pointer
        self.meanings = meanings
        self.addresses = addresses
        self.routines = routines_for(fn)
        self.symbols = {arg.name for inst in fn.instrs() for arg in inst.args if isinstance(arg, Symbol)}


class HardwareLoop:
    def __init__(self, start: Block, end: Block, turns_left: int) -> None:
        self.start = start
        self.end = end
        self.turns_left = turns_left


class Interpreter(World):
    """One run. It ends with one of the exceptions of `effects`, or with `NoMeaning` or `Undecided`."""

    def __init__(self, program: Program, setting: Setting, inputs: Inputs, most_steps: int) -> None:
        fn = program.fn
        super().__init__(fn.machine)
        self.fn = fn
        self.program = program
        self.setting = setting
        self.addresses = setting.addresses
        self.inputs = inputs
        self.most_steps = most_steps
        self.steps = 0
        self.registers = RegisterFile(fn.machine.registers, self.anything)
        self.memory = RunMemory(program, inputs)
        self.inst = Instr(G.BR, [], [], fn.entry)  # The one that is being run.
        self._pointer_mask = ones(self.addresses.bits)
        self._target: Block | None = None
        self._loop: HardwareLoop | None = None

    # For subclasses.

    def effect(self, effect: Effect) -> None:
        raise NotImplementedError

    def result(self, number: int, reg: Reg) -> Number:
        """A result of the call or the inline assembly that has just been made."""
        raise NotImplementedError

    def fault(self, what: str) -> Exception:
        """For undefined behaviour."""
        raise NotImplementedError

    def too_long(self) -> Exception:
        raise NotImplementedError

    def entered(self, block: Block) -> None:
        pass

    # Control flow.

    def run(self) -> None:
        block: Block = self.fn.entry
        previous = block
        while True:
            self.entered(block)
            previous, block = block, self._run_block(block, previous)
            if self.steps > self.most_steps:
                raise self.too_long()

    def _run_block(self, block: Block, previous: Block) -> Block:
        """Gives the next."""
        prepared, read, write = self.program.prepared, self.registers.read, self.registers.write
        inst = self._take_phis(block, previous)
        self._target = None
        self.steps += 1
        while inst is not None:
            self.inst = inst
            self.steps += 1
            ready = prepared.get(inst) or self._prepare_or_run(inst)
            if ready is not None:
                for reg, value in ready.run(self, read):
                    write(reg, value)
            if self._target is not None:
                return self._target
            inst = inst.next
        return self._fall_through(block)

    def _prepare_or_run(self, inst: Instr) -> Prepared | None:
        """What no meaning can say is done here, each time."""
        op = inst.op
        if op.call or op.returns or op.inline:
            self._leave(inst)
        elif op is G.COPY and inst.dest.physical and inst.reg(0).physical:
            self.registers.move(inst.dest, inst.reg(0))
        else:
            self.program.prepared[inst] = Prepared(self.setting.meanings, self, inst)
        return self.program.prepared.get(inst)

    def _take_phis(self, block: Block, previous: Block) -> Instr | None:
        """Gives the first other instruction."""
        inst, arriving = block.first, []
        while inst is not None and inst.op is G.PHI:
            if previous not in inst.args:
                raise self.fault(f"comes to a phi in {block!r} that has no value for {previous!r}")
            arriving.append((inst.dest, self.registers.read(inst.reg(inst.args.index(previous) - 1))))
            inst = inst.next
        for reg, value in arriving:
            self.registers.write(reg, value)
        return inst

    def _next_in_layout(self, block: Block) -> Block:
        if block not in self.program.following:
            raise self.fault("reaches `unreachable`")
        return self.program.following[block]

    def _fall_through(self, block: Block) -> Block:
        following, loop = self._next_in_layout(block), self._loop
        if loop is None or following is not loop.end or not loop.turns_left:
            return following
        loop.turns_left -= 1
        return loop.start

    def _block_at(self, address: int) -> Block:
        if address not in self.program.blocks_at:
            raise self.fault(f"jumps to {address:#x}, where there is no block")
        return self.program.blocks_at[address]

    def jump(self, address: Number, when: Number = True) -> None:
        if when:
            self._target = self._block_at(index(address))

    def repeat(self, count: Number, end: Number) -> None:
        start = self._next_in_layout(self.inst.block)
        self._loop = HardwareLoop(start, self._block_at(end), (index(count) - 1) & self._pointer_mask)

    def trap(self) -> None:
        self._have(Effect("trap", 0, []))

    # Calls.

    def _leave(self, inst: Instr) -> None:
        """For a call, a return or inline assembly."""
        op, read = inst.op, self.registers.read
        if op.call and op.meaning:
            self._come_back(inst, self.setting.meanings.run(self, inst, read))
            return
        has_callee = bool(op.uses) and not op.inline
        callee = operand_value(self, inst.args[0], read) if has_callee else 0
        operands = [arg for arg in inst.args[has_callee:] if isinstance(arg, Reg)]
        routine = self._routine_at(callee) if op.call else None
        if routine is not None and sum(map(bits_of, operands)) >= sum(routine.parameters):
            self._come_back(inst, self._compute(routine, operands, inst.defs))
            return
        if op.returns:
            kind = "tail call" if has_callee else "return"
        else:
            kind = "call" if op.call else "inline assembly"
        self._have(Effect(kind, callee, [(repr(reg), operand_value(self, reg, read)) for reg in operands]))
        self._come_back(inst, [(reg, self.result(number, reg)) for number, reg in enumerate(inst.defs)])

    def _have(self, effect: Effect) -> None:
        effect.stored = self.memory.stored
        self.effect(effect)
        if effect.final:
            raise Finished
        self.memory.next_era()

    def _routine_at(self, callee: Number) -> Routine | None:
        symbol = self.addresses.symbols_at.get(callee) if is_plain(callee) else None
        if symbol is None:
            return None
        routine = self.setting.routines.get(symbol.name)
        if routine is None and symbol.name not in self.setting.symbols and symbol.name.startswith("__"):
            raise Stopped(f"{symbol.name} has no meaning")
        return routine

    def _compute(self, routine: Routine, operands: list[Reg], defs: list[Reg]) -> list[tuple[Reg, Number]]:
        """A value that is wider than a register takes several, the lowest part first."""
        args, waiting = [], operands[::-1]
        for bits in routine.parameters:
            if not waiting:
                raise Stopped("a library function gets its arguments on the stack")
            size = bits_of(waiting[-1])
            pieces = [self.registers.read(waiting.pop()) for _ in range(min(max(bits // size, 1), len(waiting)))]
            args.append(join(pieces, size) & ones(bits))
        value = routine.run(self, *args) & ones(routine.result)
        value = self.extended(value, routine.result, sum(map(bits_of, defs)))
        results = []
        for reg in defs:
            results.append((reg, value & ones(bits_of(reg))))
            value >>= bits_of(reg)
        return results

    def _come_back(self, inst: Instr, results: list[tuple[Reg, Number]]) -> None:
        self.registers.lose_flags()
        for arg in inst.args:
            if isinstance(arg, Clobbers):
                self.registers.clobber(arg, self.setting.reserved)
        for reg, value in results:
            self.registers.write(reg, value)

    # Memory.

    def address(self, operand: Operand) -> Number:
        return self.program.address(operand)

    def _location(self, address: Number, size: int) -> int:
        self.steps += size // BYTES_PER_STEP
        return index(address & self._pointer_mask)

    def load(self, address: Number, size: int) -> Number:
        return self.memory.load(self._location(address, size), size)

    def store(self, address: Number, size: int, value: Number) -> None:
        self.memory.store(self._location(address, size), size, value)

    def function(self, name: str, bits: int, *args: Number) -> Number:
        if not all(is_plain(arg) for arg in args):
            return self.anything(bits)
        return hash((*name.encode(), *args)) & ones(bits - 2)  # As a float, it is no NaN.
