"""What the scheduler works on: values, and for each straight run of code, a graph of what must precede what."""

from __future__ import annotations

from typing import Final

from pyllc.mir.code import Instr, Reg
from pyllc.mir.function import Function
from pyllc.mir.operands import Symbol
from pyllc.targets.r600.operands import half_of
from pyllc.targets.r600.registers import CHANNELS, GLOBAL, LDS
from pyllc.targets.r600.text import Operand

FETCH_LATENCY: Final = 4  # In groups, for priorities only: other wavefronts hide the real one.
INLINE: Final[dict[object, str]] = {0: "0.0", 1: "1", 0x3F000000: "0.5", 0x3F800000: "1.0"}


class Value:
    """A variable, an id, or an array of `length` registers. Its `mates` are in one register with it, by channel."""

    def __init__(self, number: int, length: int = 1, array: bool = False) -> None:
        self.number = number
        self.length = length
        self.array = array
        self.needs_channel = -1
        self.needs_register = -1
        self.mates: dict[int, Value] = {}
        self.mentions = 0
        self.reset()

    def reset(self) -> None:
        """What one attempt at a schedule decides. It holds its register from `start` to `end`."""
        self.channel = self.needs_channel
        self.register = self.needs_register
        self.mentions_left = self.mentions
        self.start = -1
        self.end = -1
        self.stored = self.array  # Whether anything reads it from its register.
        self.written = -1  # The step, and the slot, that last made it.
        self.slot = 0


class Source:
    """A value, an array's element, or a constant: a literal, a locked one in `half`, or any other `text`."""

    def __init__(self, value: Value | None, constant: object = None, offset: int = 0, relative: bool = False) -> None:
        self.value = value
        self.offset = offset
        self.relative = relative
        self.text = constant if isinstance(constant, str) else INLINE.get(constant, "")
        self.literal = constant if isinstance(constant, int | Symbol) and not self.text else None
        self.half = half_of(self.text) if self.text.startswith("KC") else ""
        self.port = -1 if value is None else (value.number << 8 | offset) << 1 | relative


class Node:
    """One operation. `later` must follow its step; `beside` may share its group."""

    def __init__(self, inst: Instr, name: str, unit: str) -> None:
        self.inst = inst
        self.name = name
        self.unit = unit  # As in the declarations, or `fetch`, `store` or `marker`.
        self.slots = int(inst.op.tags.get("slots", "1"))
        self.sources: list[Source] = []
        self.results: list[Value] = []
        self.mentioned: list[Value] = []
        self.offset = 0  # Of its result in an array.
        self.index: Value | object = None  # What AR must hold for it,
        self.loader: Node | None = None  # and the MOVA_INT that sees to that.
        self.pop: Node | None = None  # The MOV that takes its result from the LDS queue.
        self.earlier: list[Node] = []
        self.later: list[Node] = []
        self.beside: list[Node] = []
        self.height = 0
        self.depth = 0
        self.debug_loc = -1  # In an order that keeps few values alive.
        self.waiting = 0
        self.done = False

    @property
    def alu(self) -> bool:
        return self.unit != "fetch" and self.unit != "store" and self.unit != "marker"


class Run:
    """Operations, by their `place`, and the marker of control flow that follows them."""

    def __init__(self, nodes: list[Node], marker: Node | None) -> None:
        self.nodes = nodes
        self.marker = marker


