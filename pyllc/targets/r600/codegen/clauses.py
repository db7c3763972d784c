"""Makes the control-flow program. Needs scheduled clauses between markers; leaves the kernel as it is printed.

The control-flow instructions come first, and name the clauses by address. The fetch clauses follow, then the ALU ones.

    ALU_CLAUSE ...              0: ALU_PUSH_BEFORE @4
    IF                    =>    1: JUMP @3 POP:1            ; If no lane is left.
    ALU_CLAUSE ...              2: ALU_POP_AFTER @5
    ENDIF                       3: CF_END
"""

from __future__ import annotations

from typing import Final

from pyllc.mir.code import Block, Instr, Operand
from pyllc.mir.function import Function
from pyllc.support.errors import CompileError
from pyllc.targets.r600.gpus import gpu_with
from pyllc.targets.r600.info import kernel_info
from pyllc.targets.r600.limits import FETCH_WORDS
from pyllc.targets.r600.memories import CONSTANT_BYTES, LOCKED_BYTES

MOST_STACK_ENTRIES: Final = 255  # A kernel declares them in eight bits.
UNKNOWN: Final = 0  # An address or a count that is filled in later.
# The positions of operands.
ADDRESS: Final = 0  # Of a jump.
KIND: Final = 0  # Of CF_ALU: `ALU`, `ALU_PUSH_BEFORE` or `ALU_POP_AFTER`.


class Clause:
    def __init__(self, starter: Instr, label: Instr) -> None:
        self.starter = starter  # The CF_ALU or CF_TEX that runs it.
        self.label = label  # Its ALU_CLAUSE or FETCH_CLAUSE.
        self.body: list[Instr] = []

    @property
    def is_alu(self) -> bool:
        return self.starter.op.name == "CF_ALU"

    @property
    def words(self) -> int:
        return len(self.body) if self.is_alu else FETCH_WORDS * len(self.body)

    def place_at(self, address: int) -> None:
        self.label.args = [address]
        count = len(self.body) - 1  # As the hardware encodes it.
        if self.is_alu:
            self.starter.args = [self.starter.args[KIND], count, address, self._lock(0), self._lock(1)]
        else:
            self.starter.args = [count, address]

    def _lock(self, number: int) -> str:
        """The range of constants that KC0 or KC1 must show; nothing if the clause does not read it."""
        prefix = f"KC{number}"
        length = LOCKED_BYTES // CONSTANT_BYTES
        for inst in self.body:
            if any([isinstance(arg, str) and arg.startswith(prefix) for arg in inst.args]):
                return f"CB0:{number * length}-{(number + 1) * length}"
        return ""


class OpenLoop:
    def __init__(self, start: Instr, body_address: int) -> None:
        self.start = start
        self.body_address = body_address
        self.exits: list[Instr] = []  # Its breaks and continues, which name its END_LOOP.


class ProgramBuilder:
    def __init__(self, fn: Function) -> None:
        self.fn = fn
        self.gpu = gpu_with(fn.machine.features)
        self.flow: list[Instr] = []  # The control-flow instructions. The address of each is its index.
        self.clauses: list[Clause] = []
        self.ifs: list[Instr] = []  # For each open one, the JUMP or ELSE that has no address yet.
        self.loops: list[OpenLoop] = []
        self.stack_entries = 0

    def _add(self, name: str, args: list[Operand]) -> Instr:
        self.flow.append(Instr(self.fn.machine.isa[name], [], args, self.fn.entry))
        return self.flow[-1]

    def take(self, inst: Instr) -> None:
        """Adds the next instruction of the scheduled code."""
        name = inst.op.name
        if name == "ALU_CLAUSE":
            self.clauses.append(Clause(self._add("CF_ALU", ["ALU"]), inst))
        elif name == "FETCH_CLAUSE":
            self.clauses.append(Clause(self._add("CF_TEX", []), inst))
        elif "at" in inst.op.tags:  # A write to global memory is a control-flow instruction.
            self.flow.append(inst)
        elif "marker" in inst.op.tags:
            self._marker(name)
            self.stack_entries = max(self.stack_entries, self.gpu.stack_entries(len(self.loops), len(self.ifs)))
        else:
            self.clauses[-1].body.append(inst)

    def _marker(self, name: str) -> None:
        if name == "IF":
            self._open_if()
        elif name == "ELSE":
            self.ifs[-1].args = [len(self.flow), 0]  # The JUMP goes to the ELSE, and leaves the pop to it.
            self.ifs[-1] = self._add("CF_ELSE", [UNKNOWN, 1])
        elif name == "ENDIF":
            self._close_if()
        elif name == "LOOP":
            start = self._add("CF_LOOP_START_DX10", [UNKNOWN])
            self.loops.append(OpenLoop(start, len(self.flow)))
        elif name == "ENDLOOP":
            self._close_loop()
        else:
            self.loops[-1].exits.append(self._add("CF_LOOP_BREAK" if name == "BREAK" else "CF_CONTINUE", [UNKNOWN]))

    def _open_if(self) -> None:
        """The clause before an IF ends in its PRED_SET, so the mask of active lanes is pushed ahead of that clause."""
        if self.gpu.needs_plain_push(len(self.loops), len(self.ifs)):
            starter = self.flow.pop()
            self._add("CF_PUSH", [len(self.flow) + 1, 0])
            self.flow.append(starter)
        else:
            self.flow[-1].args[KIND] = "ALU_PUSH_BEFORE"
        self.ifs.append(self._add("CF_JUMP", [UNKNOWN, 1]))

    def _close_if(self) -> None:
        last = self.flow[-1]
        if last.op.name == "CF_ALU" and last.word(KIND) == "ALU":
            last.args[KIND] = "ALU_POP_AFTER"
        else:
            self._add("CF_POP", [len(self.flow) + 1, 1])
        self.ifs.pop().args[ADDRESS] = len(self.flow)

    def _close_loop(self) -> None:
        loop = self.loops.pop()
        for inst in loop.exits:
            inst.args[ADDRESS] = len(self.flow)
        self._add("CF_END_LOOP", [loop.body_address])
        loop.start.args[ADDRESS] = len(self.flow)

    def finish(self) -> list[Instr]:
        """The whole program, in the order of its addresses."""
        if self.flow and self.flow[-1].op.name.startswith("STORE"):
            self.flow[-1].args.append("last")
        self._add("CF_END", [])
        if len(self.flow) % FETCH_WORDS:  # Fetches are aligned to their size.
            self._add("PAD", [])
        code = list(self.flow)
        address = len(self.flow)
        for clause in sorted(self.clauses, key=lambda each: each.is_alu):
            clause.place_at(address)
            code += [clause.label, *clause.body]
            address += clause.words
        return code


def make_program(fn: Function) -> None:
    builder = ProgramBuilder(fn)
    for inst in fn.instrs():
        builder.take(inst)
    entries = builder.stack_entries
    if entries > MOST_STACK_ENTRIES:
        raise CompileError(
            f"the kernel's control flow needs a stack of {entries}, over the limit of {MOST_STACK_ENTRIES}"
        )
    kernel_info(fn).stack_entries = entries
    code = builder.finish()
    fn.blocks = [Block(0)]
    for inst in code:
        fn.entry.insert(inst)
