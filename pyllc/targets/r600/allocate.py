"""Schedules and allocates. Needs structured code; leaves clauses of groups, with physical registers.

Fewer groups and fewer registers pull against each other, so several schedules are tried and the best is kept.
"""

from __future__ import annotations

from typing import Final

from pyllc.mir.builder import Builder
from pyllc.mir.code import Block, Reg
from pyllc.mir.function import Function
from pyllc.support.errors import CompileError
from pyllc.targets.r600.graph import Graph, Node, Source, Value
from pyllc.targets.r600.group import Group, Member
from pyllc.targets.r600.registers import CHANNELS, MOST_GPRS, TRANS, gpr
from pyllc.targets.r600.schedule import Schedule
from pyllc.targets.r600.text import Operand

CAPS: Final = [96, 48, 24, 12, 8, 6, 4, 3, 2, 1]
REGISTER_WEIGHT: Final = 0.5  # A schedule's cost is its groups, times its registers to this power.
FEW_REGISTERS: Final = 2  # The ids take these anyway.


def allocate(graph: Graph) -> int:
    """Gives each value the lowest register whose channel is free for its whole life; returns how many are used."""
    busy: list[list[int]] = [[] for _ in CHANNELS]  # For each channel of each register, a bit for each time.
    values = [value for value in graph.values.values() if value.start >= 0]
    for value in sorted(values, key=lambda each: -2 if each.needs_register >= 0 else -1 if each.array else each.start):
        if value.register >= 0 and value.needs_register < 0:
            continue
        together = [(each, (2 << each.end) - (1 << each.start)) for each in list(value.mates.values()) or [value]]
        register = max(value.needs_register, 0)
        while any(
            [
                taken & times
                for each, times in together
                for taken in busy[each.channel][register : register + each.length]
            ]
        ):
            register += 1
        for each, times in together:
            each.register, column = register, busy[each.channel]
            column += [0] * (register + each.length - len(column))
            for at in range(register, register + each.length):
                column[at] |= times
    return max(1, *[len(column) for column in busy])


def _written(graph: Graph, schedule: Schedule) -> None:
    """Frees the values that only PV and PS carry, where their instruction has a write mask."""
    for step in schedule.steps:
        for node in (
            [m.node for m in step.members] if isinstance(step, Group) else [step] if isinstance(step, Node) else []
        ):
            for value in node.results if len(node.sources) == 3 or not node.alu else []:
                value.stored = True
    for value in graph.values.values():
        if not value.stored:
            value.start = -1


def _attempt(graph: Graph, by_path: bool, cap: int) -> tuple[Schedule, int]:
    schedule = Schedule(graph, by_path, cap)
    _written(graph, schedule)
    return schedule, allocate(graph)


def schedule_and_allocate(fn: Function) -> None:
    graph = Graph(fn)
    costs: dict[tuple[bool, int], float] = {}
    fewest = 1 << 30
    for by_path in (False, True):
        peak = 1 << 30
        for cap in CAPS:
            if cap <= peak and (fn.level or fewest > MOST_GPRS):
                schedule, gprs = _attempt(graph, by_path, cap)
                peak, fewest = schedule.peak, min(fewest, gprs)
                if gprs <= MOST_GPRS:
                    costs[by_path, cap] = (
                        schedule.groups * max(gprs, FEW_REGISTERS) ** REGISTER_WEIGHT + len(schedule.steps) / 1e3
                    )
    if not costs:
        raise CompileError(f"the kernel needs {fewest} registers, over the limit of {MOST_GPRS}")
    schedule, fn.facts["gprs"] = _attempt(graph, *min(costs, key=lambda key: costs[key]))
    fn.blocks = [Block(0)]
    b = Builder(fn)
    for step in schedule.steps:
        if isinstance(step, str):
            b.emit(fn.machine.isa[step], [], [0])
        elif isinstance(step, Group):
            _emit_group(b, step)
        elif step.name != "FENCE":
            _emit(b, step)
    del fn.facts["variables"]


def _register(value: Value | None, offset: int = 0) -> Reg:
    assert value is not None
    return gpr(value.register + offset, value.channel)


def _emit(b: Builder, node: Node) -> None:
    b.origin = node.inst.origin
    rest = node.inst.args[len(node.sources) :] if node.unit == "fetch" else []
    sources: list[Operand] = [_register(source.value) for source in node.sources]
    b.emit(node.inst.op, [_register(value) for value in node.results], sources + rest)


def _source(source: Source, forwarded: int, literals: list[Operand]) -> object:
    if forwarded >= 0:
        return "PS" if forwarded == TRANS else f"PV.{CHANNELS[forwarded]}"
    if source.value is not None:
        return _register(source.value, source.offset)
    return source.text or f"literal.{'xyzw'[literals.index(source.literal)]}"


def _slot(member: Member) -> int:
    return member.slot


def _emit_group(b: Builder, group: Group) -> None:
    members = sorted(group.members, key=_slot)
    literals: list[Operand] = list(
        dict.fromkeys([s.literal for m in members for s in m.node.sources if s.literal is not None])
    )
    for member in members:
        node, op = member.node, b.machine.isa[member.node.name]
        args = [_source(s, slot, literals) for s, slot in zip(node.sources, member.forwarded, strict=True)]
        args += node.inst.args[len(node.inst.op.uses) :]
        args += [f"rel{n}" for n, source in enumerate(node.sources) if source.relative]
        args += ["relative"] * (node.loader is not None and node.results[0].array)
        args += [f"bs{member.swizzle}"] * (member.swizzle > 0)
        b.origin = node.inst.origin
        for channel in range(member.slots) if member.slots > 1 else range(member.channel, member.channel + 1):
            if node.unit == "x":
                b.emit(op, [b.machine.registers["OQAP"]] * len(op.defs), list(args))
            elif node.results and node.results[0].stored and channel == member.channel:
                b.emit(op, [_register(node.results[0], node.offset)], list(args))
            else:
                b.emit(op, [gpr(0, channel)], [*args, "masked"])
    assert b.block.last is not None
    b.block.last.add_arg("last")
    b.origin = ""
    for at in range(0, len(literals), 2):
        b.emit(b.machine.isa["LITERALS"], [], [*literals, 0][at : at + 2])
