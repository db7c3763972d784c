"""Gives registers to the variables of a schedule, whose channels are already chosen: first fit, with no spilling."""

from __future__ import annotations

from pyllc.targets.r600.codegen.schedule.graph import Graph
from pyllc.targets.r600.codegen.schedule.nodes import UNSET, Variable
from pyllc.targets.r600.limits import MOST_SOURCES
from pyllc.targets.r600.registers import CHANNELS


class RegisterFile:
    def __init__(self) -> None:
        self.busy: list[list[int]] = [[] for _ in CHANNELS]  # By channel and register, a bit for each time.

    @property
    def used(self) -> int:
        return max([len(channel) for channel in self.busy])

    def first_fit(self, variables: list[Variable], lowest: int) -> int:
        """The first register from `lowest` on in which each of these finds its channel free for its whole life."""
        lifetimes = [_lifetime(variable) for variable in variables]
        register = lowest
        while not self._fits(variables, lifetimes, register):
            register += 1
        return register

    def _fits(self, variables: list[Variable], lifetimes: list[int], register: int) -> bool:
        for variable, lifetime in zip(variables, lifetimes, strict=True):
            for times in self.busy[variable.channel][register : register + variable.length]:
                if times & lifetime:
                    return False
        return True

    def assign(self, variable: Variable, register: int) -> None:
        variable.register = register
        channel, lifetime = self.busy[variable.channel], _lifetime(variable)
        end = register + variable.length
        while len(channel) < end:
            channel.append(0)
        for each in range(register, end):
            channel[each] |= lifetime


def _lifetime(variable: Variable) -> int:
    """A bit for each time from a variable's start to its end, both included."""
    return (1 << (variable.end + 1)) - (1 << variable.start)


def _turn(variable: Variable) -> int:
    """Ids go first, as they have no choice; then arrays, which need neighbouring registers; then the rest by start."""
    if variable.fixed_register != UNSET:
        return -2
    return -1 if variable.is_array else variable.start


def _note_unmasked_results(graph: Graph) -> None:
    """Gives a register even to an unread result, if its instruction has no write mask."""
    for run in graph.runs:
        for node in run.nodes:
            if not node.is_alu or len(node.sources) == MOST_SOURCES:
                for variable in node.results:
                    variable.in_register = True


def allocate(graph: Graph) -> int:
    """Gives the number of registers that it has used. A variable that only PV and PS carry gets none."""
    _note_unmasked_results(graph)
    registers = RegisterFile()
    variables = [variable for variable in graph.variables if variable.in_register and variable.start != UNSET]
    for variable in sorted(variables, key=_turn):
        if variable.register != UNSET and variable.fixed_register == UNSET:  # It got one with its mates.
            continue
        together = list(variable.mates.values()) or [variable]
        register = registers.first_fit(together, max(variable.fixed_register, 0))
        for each in together:
            registers.assign(each, register)
    return max(1, registers.used)
