"""Writes a schedule back as machine IR, with physical registers, PV and PS, literals and each group's modifiers."""

from __future__ import annotations

from pyllc.mir.builder import Builder
from pyllc.mir.code import Block, Instr, Operand, Reg
from pyllc.mir.function import Function, Rebuilt
from pyllc.targets.r600.codegen.schedule.group import Group, Member
from pyllc.targets.r600.codegen.schedule.list_scheduler import ClauseStart, Step
from pyllc.targets.r600.codegen.schedule.nodes import UNSET, Node, Source, Unit, Variable
from pyllc.targets.r600.registers import CHANNELS, TRANS, gpr


def rewrite(fn: Function, steps: list[Step]) -> None:
    fn.blocks = [Block(0)]
    b = Builder(fn)
    for step in steps:
        if isinstance(step, ClauseStart):
            b.emit(fn.machine.isa[step.opcode], [], [0])  # `r600-clauses` gives it its address.
        elif isinstance(step, Group):
            _emit_group(b, step)
        elif step.name != "FENCE":  # It has done its work, by ending a run.
            _emit_alone(b, step)


def _register(variable: Variable, offset: int = 0) -> Reg:
    return gpr(variable.register + offset, variable.channel)


def _note(b: Builder, inst: Instr, node: Node) -> None:
    """Records what the operands of a node's instruction stand for, if that is wanted."""
    if b.fn.rebuilt is None:
        return
    operands: list[Operand | None] = [variable.reg for variable in node.results]
    if not operands:  # It may yet name the LDS queue, or a masked register.
        operands = [None for _ in inst.defs]
    for source in node.sources:
        operands.append((source.text or source.literal) if source.variable is None else source.variable.reg)
    b.fn.rebuilt[inst] = Rebuilt(node.cause, operands)


def _emit_alone(b: Builder, node: Node) -> None:
    """Emits a fetch, a store or a marker."""
    b.origin = node.inst.origin
    args: list[Operand] = [_register(variable) for variable in node.variables_read()]
    if node.unit is Unit.FETCH:
        args += node.inst.args[len(node.sources) :]  # Its offset and its buffer.
    _note(b, b.emit(node.inst.op, [_register(variable) for variable in node.results], args), node)


def _slot(member: Member) -> int:
    return member.slot


def _emit_group(b: Builder, group: Group) -> None:
    members = sorted(group.members, key=_slot)
    literals: list[Operand] = []
    for member in members:
        for source in member.node.sources:
            if source.literal is not None and source.literal not in literals:
                literals.append(source.literal)
    for member in members:
        _emit_member(b, member, literals)
    assert b.block.last is not None
    b.block.last.add_arg("last")
    b.origin = ""
    if len(literals) % 2:
        literals.append(0)
    for first in range(0, len(literals), 2):
        b.emit(b.machine.isa["LITERALS"], [], literals[first : first + 2])


def _source(source: Source, forwarded: int, literals: list[Operand]) -> Operand:
    if forwarded != UNSET:
        return "PS" if forwarded == TRANS else f"PV.{CHANNELS[forwarded]}"
    if source.variable is not None:
        return _register(source.variable, source.offset)
    if source.literal is not None:
        return f"literal.{'xyzw'[literals.index(source.literal)]}"
    return source.text


def _modifiers(member: Member) -> list[Operand]:
    """The words that follow an operation's sources. `instructions.rules` lists them."""
    node = member.node
    words = node.inst.args[len(node.inst.op.uses) :]  # Its signs.
    for position, source in enumerate(node.sources):
        if source.relative:
            words.append(f"rel{position}")
    if node.index_loader is not None and node.results[0].is_array:
        words.append("relative")
    if member.swizzle:
        words.append(f"bs{member.swizzle}")
    return words


def _emit_member(b: Builder, member: Member, literals: list[Operand]) -> None:
    """Emits an operation once for each slot that it takes. A masked write names T0, only to say which slot it is."""
    node = member.node
    op = b.machine.isa[node.name]
    args = [_source(source, slot, literals) for source, slot in zip(node.sources, member.forwarded, strict=True)]
    args += _modifiers(member)
    b.origin = node.inst.origin
    if node.unit is Unit.X:
        _note(b, b.emit(op, [b.machine.registers["OQAP"] for _ in op.defs], args), node)
        return
    channels = list(range(member.slots)) if member.slots > 1 else [member.channel]
    for channel in channels:
        if channel == member.channel and node.results and node.results[0].in_register:
            inst = b.emit(op, [_register(node.results[0], node.result_offset)], list(args))
        else:
            inst = b.emit(op, [gpr(0, channel)], [*args, "masked"])
        _note(b, inst, node)
