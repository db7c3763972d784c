"""Makes the control-flow program. Needs scheduled clauses between markers; leaves the kernel as it is printed."""

from __future__ import annotations

from typing import Final

from pyllc.mir.code import Block, Instr
from pyllc.mir.function import Function
from pyllc.support.errors import CompileError
from pyllc.targets.r600.gpus import gpu_with
from pyllc.targets.r600.memory import LOCKED_BYTES
from pyllc.targets.r600.text import Operand

MOST_STACK: Final = 255


class Program:
    def __init__(self, fn: Function) -> None:
        self.fn = fn
        self.gpu = gpu_with(fn.machine.features)
        self.flow: list[Instr] = []
        self.clauses: list[tuple[Instr, list[Instr]]] = []  # The instruction that runs each, and its own.
        self.ifs: list[Instr] = []  # For each open one, the JUMP or ELSE that has no address yet.
        self.loops: list[list[Instr]] = []  # For each open one, its start, then its breaks and continues.
        self.starts: list[int] = []
        self.stack = 0

    def _add(self, name: str, args: list[Operand]) -> Instr:
        self.flow.append(Instr(self.fn.machine.isa[name], [], args, self.fn.entry))
        return self.flow[-1]

    def take(self, inst: Instr) -> None:
        name = inst.op.name
        if name == "ALU_CLAUSE":
            self.clauses.append((self._add("CF_ALU", ["ALU", 0, 0, "", ""]), [inst]))
        elif name == "FETCH_CLAUSE":
            self.clauses.append((self._add("CF_TEX", [0, 0]), [inst]))
        elif "at" in inst.op.tags:
            self.flow.append(inst)
        elif "marker" not in inst.op.tags:
            self.clauses[-1][1].append(inst)
        elif name in ("IF", "ELSE", "ENDIF"):
            self._branch(name)
        else:
            self._loop(name)
        self.stack = max(self.stack, self.gpu.stack_entries(len(self.loops), len(self.ifs)))

    def _branch(self, name: str) -> None:
        last = self.flow[-1]
        if name == "IF":
            if self.gpu.needs_plain_push(len(self.loops), len(self.ifs)):
                self.flow.pop()
                self._add("CF_PUSH", [len(self.flow) + 1, 0])
                self.flow.append(last)
            else:
                last.args[0] = "ALU_PUSH_BEFORE"
            self.ifs.append(self._add("CF_JUMP", [0, 1]))
        elif name == "ELSE":
            self.ifs[-1].args = [len(self.flow), 0]
            self.ifs[-1] = self._add("CF_ELSE", [0, 1])
        else:
            if last.args[:1] == ["ALU"]:
                last.args[0] = "ALU_POP_AFTER"
            else:
                self._add("CF_POP", [len(self.flow) + 1, 1])
            self.ifs.pop().args[0] = len(self.flow)

    def _loop(self, name: str) -> None:
        if name == "LOOP":
            self.loops.append([self._add("CF_LOOP_START_DX10", [0])])
            self.starts.append(len(self.flow))
        elif name == "ENDLOOP":
            start, *leaving = self.loops.pop()
            for inst in leaving:
                inst.args[0] = len(self.flow)
            self._add("CF_END_LOOP", [self.starts.pop()])
            start.args[0] = len(self.flow)
        else:
            self.loops[-1].append(self._add("CF_LOOP_BREAK" if name == "BREAK" else "CF_CONTINUE", [0]))

    def finish(self) -> list[Instr]:
        if self.flow and self.flow[-1].op.name.startswith("STORE"):
            self.flow[-1].args.append("last")
        self._add("CF_END", [])
        if len(self.flow) % 2:
            self._add("PAD", [])
        code, address = list(self.flow), len(self.flow)
        for user, clause in sorted(self.clauses, key=lambda each: each[0].op.name == "CF_ALU"):
            count, clause[0].args = len(clause) - 1, [address]
            if user.op.name == "CF_ALU":
                user.args[1:] = [count - 1, address, _lock(clause, 0), _lock(clause, 1)]
            else:
                user.args, count = [count - 1, address], 2 * count
            code += clause
            address += count
        return code


def _lock(clause: list[Instr], number: int) -> str:
    used = any([isinstance(arg, str) and arg.startswith(f"KC{number}") for inst in clause for arg in inst.args])
    return f"CB0:{number * LOCKED_BYTES // 16}-{(number + 1) * LOCKED_BYTES // 16}" if used else ""


def make_program(fn: Function) -> None:
    program = Program(fn)
    for inst in fn.instrs():
        program.take(inst)
    if program.stack > MOST_STACK:
        raise CompileError(
            f"the kernel's control flow needs a stack of {program.stack}, over the limit of {MOST_STACK}"
        )
    fn.facts["stack"], code = program.stack, program.finish()
    fn.blocks = [Block(0)]
    for inst in code:
        fn.entry.insert(inst)
