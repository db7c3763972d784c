"""Lets local variables whose lifetimes never overlap share their stack space. It rewrites the IR of one function."""

from __future__ import annotations

from typing import Final

from pyllc.ir import module as ir
from pyllc.ir import types

MOST_VARIABLES: Final = 512  # The search for a group is quadratic. Any further variables, the smallest, stay apart.


def _marker(i: ir.Instruction) -> tuple[str, bool]:
    """The variable that a lifetime marker names, or nothing; and whether its life starts."""
    if i.opcode == "call":
        callee, last = i.operands[0], i.operands[-1]
        if isinstance(callee, ir.Address) and isinstance(last, ir.Local) and callee.name.startswith("llvm.lifetime."):
            return last.name, callee.name.startswith("llvm.lifetime.start")
    return "", False


def _returns_twice(i: ir.Instruction, module: ir.Module) -> bool:
    """Whether it calls setjmp or the like, whose second return can bring a dead variable back."""
    if i.signature is None:
        return False
    callee = i.operands[0]
    declared = isinstance(callee, ir.Address) and module.globals[callee.name].attributes.has("returns_twice")
    return declared or i.signature.function_attributes.has("returns_twice")


class Group:
    """Variables that share the alloca of the largest, `host`. The sets of variables are bits."""

    def __init__(self, host: str) -> None:
        self.host = host
        self.members = 0
        self.conflicts = 0


def share_stack(body: ir.Body, module: ir.Module) -> None:
    """The largest variable first, each joins the first group of which no member is ever alive with it."""
    blocks, layout = body.blocks, module.layout
    fixed = {i.name: i for i in blocks[0].instructions if i.opcode == "alloca" and not i.operands and not i.words}
    if len(fixed) < 2 or any([_returns_twice(i, module) for block in blocks for i in block.instructions]):
        return
    markers = {block.name: [mark for i in block.instructions if (mark := _marker(i))[0] in fixed] for block in blocks}
    started = {name for marks in markers.values() for name, starts in marks if starts}
    names = sorted([name for name in fixed if name in started], key=lambda name: -layout.size(fixed[name].subject))
    bits = {name: 1 << index for index, name in enumerate(names[:MOST_VARIABLES])}
    conflicts = _conflicts(blocks, markers, bits)
    groups: list[Group] = []
    hosts: dict[str, str] = {}
    for name, bit in bits.items():
        free = [group for group in groups if not conflicts[name] & group.members and not group.conflicts & bit]
        if free:
            group = free[0]
            hosts[name] = group.host
            fixed[group.host].align = max(fixed[group.host].align, fixed[name].align)
        else:
            group = Group(name)
            groups.append(group)
        group.members |= bit
        group.conflicts |= conflicts[name]
    if hosts:
        _rename(blocks, hosts)
        body.hosts, body.keeps_alias_tags = hosts, False


def _conflicts(
    body: list[ir.BasicBlock], markers: dict[str, list[tuple[str, bool]]], bits: dict[str, int]
) -> dict[str, int]:
    """For each variable, the set of those that may be alive when its life starts."""
    blocks = {block.name: block for block in body}
    conflicts = dict.fromkeys(bits, 0)
    alive_at, work = {body[0].name: 0}, {body[0].name: None}
    while work:
        name = next(iter(work))
        del work[name]
        alive = alive_at[name]
        for variable, starts in markers[name]:
            if starts and variable in bits:
                conflicts[variable] |= alive
            bit = bits.get(variable, 0)
            alive = alive | bit if starts else alive & ~bit
        for label in blocks[name].instructions[-1].labels:
            if label not in alive_at or alive & ~alive_at[label]:
                alive_at[label] = alive_at.get(label, 0) | alive
                work[label] = None
    return conflicts


def _rename(body: list[ir.BasicBlock], hosts: dict[str, str]) -> None:
    """Replaces variables by their hosts. The allocas go first, so that a host is there before any use of a guest."""
    entry = [i for i in body[0].instructions if i.name not in hosts]
    body[0].instructions = sorted(entry, key=lambda i: i.opcode != "alloca" or bool(i.operands))
    for block in body:
        for i in block.instructions:
            for operand in i.operands:
                if isinstance(operand, ir.Local) and operand.type.kind == types.POINTER:
                    operand.name = hosts.get(operand.name, operand.name)
