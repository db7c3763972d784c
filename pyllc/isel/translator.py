"""The IRTranslator. Needs a function's IR text; leaves generic machine IR in SSA form, with calls lowered."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyllc.errors import CompileError, unsupported
from pyllc.ir import module as ir
from pyllc.ir import types
from pyllc.ir.body import read_body
from pyllc.isel.calls import Calls, load_value, store_value
from pyllc.isel.demands import check_callee, check_function
from pyllc.isel.inline_asm import translate_asm
from pyllc.isel.intrinsics import Intrinsics, is_ignored
from pyllc.isel.protector import Protector, wants_protector
from pyllc.isel.switches import Switch
from pyllc.isel.target import Lowering
from pyllc.isel.values import Values
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Block, Instr, Memory, Reg, Symbol
from pyllc.mir.function import Function

ORDERINGS: Final = ("unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst")
LIBRARY_ARGUMENT_ROOM: Final = 64  # Stack that calls made by the legalizer may need, below dynamic allocations.


def translate(fn: Function, target: Lowering) -> None:
    Translator(fn, target).run(target.prepare(fn, read_body(fn.module, fn.source)))


def _reachable(body: list[ir.BasicBlock]) -> list[ir.BasicBlock]:
    """In reverse post-order, so that each value but a phi's operand is translated before its uses."""
    unseen = {block.name: block for block in body[1:]}
    order, stack = [], [(body[0], list(body[0].instructions[-1].labels))]
    while stack:
        block, labels = stack[-1]
        if not labels:
            order.append(block)
            stack.pop()
        elif (succ := unseen.pop(labels.pop(), None)) is not None:
            stack.append((succ, list(succ.instructions[-1].labels)))
    return order[::-1]


