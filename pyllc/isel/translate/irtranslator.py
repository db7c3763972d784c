"""The IRTranslator. Needs a function's IR text; leaves generic machine IR in SSA form, with calls lowered."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyllc.ir import module as ir
from pyllc.ir import types
from pyllc.ir.body import read_body
from pyllc.isel.calls import Calls
from pyllc.isel.target import Lowering
from pyllc.isel.translate.accesses import ACCESS_HANDLERS, Accesses
from pyllc.isel.translate.debug.addresses import keep_parameters
from pyllc.isel.translate.debug.locations import Locations
from pyllc.isel.translate.demands import check_callee, check_function
from pyllc.isel.translate.hooks import ON_ENTRY, ON_EXIT, call_hook, hook_of
from pyllc.isel.translate.inline_asm import translate_asm
from pyllc.isel.translate.intrinsics import Intrinsics, is_ignored
from pyllc.isel.translate.objc import ATTACHED_CALL, make_attached_call, runtime_name
from pyllc.isel.translate.protector import Protector, wants_protector
from pyllc.isel.translate.switches import Cluster, Switch
from pyllc.isel.translate.values import Values
from pyllc.mir import generic as G
from pyllc.mir.builder import Builder
from pyllc.mir.code import Block, Instr, Operand, Reg
from pyllc.mir.function import Function
from pyllc.mir.operands import Symbol
from pyllc.support.errors import CompileError, unsupported

LIBRARY_ARGUMENT_ROOM: Final = 64  # Stack that calls made by the legalizer may need, below dynamic allocations.


def translate(fn: Function, target: Lowering) -> None:
    body = read_body(fn.module, fn.source)
    locations = Locations(fn)
    has_variables = fn.machine.has_debug_info and fn.source.attributes.has("!dbg")
    if has_variables:
        locations.follow_variables(_reachable(body.blocks))
    target.prepare(fn, body)
    check_function(fn.source, target)
    translator = Translator(fn, target, locations)
    translator.run(body)
    if has_variables:
        locations.finish(translator.values, body)


def _reachable(body: list[ir.BasicBlock]) -> list[ir.BasicBlock]:
    """The blocks in reverse post-order, so that each value but a phi's operand is translated before its uses."""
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
    """It translates calls, phis and terminators itself. `Values`, `Accesses` and `Intrinsics` do the rest."""

    def __init__(self, fn: Function, target: Lowering, locations: Locations) -> None:
        fn.new_block()
        self.fn = fn
        self.target = target
        self.locations = locations
        self.b = Builder(fn)
        self.values = Values(self.b, target)
        self.calls = Calls(self.b, target)
        self.accesses = Accesses(self.values)
        self.intrinsics = Intrinsics(self.values, self.calls)
        self.blocks: dict[str, Block] = {}
        self.dead_ends: set[str] = set()  # The blocks that are just `unreachable`.
        self.origins: dict[Block, str] = {}  # The IR block that each block is a part of.
        self.phis: list[tuple[ir.Instruction, list[Instr]]] = []
        self.rest: list[ir.Instruction] = []  # Of the current block, last first.
        self.protector: Protector | None = None
        self._has_stopped = False  # Whether the current block has made a call that does not return.

    def run(self, body: ir.Body) -> None:
        fn = self.fn
        self.accesses.keeps_alias_tags = body.keeps_alias_tags
        for source in body.blocks:
            self._declare_block(source, fn.entry if source is body.blocks[0] else fn.new_block())
        self.values.locals.update(zip(fn.source.parameters, self.calls.enter(body), strict=True))
        keep_parameters(self.b, body.blocks)
        call_hook(self.calls, self.target, ON_ENTRY)
        if wants_protector(fn, body.blocks):
            self.protector = Protector(self.calls, self.target)
        added: dict[Block, list[Block]] = {}  # The blocks that translating each IR block has made. They follow it.
        for source in _reachable(body.blocks):
            first, known = self.blocks[source.name], len(fn.blocks)
            self.b.at_end(first)
            self._translate_block(source)
            added[first] = fn.blocks[known:]
            for block in [first, *added[first]]:
                self.origins[block] = source.name
        fn.blocks = [part for block in self.blocks.values() for part in [block, *added.get(block, [])]]
        fn.update_edges()
        self._finish_phis()
        if fn.frame.dynamic:
            fn.frame.outgoing_size = max(fn.frame.outgoing_size, LIBRARY_ARGUMENT_ROOM)
        self.intrinsics.finish()

    def _declare_block(self, source: ir.BasicBlock, block: Block) -> None:
        self.blocks[source.name] = block
        block.cold = source.instructions[-1].opcode in ("unreachable", "resume")
        if (self.fn.name, source.name) in self.fn.module.addressed_blocks:
            block.address = source.name
        if source.instructions[0].opcode == "unreachable":
            self.dead_ends.add(source.name)

    def _translate_block(self, source: ir.BasicBlock) -> None:
        rest = self.rest = source.instructions[::-1]
        self._has_stopped = False
        while rest:
            i = rest.pop()
            self.b.debug_loc = self.locations.of(i)
            if i.attached("pcsections"):
                raise unsupported("the metadata !pcsections")
            results = self._translate(i)
            if i.name and results is not None:
                self.values.locals[i.name] = results
        self.accesses.in_entry = False

    def _translate(self, i: ir.Instruction) -> list[Reg] | None:
        access = ACCESS_HANDLERS.get(i.opcode)
        if access is not None:
            return access(self.accesses, i)
        handler = HANDLERS.get(i.opcode)
        return self.values.compute(i) if handler is None else handler(self, i)

    def _finish_phis(self) -> None:
        """Gives the phis their operands, once every value and every edge exists."""
        b = self.b
        b.debug_loc = None
        for source, phis in self.phis:
            if not phis or not phis[0].attached:
                continue
            incoming = dict(zip(source.labels, source.operands, strict=True))
            for pred in phis[0].block.preds:
                b.move_to(pred, _before_exit(pred))
                self.values.forget_addresses()
                for phi, value in zip(phis, self.values.all(incoming[self.origins[pred]]), strict=True):
                    phi.add_arg(value)
                    phi.add_arg(pred)

    def phi(self, i: ir.Instruction) -> list[Reg] | None:
        phis = [self.b.phi(ty, []) for ty in self.values.leaf_types(i.type)]
        self.phis.append((i, phis))
        return [phi.dest for phi in phis]

    # Calls.

    def call(self, i: ir.Instruction) -> list[Reg] | None:
        b, callee = self.b, i.operands[0]
        results: list[Reg] | None
        if i.signature is not None and i.signature.function_attributes.has("nomerge"):
            self.fn.keeps_calls_apart = True
        if isinstance(callee, ir.InlineAsm):
            results = translate_asm(self.values, i, callee, [self.blocks[label] for label in i.labels[1:]])
        elif isinstance(callee, ir.Address) and callee.name.startswith("llvm.") and not runtime_name(callee.name):
            results = self.intrinsics.translate(callee.name[5:], i)
            self._has_stopped = callee.name in ("llvm.trap", "llvm.ubsantrap")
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
            if word.startswith("bundle:") and word not in ("bundle:convergencectrl", ATTACHED_CALL):
                raise unsupported(f"the operand {word}")
        callee = self._callee(value)
        declared = callee.target.attributes if isinstance(callee, Symbol) and callee.target else ir.NO_ATTRIBUTES
        for attributes in (declared, signature.function_attributes):
            if attributes.words:
                self._heed(attributes, callee.name if isinstance(callee, Symbol) else "")
        arguments = [self.values.all(operand) for operand in i.operands[1:]]
        must = "musttail" in i.words
        if must:
            self._before_leaving()
        is_attached = ATTACHED_CALL in i.words
        is_last = not is_attached and (must or self._in_tail_position(i, signature))
        if is_last and self.calls.tail_call(callee, signature, arguments, must):
            self.rest.clear()
            return None
        if must:
            raise unsupported("this musttail call")
        results = self.calls.call(callee, signature, arguments, self.blocks[i.labels[1]] if i.labels else None)
        if is_attached and results:
            make_attached_call(self.values, self.calls, signature.bundled, results[0])
        return results

    def _callee(self, value: ir.Value) -> Reg | Symbol:
        if not isinstance(value, ir.Address):
            return self.values.one(value)
        in_library = runtime_name(value.name)
        return self.fn.symbol(in_library) if in_library else self.values.symbol(value)

    def _heed(self, attributes: ir.Attributes, callee: str) -> None:
        """Acts on the attributes of a call, or of the function that it names."""
        check_callee(attributes)
        if attributes.has('"dontcall-error"'):
            reason = attributes.get('"dontcall-error"')
            raise CompileError(f"a call to '{callee}' remains, which its declaration forbids: {reason}")
        if attributes.has('"dontcall-warn"'):
            reason = attributes.get('"dontcall-warn"')
            self.fn.warn(f"a call to '{callee}' remains, which its declaration warns of: {reason}")
        if attributes.has("noreturn"):
            self._has_stopped = True
        if attributes.has("cold"):
            self.b.block.cold = True
        if attributes.has("returns_twice"):
            self.fn.calls_returning_twice = True
        if attributes.has("nomerge"):
            self.fn.keeps_calls_apart = True

    def _in_tail_position(self, i: ir.Instruction, signature: ir.Signature) -> bool:
        """Whether a call is marked `tail`, and all that follows it is a return of its result as it is."""
        source = self.fn.source
        if "tail" not in i.words or not self.fn.level or source.attributes.get('"disable-tail-calls"') == "true":
            return False
        if hook_of(self.fn, ON_EXIT):
            return False
        last = self.rest[0]
        if last.opcode != "ret" or self.fn.calls_returning_twice or self.protector is not None:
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
        b.block.clauses = [self._clause(operand) for operand in i.operands]
        if "cleanup" in i.words:
            b.block.clauses.append("cleanup")
        wanted = self.values.leaf_types(i.type)
        values = [b.read(reg, ty if ty.is_pointer else reg.ty) for reg, ty in zip(registers, wanted, strict=False)]
        return [b.zext(value, ty) for value, ty in zip(values, wanted, strict=True)]

    def _clause(self, operand: ir.Value) -> Operand:
        """A type to catch, or an array of them that is a filter."""
        if not operand.type.aggregate:
            return self._caught(operand)
        items = operand.items if isinstance(operand, ir.Aggregate) else [operand] * operand.type.count
        return tuple([self._caught(item) for item in items])

    def _caught(self, value: ir.Value) -> Symbol | int:
        """A null pointer, which catches everything, is 0."""
        return self.values.symbol(value) if isinstance(value, ir.Address) else 0

    def resume(self, i: ir.Instruction) -> list[Reg] | None:
        self.calls.library("_Unwind_Resume", types.VOID, [types.PTR], self.values.all(i.operands[0])[:1])
        return None

    # Terminators.

    def ret(self, i: ir.Instruction) -> list[Reg] | None:
        self._before_leaving()
        self.calls.leave(self.values.all(i.operands[0]) if i.operands else [])
        return None

    def _before_leaving(self) -> None:
        call_hook(self.calls, self.target, ON_EXIT)
        if self.protector is not None:
            self.protector.check()

    def unreachable(self, i: ir.Instruction) -> list[Reg] | None:
        if self.target.traps_unreachable and not self._has_stopped and not self.fn.source.attributes.has("naked"):
            self.b.emit(G.TRAP, [], [])
        return None

    def branch(self, i: ir.Instruction) -> list[Reg] | None:
        b, taken = self.b, self.blocks[i.labels[0]]
        if not i.operands:
            b.jump(taken)
            return None
        condition = self.values.one(i.operands[0])
        weights = self._weights(i)
        if weights:  # One is added to each, so that no edge is thought impossible.
            b.block.taken_probability = (weights[0] + 1) / (weights[0] + weights[1] + 2)
        b.branch(condition, taken, self.blocks[i.labels[1]])
        return None

    def _weights(self, i: ir.Instruction) -> list[int]:
        """Of a terminator's labels, from a profile or from `__builtin_expect`; or none."""
        reference = i.attached("prof")
        weights = self.fn.module.metadata[reference].numbers() if reference else []
        return [weight % 2**32 for weight in weights] if len(weights) == len(i.labels) else []

    def switch(self, i: ir.Instruction) -> list[Reg] | None:
        default, weights = self.blocks[i.labels[0]], self._weights(i) or [0] * len(i.labels)
        cases = [
            Cluster(value.bits, value.bits, self.blocks[label], weight)
            for value, label, weight in zip(i.operands, i.labels, weights, strict=True)
            if isinstance(value, ir.Bits) and label != i.labels[0]
        ]
        if not cases:
            self.b.jump(default)
            return None
        tables = self.fn.source.attributes.get('"no-jump-tables"') != "true"
        value, missed = self.values.one(i.operands[0]), sum(weights) - sum([case.weight for case in cases])
        switch = Switch(self.b, value, None if i.labels[0] in self.dead_ends else default, missed)
        switch.lower(cases, self.target.smallest_table if tables else 0)
        return None

    def indirect_branch(self, i: ir.Instruction) -> list[Reg] | None:
        blocks = [self.blocks[label] for label in dict.fromkeys(i.labels) if self.blocks[label].address]
        self.b.emit(G.BRINDIRECT, [], [self.values.one(i.operands[0]), *blocks])
        return None


def _before_exit(block: Block) -> Instr | None:
    """The last place in a block for code that may call: ahead of its terminators and their argument registers."""
    inst = block.first_terminator()
    while inst is not None and inst.prev is not None and inst.prev.op is G.COPY and inst.prev.dest.physical:
        inst = inst.prev
    return inst


HANDLERS: Final[dict[str, Callable[[Translator, ir.Instruction], list[Reg] | None]]] = {
    "phi": Translator.phi,
    "call": Translator.call,
    "invoke": Translator.call,
    "callbr": Translator.call,
    "landingpad": Translator.landing_pad,
    "resume": Translator.resume,
    "ret": Translator.ret,
    "br": Translator.branch,
    "switch": Translator.switch,
    "indirectbr": Translator.indirect_branch,
    "unreachable": Translator.unreachable,
}
