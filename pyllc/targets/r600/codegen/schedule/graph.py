"""Turns structured code into the scheduler's nodes, with the moves that arrays, LDS and wide accesses need."""

from __future__ import annotations

from pyllc.mir.code import Instr, Operand, Reg
from pyllc.mir.function import Function
from pyllc.mir.types import ones
from pyllc.targets.r600.codegen.schedule.dependences import link
from pyllc.targets.r600.codegen.schedule.nodes import (
    CHANNELS_FROM_W,
    UNSET,
    Node,
    Source,
    Unit,
    Variable,
    constant_source,
    emptiest_channel,
)
from pyllc.targets.r600.registers import CHANNELS


class Run:
    """A straight run of operations, by their `position`, and the marker of control flow that follows them."""

    def __init__(self, nodes: list[Node], marker: Node | None) -> None:
        self.nodes = nodes
        self.marker = marker


def _unit(inst: Instr) -> Unit:
    if "unit" in inst.op.tags:
        return Unit(inst.op.tags["unit"])
    return Unit.FETCH if inst.op.loads else Unit.STORE


class Graph:
    """A whole kernel. It is built once, and each attempt at a schedule starts from it."""

    def __init__(self, fn: Function) -> None:
        self.fn = fn
        self.variables: list[Variable] = []
        self.runs: list[Run] = []
        self._of_register: dict[Reg, Variable] = {}
        self._arrays: dict[int, Variable] = {}  # By the number of the stack object.
        self._open_loops: list[Node] = []
        nodes: list[Node] = []
        for inst in fn.instrs():
            if "marker" in inst.op.tags:
                self.runs.append(Run(link(nodes), self._marker(inst, nodes)))
                nodes = []
            else:
                nodes += self._operation(inst)
        self.runs.append(Run(link(nodes), None))
        self._count_mentions()
        self._give_arrays_channels()

    def _marker(self, inst: Instr, before: list[Node]) -> Node:
        """Both ends of a loop mention what must live through it, which keeps that in its register."""
        marker = Node(inst, Unit.MARKER)
        marker.mentioned = [self._variable(reg) for reg in inst.regs()]
        if self._open_loops:  # Arrays and ids last as long as the outermost loop that uses them.
            for node in before:
                lasting = [each for each in node.mentioned if each.is_array or each.fixed_register != UNSET]
                self._open_loops[0].mentioned += lasting
        if marker.name == "LOOP":
            self._open_loops.append(marker)
        elif marker.name == "ENDLOOP":
            marker.mentioned = self._open_loops.pop().mentioned
        return marker

    def _count_mentions(self) -> None:
        nodes = [node for run in self.runs for node in run.nodes]
        markers = [run.marker for run in self.runs if run.marker is not None]
        for node in nodes + markers:
            node.mentioned = list(dict.fromkeys(node.mentioned))
            for variable in node.mentioned:
                variable.mentions += 1

    def _give_arrays_channels(self) -> None:
        """The longest array goes first, and each to the channel that holds the least so far."""
        lengths = [0] * len(CHANNELS)
        for array in sorted(self._arrays.values(), key=lambda each: -each.length):
            array.fixed_channel = emptiest_channel(CHANNELS_FROM_W, lengths)
            lengths[array.fixed_channel] += array.length

    def _new_variable(self, length: int = 1, is_array: bool = False) -> Variable:
        self.variables.append(Variable(len(self.variables), length, is_array))
        return self.variables[-1]

    def _variable(self, reg: Reg) -> Variable:
        variable = self._of_register.get(reg)
        if variable is None:
            variable = self._of_register[reg] = self._new_variable()
            variable.reg = reg
            if reg.physical:
                variable.fixed_register, variable.fixed_channel = divmod(reg.unit, len(CHANNELS))
        return variable

    def _array(self, number: int) -> Variable:
        if number not in self._arrays:
            self._arrays[number] = self._new_variable(self.fn.stack[number].size // 4, is_array=True)
        return self._arrays[number]

    def _source(self, operand: Operand) -> Source:
        return Source(self._variable(operand)) if isinstance(operand, Reg) else constant_source(operand)

    def _operation(self, inst: Instr) -> list[Node]:
        """The node for an instruction, among the moves that it needs."""
        node = Node(inst, _unit(inst))
        node.results = [self._variable(reg) for reg in inst.defs]
        for arg, declared in zip(inst.args, inst.op.uses, strict=False):
            if declared.cls is not None:
                node.sources.append(self._source(arg))
        nodes = [node]
        if node.name.startswith("ARRAY"):
            self._access_array(node)
        elif node.unit is Unit.FETCH and len(node.results) > 1:
            nodes = [node, *self._bind_results(node)]
        elif node.unit is Unit.STORE:
            index_channel, data_channels = inst.op.tags["at"].split(",")
            data_moves = self._bind_sources(node, 1, data_channels)
            index_moves = self._bind_sources(node, 0, index_channel)
            nodes = [*data_moves, *index_moves, node]
        elif node.unit is Unit.X and node.results:  # An LDS operation, whose result arrives in a queue.
            node.queue_reader = self._move(inst, node.results.pop(), constant_source("OQAP"))
            nodes = [node, node.queue_reader]
        for each in nodes:
            each.mentioned += each.variables_read() + each.results
        return nodes

    def _move(self, cause: Instr, result: Variable, source: Source) -> Node:
        node = Node(Instr(self.fn.machine.isa["MOV"], [], [], cause.block), Unit.ANY)
        node.inst.origin = cause.origin
        node.cause = cause
        node.results = [result]
        node.sources = [source]
        return node

    def _access_array(self, node: Node) -> None:
        """Makes an ARRAY_READ or an ARRAY_WRITE a MOV. An index that is not a number goes through AR."""
        inst = node.inst
        index = node.sources.pop(0)
        array = self._array(inst.imm(1))
        offset = inst.imm(2)
        if isinstance(inst.args[0], int):
            offset = ((offset + inst.imm(0)) & ones(32)) % array.length  # Even an undefined access stays inside.
        else:
            node.index = index.variable or inst.args[0]
            node.index_loader = Node(Instr(self.fn.machine.isa["MOVA_INT"], [], [], inst.block), Unit.X)
            node.index_loader.cause = inst
            node.index_loader.sources = [index]
            node.mentioned = node.index_loader.variables_read()
        node.name = "MOV"
        if node.results:
            node.sources = [Source(array, offset, relative=node.index_loader is not None)]
        else:
            node.results = [array]
            node.result_offset = offset

    def _bind_results(self, fetch: Node) -> list[Node]:
        """Puts the results of a wide fetch in one register. Gives the moves that must follow it."""
        wanted = fetch.results
        fetch.results = self._bind(wanted, CHANNELS[: len(wanted)])
        pairs = zip(wanted, fetch.results, strict=True)
        return [self._move(fetch.inst, old, Source(new)) for old, new in pairs if new is not old]

    def _bind_sources(self, store: Node, first: int, letters: str) -> list[Node]:
        """Puts a store's sources from `first` on in these channels of one register. Gives the moves that it needs."""
        moves = []
        wanted = store.variables_read()[first : first + len(letters)]
        for offset, (old, new) in enumerate(zip(wanted, self._bind(wanted, letters), strict=True)):
            if new is not old:
                moves.append(self._move(store.inst, new, Source(old)))
                store.sources[first + offset] = Source(new)
        return moves

    def _bind(self, variables: list[Variable], letters: str) -> list[Variable]:
        """Ties variables to these channels of one register. A new one stands in for each that is tied otherwise."""
        pairs = [(variable, CHANNELS.index(letter)) for variable, letter in zip(variables, letters, strict=True)]
        if all([variables[0].mates.get(channel) is variable for variable, channel in pairs]):
            return variables
        shares_register = len(variables) > 1
        mates: dict[int, Variable] = {}
        bound = []
        for variable, channel in pairs:
            is_taken = variable.fixed_channel not in (UNSET, channel) or (shares_register and bool(variable.mates))
            chosen = self._new_variable() if is_taken else variable
            chosen.reg = variable.reg
            chosen.fixed_channel = channel
            if shares_register:
                mates[channel] = chosen
                chosen.mates = mates
            bound.append(chosen)
        return bound