class Translator:
    def __init__(self, fn: Function, target: Lowering) -> None:
        fn.new_block()
        self.fn = fn
        self.target = target
        self.b = Builder(fn)
        self.values = Values(self.b, target)
        self.calls = Calls(self.b, target)
        self.intrinsics = Intrinsics(self.values, self.calls)
        self.blocks: dict[str, Block] = {}
        self.dead_ends: set[str] = set()
        self.origins: dict[Block, str] = {}  # The IR block that each block is a part of.
        self.phis: list[tuple[ir.Instruction, list[Instr]]] = []
        self.rest: list[ir.Instruction] = []  # Of the current block, last first.
        self.in_entry = True
        self.protector: Protector | None = None

    def run(self, body: list[ir.BasicBlock]) -> None:
        fn, b = self.fn, self.b
        check_function(fn.source, self.target)
        for source in body:
            block = self.blocks[source.name] = fn.entry if source is body[0] else fn.new_block()
            block.cold = source.instructions[-1].opcode in ("unreachable", "resume")
            if (fn.name, source.name) in fn.module.addressed_blocks:
                block.address = source.name
            if source.instructions[0].opcode == "unreachable":
                self.dead_ends.add(source.name)
        arguments = self.calls.enter("@llvm.va_start" in fn.source.body)
        self.values.locals.update(zip(fn.source.parameters, arguments, strict=True))
        if wants_protector(fn, body):
            self.protector = Protector(self.calls, self.target)
        parts: dict[Block, list[Block]] = {}
        for source in _reachable(body):
            known = len(fn.blocks)
            b.at_end(self.blocks[source.name])
            self._translate_block(source)
            parts[self.blocks[source.name]] = fn.blocks[known:]
            for block in [self.blocks[source.name], *fn.blocks[known:]]:
                self.origins[block] = source.name
        fn.blocks = [part for block in self.blocks.values() for part in [block, *parts.get(block, [])]]
        fn.update_edges()
        self._finish_phis()
        if fn.fact("dynamic"):
            fn.facts["outgoing"] = max(fn.fact("outgoing"), LIBRARY_ARGUMENT_ROOM)
        self.intrinsics.finish()

    def _translate_block(self, source: ir.BasicBlock) -> None:
        rest = self.rest = source.instructions[::-1]
        while rest:
            i = rest.pop()
            self.b.place = i.attached("dbg")
            if i.attached("pcsections"):
                raise unsupported("the metadata !pcsections")
            handler = HANDLERS.get(i.opcode)
            results = self.values.compute(i) if handler is None else handler(self, i)
            if i.name and results is not None:
                self.values.locals[i.name] = results
        self.in_entry = False

    def _finish_phis(self) -> None:
        b = self.b
        b.place = ""
        for source, phis in self.phis:
            if not phis or not phis[0].live:
                continue
            incoming = dict(zip(source.labels, source.operands, strict=True))
            for pred in phis[0].block.preds:
                b.block, b.before = pred, before_exit(pred)
                self.values.forget_addresses()
                for phi, value in zip(phis, self.values.all(incoming[self.origins[pred]]), strict=True):
                    phi.add_arg(value)
                    phi.add_arg(pred)

    def phi(self, i: ir.Instruction) -> list[Reg] | None:
        phis = [self.b.phi(ty, []) for ty in self.values.leaf_types(i.type)]
        self.phis.append((i, phis))
        return [phi.dest for phi in phis]

    # Memory.

    def _memory(self, i: ir.Instruction, address: Reg, ty: types.Type) -> Memory:
        size = 0 if ty.aggregate else (self.values.low(ty).bits + 7) // 8
        mem = Memory(size, i.align, max(address.ty.space, 0))
        if i.words:
            orderings = [word for word in i.words if word in ORDERINGS]
            mem.volatile, mem.ordering = "volatile" in i.words, orderings[0] if orderings else ""
            if len(orderings) > 1 and orderings[1] in ("acquire", "seq_cst") and mem.ordering != "seq_cst":
                releases = mem.ordering in ("release", "acq_rel") and orderings[1] == "acquire"
                mem.ordering = "acq_rel" if releases else orderings[1]
        return mem

    def load(self, i: ir.Instruction) -> list[Reg] | None:
        address = self.values.one(i.operands[0])
        mem = self._memory(i, address, i.type)
        if i.type.aggregate:
            return load_value(self.b, i.type, address, mem)
        return [self.b.make(G.ATOMIC_LOAD if mem.ordering else G.LOAD, self.values.low(i.type), [address], mem)]

    def store(self, i: ir.Instruction) -> list[Reg] | None:
        ty, values, address = i.operands[0].type, self.values.all(i.operands[0]), self.values.one(i.operands[1])
        mem = self._memory(i, address, ty)
        if ty.aggregate:
            store_value(self.b, ty, values, address, mem)
        else:
            self.b.emit(G.ATOMIC_STORE if mem.ordering else G.STORE, [], [values[0], address], mem)
        return None

    def read_modify_write(self, i: ir.Instruction) -> list[Reg] | None:
        address, value = self.values.one(i.operands[0]), self.values.one(i.operands[1])
        operation = next(word for word in i.words if word != "volatile")
        if i.type.element is types.BFLOAT or (i.type.kind == types.VECTOR and operation != "xchg"):
            raise unsupported(f"atomicrmw on {i.type.text}")
        args: list[object] = [operation, address, self.b.bitcast(value, value.ty.plain)]
        return [
            self.b.bitcast(self.b.make(G.ATOMICRMW, value.ty.plain, args, self._memory(i, address, i.type)), value.ty)
        ]

    def compare_exchange(self, i: ir.Instruction) -> list[Reg] | None:
        b = self.b
        address, expected, new = [self.values.one(operand) for operand in i.operands]
        mem = self._memory(i, address, i.operands[1].type)
        old = b.make(G.ATOMIC_CMPXCHG, new.ty.plain, [address, b.to_int(expected), b.to_int(new)], mem)
        return [b.bitcast(old, new.ty), b.icmp("eq", old, b.to_int(expected))]

    def fence(self, i: ir.Instruction) -> list[Reg] | None:
        self.b.emit(G.FENCE, [], ["singlethread" if '"singlethread"' in i.words else i.words[-1]])
        return None

    def alloca(self, i: ir.Instruction) -> list[Reg] | None:
        b, size = self.b, self.values.layout.size(i.subject)
        if "inalloca" in i.words or "swifterror" in i.words:
            raise unsupported(f"an alloca marked {i.words[0]}")
        count = b.zext(self.values.one(i.operands[0]), self.fn.word) if i.operands else b.const(self.fn.word, 1)
        if self.in_entry and count.constant:
            if i.align > self.target.convention.stack_align and not self.target.aligns_frames:
                room = b.frame_address(self.fn.new_stack_object("local", size * count.value + i.align, 1))
                return [b.zext(b.and_(b.add(b.to_int(room), i.align - 1), -i.align), room.ty)]
            align = self.values.layout.placed_align(i.subject, i.align)
            self.values.slots[i.name] = self.fn.new_stack_object("local", max(1, size * count.value), align)
            return None
        self.fn.facts["dynamic"] = 1
        return [b.make(G.DYN_STACKALLOC, self.values.low(i.type), [b.mul(count, size), i.align])]

    def va_arg(self, i: ir.Instruction) -> list[Reg] | None:
        address = self.target.convention.va_arg(self.b, self.values.one(i.operands[0]), i.type)
        return load_value(
            self.b, i.type, address, Memory(0, min(self.values.layout.align(i.type), self.fn.word.bits // 8))
        )

    # Calls.

    def call(self, i: ir.Instruction) -> list[Reg] | None:
        b, callee = self.b, i.operands[0]
        results: list[Reg] | None
        if i.signature is not None and i.signature.function_attributes.has("nomerge"):
            self.fn.facts["no_merge"] = 1
        if isinstance(callee, ir.InlineAsm):
            results = translate_asm(self.values, i, callee, [self.blocks[label] for label in i.labels[1:]])
        elif isinstance(callee, ir.Address) and callee.name.startswith("llvm."):
            results = self.intrinsics.translate(callee.name[5:], i)
        else:
            results = self._plain_call(i)
        if i.labels:
            b.jump(self.blocks[i.labels[0]])
        return results

    def _plain_call(self, i: ir.Instruction) -> list[Reg] | None:
        signature, value = i.signature, i.operands[0]
        assert signature is not None
        for word in i.words:
            if word == "...":
                raise unsupported("a musttail call that forwards '...'")
            if word.startswith("bundle:") and word != "bundle:convergencectrl":
                raise unsupported(f"the operand {word}")
        callee: Reg | Symbol = self.values.symbol(value) if isinstance(value, ir.Address) else self.values.one(value)
        declared = callee.target.attributes if isinstance(callee, Symbol) and callee.target else ir.NO_ATTRIBUTES
        for attributes in (declared, signature.function_attributes):
            if attributes.words:
                self._heed(attributes, callee.name if isinstance(callee, Symbol) else "")
        arguments = [self.values.all(operand) for operand in i.operands[1:]]
        must = "musttail" in i.words
        if must and self.protector is not None:
            self.protector.check()
        if (must or self._in_tail_position(i, signature)) and self.calls.tail_call(callee, signature, arguments, must):
            self.rest.clear()
            return None
        if must:
            raise unsupported("this musttail call")
        return self.calls.call(callee, signature, arguments, self.blocks[i.labels[1]] if i.labels else None)

    def _heed(self, attributes: ir.Attributes, callee: str) -> None:
        """Acts on the attributes of a call, or of the function that it names."""
        check_callee(attributes)
        if attributes.has('"dontcall-error"'):
            reason = attributes.get('"dontcall-error"')
            raise CompileError(f"a call to '{callee}' remains, which its declaration forbids: {reason}")
        if attributes.has('"dontcall-warn"'):
            reason = attributes.get('"dontcall-warn"')
            self.fn.warn(f"a call to '{callee}' remains, which its declaration warns of: {reason}")
        if attributes.has("cold"):
            self.b.block.cold = True
        if attributes.has("returns_twice"):
            self.fn.facts["returns_twice"] = 1
        if attributes.has("nomerge"):
            self.fn.facts["no_merge"] = 1

    def _in_tail_position(self, i: ir.Instruction, signature: ir.Signature) -> bool:
        source = self.fn.source
        if "tail" not in i.words or not self.fn.level or source.attributes.get('"disable-tail-calls"') == "true":
            return False
        last = self.rest[0]
        if last.opcode != "ret" or self.fn.fact("returns_twice") or self.protector is not None:
            return False
        for index in range(len(self.rest) - 1, 0, -1):
            if not is_ignored(self.rest[index]):
                return False
        if not last.operands or isinstance(last.operands[0], ir.Undefined):
            return True
        returned, promised = last.operands[0], source.signature.result_attributes
        extended = all([signature.result_attributes.has(word) for word in ("signext", "zeroext") if promised.has(word)])
        return isinstance(returned, ir.Local) and returned.name == i.name and extended

    def landing_pad(self, i: ir.Instruction) -> list[Reg] | None:
        b, registers = self.b, self.target.convention.exception_registers
        if not registers:
            raise unsupported("exception handling (invoke, landingpad and resume)")
        clauses: list[object] = []
        for operand in i.operands:  # A symbol or 0 to catch, or a tuple of them that is a filter.
            items = operand.items if isinstance(operand, ir.Aggregate) else [operand] * operand.type.count
            caught = [self.values.symbol(item) if isinstance(item, ir.Address) else 0 for item in [operand, *items]]
            clauses.append(tuple(caught[1:]) if operand.type.aggregate else caught[0])
        b.block.pad = [*clauses, "cleanup"] if "cleanup" in i.words else clauses
        values = [
            b.read(reg, ty if ty.space >= 0 else reg.ty)
            for reg, ty in zip(registers, self.values.leaf_types(i.type), strict=False)
        ]
        return [b.zext(value, ty) for value, ty in zip(values, self.values.leaf_types(i.type), strict=True)]

    def resume(self, i: ir.Instruction) -> list[Reg] | None:
        self.calls.library("_Unwind_Resume", types.VOID, [types.PTR], self.values.all(i.operands[0])[:1])
        return None

    # Terminators.

    def ret(self, i: ir.Instruction) -> list[Reg] | None:
        if self.protector is not None:
            self.protector.check()
        self.calls.leave(self.values.all(i.operands[0]) if i.operands else [])
        return None

    def branch(self, i: ir.Instruction) -> list[Reg] | None:
        b, taken = self.b, self.blocks[i.labels[0]]
        if not i.operands:
            b.jump(taken)
            return None
        condition = self.values.one(i.operands[0])
        weights = [int(item[4:]) for item in self.fn.module.node(i.attached("prof")) if item.startswith("i32 ")]
        if len(weights) == 2:
            b.block.odds = (weights[0] % 2**32 + 1) / (weights[0] % 2**32 + weights[1] % 2**32 + 2)
        b.branch(condition, taken, self.blocks[i.labels[1]])
        return None

    def switch(self, i: ir.Instruction) -> list[Reg] | None:
        default = self.blocks[i.labels[0]]
        cases = [
            (value.bits, self.blocks[label])
            for value, label in zip(i.operands, i.labels, strict=True)
            if isinstance(value, ir.Bits) and label != i.labels[0]
        ]
        if not cases:
            self.b.jump(default)
            return None
        tables = self.fn.source.attributes.get('"no-jump-tables"') != "true"
        switch = Switch(self.b, self.values.one(i.operands[0]), None if i.labels[0] in self.dead_ends else default)
        switch.lower(cases, self.target.smallest_table if tables else 0)
        return None

    def indirect_branch(self, i: ir.Instruction) -> list[Reg] | None:
        blocks = [self.blocks[label] for label in dict.fromkeys(i.labels) if self.blocks[label].address]
        self.b.emit(G.BRINDIRECT, [], [self.values.one(i.operands[0]), *blocks])
        return None


def before_exit(block: Block) -> Instr | None:
    """The last place in a block for code that may call: ahead of its terminators and their argument registers."""
    inst = block.exit()
    while inst is not None and inst.prev is not None and inst.prev.op is G.COPY and inst.prev.dest.unit >= 0:
        inst = inst.prev
    return inst


HANDLERS: Final[dict[str, Callable[[Translator, ir.Instruction], list[Reg] | None]]] = {
    "phi": Translator.phi,
    "load": Translator.load,
    "store": Translator.store,
    "atomicrmw": Translator.read_modify_write,
    "cmpxchg": Translator.compare_exchange,
    "fence": Translator.fence,
    "alloca": Translator.alloca,
    "va_arg": Translator.va_arg,
    "call": Translator.call,
    "invoke": Translator.call,
    "callbr": Translator.call,
    "landingpad": Translator.landing_pad,
    "resume": Translator.resume,
    "ret": Translator.ret,
    "br": Translator.branch,
    "switch": Translator.switch,
    "indirectbr": Translator.indirect_branch,
    "unreachable": lambda translator, i: None,
}