class Graph:
    def __init__(self, fn: Function) -> None:
        self.fn = fn
        self.values: dict[object, Value] = {}
        self.runs: list[Run] = []
        nodes: list[Node] = []
        loops: list[Node] = []
        for inst in fn.instrs():
            if "marker" not in inst.op.tags:
                nodes += self._nodes(inst)
                continue
            marker = Node(inst, inst.op.name, "marker")
            marker.mentioned = [self._value(reg) for reg in inst.regs()]
            if loops:  # Arrays and ids last as long as the outermost loop that uses them.
                loops[0].mentioned += [v for node in nodes for v in node.mentioned if v.array or v.needs_register >= 0]
            if marker.name == "LOOP":
                loops.append(marker)
            elif marker.name == "ENDLOOP":
                marker.mentioned = loops.pop().mentioned
            self.runs.append(Run(_link(nodes), marker))
            nodes = []
        self.runs.append(Run(_link(nodes), None))
        for run in self.runs:
            for node in run.nodes if run.marker is None else [*run.nodes, run.marker]:
                node.mentioned = list(dict.fromkeys(node.mentioned))
                for value in node.mentioned:
                    value.mentions += 1
        self._place_arrays()

    def _place_arrays(self) -> None:
        lengths = [0] * 4
        for array in sorted([value for value in self.values.values() if value.array], key=lambda each: -each.length):
            array.needs_channel = min((3, 2, 1, 0), key=lambda channel: lengths[channel])
            lengths[array.needs_channel] += array.length

    def _value(self, reg: Reg) -> Value:
        value = self.values.get(reg)
        if value is None:
            value = self.values[reg] = Value(len(self.values))
            if reg.unit >= 0:
                value.needs_register, value.needs_channel = divmod(reg.unit, 4)
        return value

    def _source(self, operand: object) -> Source:
        return Source(self._value(operand)) if isinstance(operand, Reg) else Source(None, operand)

    def _nodes(self, inst: Instr) -> list[Node]:
        op = inst.op
        node = Node(inst, op.name, op.tags.get("unit") or ("fetch" if op.loads else "store"))
        node.results = [self._value(reg) for reg in inst.defs]
        node.sources = [
            self._source(arg) for arg, role in zip(inst.args, op.uses, strict=False) if role.cls is not None
        ]
        nodes = [node]
        if op.name.startswith("ARRAY"):
            self._access_array(node)
        elif node.unit == "fetch" and len(node.results) > 1:
            nodes += self._gather(node, False, list(range(len(node.results))), "XYZW")
        elif node.unit == "store":
            index, data = op.tags["at"].split(",")
            nodes[:0] = self._gather(node, True, list(range(1, len(node.sources))), data) + self._gather(
                node, True, [0], index
            )
        elif node.unit == "x" and node.results:
            node.pop = self._move(inst, node.results.pop(), Source(None, "OQAP"))
            nodes.append(node.pop)
        for each in nodes:
            each.mentioned += [source.value for source in each.sources if source.value is not None] + each.results
        return nodes

    def _move(self, inst: Instr, result: Value, source: Source) -> Node:
        node = Node(Instr(self.fn.machine.isa["MOV"], [], [], inst.block), "MOV", "any")
        node.inst.origin, node.results, node.sources = inst.origin, [result], [source]
        return node

    def _access_array(self, node: Node) -> None:
        inst, index = node.inst, node.sources.pop(0)
        slot, offset = self.fn.stack[inst.imm(1)], inst.imm(2)
        array = self.values.setdefault(slot, Value(len(self.values), slot.size // 4, True))
        if isinstance(inst.args[0], int):
            offset = (offset + inst.imm(0)) % (1 << 32) % array.length
        else:
            node.index = index.value or inst.args[0]
            node.loader = Node(Instr(self.fn.machine.isa["MOVA_INT"], [], [], inst.block), "MOVA_INT", "x")
            node.loader.sources = [index]
            node.mentioned = [] if index.value is None else [index.value]
        node.name = "MOV"
        if node.results:
            node.sources = [Source(array, None, offset, node.loader is not None)]
        else:
            node.results, node.offset = [array], offset

    def _gather(self, node: Node, reads: bool, positions: list[int], letters: str) -> list[Node]:
        """Puts operands in these channels of one register. Gives the copies for those that are bound elsewhere."""
        mates: dict[int, Value] = {}
        wanted = [(n, CHANNELS.index(letter)) for n, letter in zip(positions, letters, strict=False)]
        values = [node.sources[n].value if reads else node.results[n] for n in positions]
        first = values[0]
        if first is not None and all([first.mates.get(c) is v for (_, c), v in zip(wanted, values, strict=True)]):
            return []
        copies, alone = [], len(positions) == 1
        for (position, channel), value in zip(wanted, values, strict=True):
            assert value is not None
            if value.needs_channel not in (-1, channel) or (value.mates and not alone):
                old, value = value, Value(len(self.values))
                self.values[value] = value
                copies.append(
                    self._move(node.inst, value, Source(old)) if reads else self._move(node.inst, old, Source(value))
                )
                if reads:
                    node.sources[position] = Source(value)
                else:
                    node.results[position] = value
            value.needs_channel = channel
            if not alone:
                value.mates, mates[channel] = mates, value
        return copies


def _order(first: Node, second: Node, same_group: bool = False) -> None:
    if first is not second:
        (first.beside if same_group and first.alu and second.alu else first.later).append(second)
        second.earlier.append(first)


def _memories(node: Node) -> list[Operand]:
    """Those whose accesses must keep their order with it."""
    mem = node.inst.mem
    if node.name == "GROUP_BARRIER":
        return [GLOBAL, LDS]
    return [] if mem is None or mem.space not in (GLOBAL, LDS) else [mem.space]


def _link(nodes: list[Node]) -> list[Node]:
    writers: dict[object, Node] = {}
    readers: dict[object, list[Node]] = {}
    for position, node in enumerate(nodes):
        issuer = nodes[position - 1] if position and nodes[position - 1].pop is node else node
        _order(issuer, node)
        memories = _memories(node)
        changes = memories and (node.inst.op.stores or node.inst.op.effects or not node.inst.memory.simple)
        read: list[Operand] = [*[source.value for source in node.sources if source.value is not None], *memories]
        for place in [*read, node.index] if isinstance(node.index, Value) else read:
            if place in writers:
                _order(writers[place], node)
            readers.setdefault(place, []).append(node)
        for place in [*node.results, *memories] if changes else list(node.results):
            if place in writers:
                _order(writers[place], issuer)
            for reader in readers.pop(place, []):
                _order(reader, issuer, isinstance(place, Value))
            writers[place] = node
    if nodes and nodes[-1].name.startswith("PRED_SET"):
        for node in nodes:
            if not node.later and not node.beside:
                _order(node, nodes[-1], node.name != "GROUP_BARRIER")
    for node in reversed(nodes):
        latency = FETCH_LATENCY if node.unit == "fetch" else 1 + (node.loader is not None)
        node.height = max([0, *[each.height + latency for each in node.later], *[each.height for each in node.beside]])
    for node in nodes:
        node.depth = max([0, *[each.depth + 1 for each in node.earlier]])
    return _depth_first(nodes)


def _depth(node: Node) -> int:
    return node.depth


def _depth_first(nodes: list[Node]) -> list[Node]:
    """Each effect in turn, after just what it needs, the deepest part first."""
    order: list[Node] = []
    for root in nodes:
        if root.debug_loc >= 0 or (not root.inst.op.stores and (root.later or root.beside)):
            continue
        stack = [(root, sorted(root.earlier[::-1], key=_depth))]
        while stack:
            node, needs = stack[-1]
            if not needs:
                node.debug_loc = len(order)
                order.append(stack.pop()[0])
            elif (need := needs.pop()).debug_loc < 0:
                stack.append((need, sorted(need.earlier[::-1], key=_depth)))
    return order
