"""The one question about aliasing: whether the order of two instructions matters because of memory."""

from __future__ import annotations

from pyllc.ir.metadata import MetadataTable, Node
from pyllc.ir.module import Global
from pyllc.mir import generic as G
from pyllc.mir.analysis.addresses import base_and_offset
from pyllc.mir.code import Instr
from pyllc.mir.function import Function
from pyllc.mir.machine import Address
from pyllc.mir.memory import UNKNOWN_OFFSET, AliasTags, Memory


def may_conflict(fn: Function, a: Instr, b: Instr) -> bool:
    """Whether two instructions of one block must keep their order, as far as memory and other effects go.

    Where both use one physical register as a base, the caller must know that nothing between them writes it.
    """
    if a.op.pure or b.op.pure:
        return False
    if not _is_plain(a) or not _is_plain(b):
        return True
    return (a.op.stores or b.op.stores) and may_overlap(fn, a, b)


def _is_plain(inst: Instr) -> bool:
    return not inst.op.effects and (inst.mem is None or inst.mem.simple)


def may_overlap(fn: Function, a: Instr, b: Instr) -> bool:
    """Whether two accesses may have a byte in common: by their addresses, their variables, or the IR's promises."""
    first, second = address_of(fn, a), address_of(fn, b)
    if first is not None and second is not None and first.base is second.base:
        return _ranges_meet(first.offset, first.size, second.offset, second.size)
    x, y = a.mem, b.mem
    if x is None or y is None or not x.size or not y.size:  # A block copy has two addresses, and describes one.
        return True
    if x.is_spill or y.is_spill:  # No pointer leads to a spill slot. One access may cover two of them.
        return x.is_spill and y.is_spill
    if x.variable is not None and y.variable is not None:
        if x.variable is not y.variable:
            return False
        if x.offset != UNKNOWN_OFFSET and y.offset != UNKNOWN_OFFSET:
            return _ranges_meet(x.offset, x.size, y.offset, y.size)
    if _is_constant(x) or _is_constant(y):
        return False
    if x.tags is None or y.tags is None or fn.frame.dynamic:  # Dynamic allocas of different types share their bytes.
        return True
    return not promised_apart(fn.module.metadata, x.tags, y.tags)


def _is_constant(mem: Memory) -> bool:
    """Whether no store can reach it."""
    return isinstance(mem.variable, Global) and mem.variable.kind == "constant"


def address_of(fn: Function, inst: Instr) -> Address | None:
    op = inst.op
    if op is G.LOAD or op is G.ZEXTLOAD or op is G.SEXTLOAD or op is G.STORE:
        base, offset = base_and_offset(inst.reg(-1))
        return Address(base, offset, inst.memory.size)
    return None if op.generic else fn.machine.address(inst)


def _ranges_meet(start: int, size: int, other_start: int, other_size: int) -> bool:
    return start < other_start + other_size and other_start < start + size


def promised_apart(metadata: MetadataTable, x: AliasTags, y: AliasTags) -> bool:
    """Whether the IR promises that accesses with these tags do not meet."""
    if x.tbaa != y.tbaa and _types_differ(metadata[x.tbaa], metadata[y.tbaa]):
        return True
    if not x.noalias and not y.noalias:
        return False
    return _excludes(metadata[x.noalias], metadata[y.scopes]) or _excludes(metadata[y.noalias], metadata[x.scopes])


def _types_differ(x: Node, y: Node) -> bool:
    """For two `!tbaa` tags: whether their access types are in one tree, and neither is above the other."""
    first, second = _ancestry(x), _ancestry(y)
    if not first or not second or first[-1] is not second[-1]:
        return False
    return first[0] not in second and second[0] not in first


def _ancestry(tag: Node) -> list[Node]:
    """A tag's access type, its parent and so on to the root. A type is `!{name, parent, 0}`; other forms give none."""
    chain = tag.nodes()[1:2]
    for ty in chain:
        parents = ty.nodes()
        if not ty.items or not isinstance(ty.items[0], str) or len(parents) > 1:
            return []
        chain += parents
    return chain


def _excludes(noalias: Node, scopes: Node) -> bool:
    """Whether in some domain, `noalias` lists every one of the other access's scopes."""
    excluded = noalias.nodes()
    by_domain: dict[Node, bool] = {}
    for scope in scopes.nodes():
        domain = scope.items[1] if len(scope.items) > 1 else None
        if isinstance(domain, Node):
            by_domain[domain] = by_domain.get(domain, True) and scope in excluded
    return any(by_domain.values())
