"""Finds what must precede what in a straight run of code, and the two priorities that the scheduler chooses from."""

from __future__ import annotations

from typing import Final

from pyllc.targets.r600.codegen.schedule.nodes import UNSET, Node, Unit, Variable
from pyllc.targets.r600.memories import GLOBAL, LDS

FETCH_LATENCY: Final = 4  # In groups, for priorities only: other wavefronts hide the real one.

Resource = Variable | int  # A number is an address space, all of which counts as one location.


def link(nodes: list[Node]) -> list[Node]:
    """Adds the dependences among nodes that are in program order. Gives the nodes in the order of their `position`."""
    _add_data_dependences(nodes)
    if nodes and nodes[-1].name.startswith("PRED_SET"):
        _keep_last(nodes)
    _measure_paths(nodes)
    return _depth_first(nodes)


def _order(first: Node, second: Node, may_share_group: bool = False) -> None:
    if first is second:
        return
    if may_share_group and first.is_alu and second.is_alu:
        first.weak_succs.append(second)
    else:
        first.succs.append(second)
    second.preds.append(first)


def _memories(node: Node) -> list[int]:
    """The address spaces whose accesses must keep their order with a node."""
    if node.name == "GROUP_BARRIER":
        return [GLOBAL, LDS]
    mem = node.inst.mem
    return [mem.space] if mem is not None and mem.space in (GLOBAL, LDS) else []


def _reads(node: Node) -> list[Resource]:
    read: list[Resource] = [*node.variables_read(), *_memories(node)]
    if isinstance(node.index, Variable):
        read.append(node.index)
    return read


def _writes(node: Node) -> list[Resource]:
    """A volatile or atomic load counts as a write, to keep its order with other loads."""
    inst, memories = node.inst, _memories(node)
    if memories and (inst.op.stores or inst.op.effects or not inst.memory.simple):
        return [*node.results, *memories]
    return list(node.results)


def _add_data_dependences(nodes: list[Node]) -> None:
    writers: dict[Resource, Node] = {}
    readers: dict[Resource, list[Node]] = {}  # Since the last write.
    previous: Node | None = None
    for node in nodes:
        # A read of the LDS queue cannot wait, so its LDS operation waits in its place.
        issuer = previous if previous is not None and previous.queue_reader is node else node
        _order(issuer, node)
        for resource in _reads(node):
            if resource in writers:
                _order(writers[resource], node)
            readers.setdefault(resource, []).append(node)
        for resource in _writes(node):
            if resource in writers:
                _order(writers[resource], issuer)
            for reader in readers.pop(resource, []):
                _order(reader, issuer, may_share_group=isinstance(resource, Variable))
            writers[resource] = node
        previous = node


def _keep_last(nodes: list[Node]) -> None:
    """Keeps the PRED_SET of an `if` in the last group."""
    for node in nodes:
        if not node.succs and not node.weak_succs:
            _order(node, nodes[-1], may_share_group=node.name != "GROUP_BARRIER")


def _latency(node: Node) -> int:
    if node.unit is Unit.FETCH:
        return FETCH_LATENCY
    return 1 if node.index_loader is None else 2


def _measure_paths(nodes: list[Node]) -> None:
    for node in reversed(nodes):
        latency = _latency(node)
        for succ in node.succs:
            node.height = max(node.height, succ.height + latency)
        for succ in node.weak_succs:
            node.height = max(node.height, succ.height)
    for node in nodes:
        for pred in node.preds:
            node.depth = max(node.depth, pred.depth + 1)


def _depth(node: Node) -> int:
    return node.depth


def _preds_to_visit(node: Node) -> list[Node]:
    """A stack of a node's predecessors: the deepest is on top, and of equals, the first."""
    return sorted(node.preds[::-1], key=_depth)


def _depth_first(nodes: list[Node]) -> list[Node]:
    """Numbers each store and each final result in turn, after just what it needs, as Sethi and Ullman order a tree."""
    order: list[Node] = []
    for root in nodes:
        is_root = root.inst.op.stores or not (root.succs or root.weak_succs)
        if not is_root or root.position != UNSET:
            continue
        stack = [(root, _preds_to_visit(root))]
        while stack:
            node, preds = stack[-1]
            if not preds:
                stack.pop()
                node.position = len(order)
                order.append(node)
            elif (pred := preds.pop()).position == UNSET:
                stack.append((pred, _preds_to_visit(pred)))
    return order
