"""Literals and the reach of calls.

`l32r` reads from up to 256 KiB before itself. Each text section has a literal section, which the linker puts ahead of
it, so a larger one is cut into several of the same name. A very large function has islands of them too.
Functions are emitted apart from one another, with placeholders for what only the whole file decides: which literals
they share, and which calls need a veneer.

llvm-mc 22 can encode an `l32r` wrongly if it resolves the label itself. So literals are in a section of their own, and
those of islands have global names.
"""

from __future__ import annotations

from typing import Final

from pyllc.mc import fragments as F
from pyllc.mc.elf.section import ElfSection
from pyllc.mc.expressions import Deferred, Ref, Term
from pyllc.targets.xtensa.mc.sections import literal_section

# In bytes, with room for relaxed branches, and for what the assembler may add.
LONGEST_SECTION: Final = 230_000  # With its literals.
LONGEST_JUMP: Final = 110_000
VENEER_SIZE: Final = 8
VENEER_REGISTER: Final = 9


class FunctionStart(F.Placeholder):
    """A function's first fragment. `size` is the most bytes that it and its veneers can take."""

    def __init__(self, section: ElfSection, name: str, size: int) -> None:
        self.section = section
        self.name = name
        self.size = size


class Island(F.Placeholder):
    """Room for the literals of the code that follows."""


class AmongLiterals(F.Placeholder):
    """What follows goes in the section of the function's literals."""


class Literal(Deferred):
    """The address of a word that holds this value."""

    def __init__(self, value: Term) -> None:
        self.value = value


class Callee(Deferred):
    """A function, which has the label `direct` if it is within reach. A jump reaches less far than a call."""

    def __init__(self, function: Ref, direct: str, is_jump: bool) -> None:
        self.function = function
        self.direct = direct
        self.is_jump = is_jump


class Piece:
    """A text section, or one of the several that it is cut into. The number 0 is the first."""

    def __init__(self, section: ElfSection, number: int) -> None:
        self.section = section.renamed(section.name, number) if number else section
        self.first = not number
        self.size = 0
        self.values: set[Term] = set()
        self.labels: dict[Term, str] = {}
        self.veneers: dict[Ref, tuple[str, int]] = {}  # The label and offset of the latest for each callee.


def _start(function: list[F.Fragment]) -> FunctionStart:
    assert isinstance(function[0], FunctionStart)
    return function[0]


def _literal_values(function: list[F.Fragment]) -> set[Term]:
    last_operands = [each.operands[-1] for each in function if isinstance(each, F.Instruction) and each.operands]
    return {operand.value for operand in last_operands if isinstance(operand, Literal)}


class Linker:
    """Settles the placeholders of all functions. `salt` keeps the global names of one file from another's."""

    def __init__(self, functions: list[list[F.Fragment]], salt: str) -> None:
        self.functions = functions
        self.salt = salt
        self.homes: dict[str, tuple[Piece, int]] = {}  # Each function's piece, and its offset there.
        self.veneers: list[str] = []  # Their labels.
        self._labels = 0
        pieces: dict[tuple[object, ...], list[Piece]] = {}
        for function in functions:
            start, values = _start(function), _literal_values(function)
            cut = pieces.setdefault(start.section.key, [Piece(start.section, 0)])
            if cut[-1].size and cut[-1].size + start.size + 4 * (len(cut[-1].values) + len(values)) > LONGEST_SECTION:
                cut.append(Piece(start.section, len(cut)))
            self.homes[start.name] = cut[-1], cut[-1].size
            cut[-1].size += start.size
            cut[-1].values.update(values)

    def fragments(self) -> list[F.Fragment]:
        return [fragment for function in self.functions for fragment in FunctionLinker(self, function).fragments()]

    def new_label(self, prefix: str) -> str:
        self._labels += 1
        return f"{prefix}{self._labels - 1}"


class FunctionLinker:
    def __init__(self, linker: Linker, function: list[F.Fragment]) -> None:
        self.linker = linker
        self.function = function
        self.piece, self.start = linker.homes[_start(function).name]
        self.end = self.start + _start(function).size
        self.labels = self.piece.labels  # Of the literals within reach.
        self.pool: list[F.Fragment] = []  # The new ones for the section of literals.
        self.island: list[F.Fragment] | None = None  # The latest, which takes them in its place.
        self.veneers: list[F.Fragment] = []

    def fragments(self) -> list[F.Fragment]:
        stretches: list[list[F.Fragment]] = [[]]  # Of code, and of islands between them.
        for fragment in self.function[1:]:
            if isinstance(fragment, Island):
                self.island, self.labels = [F.Align(4)], {}
                stretches += [self.island, []]
                continue
            if isinstance(fragment, F.Instruction) and fragment.operands:
                self._settle(fragment.operands)
            is_switch = isinstance(fragment, AmongLiterals)
            stretches[-1].append(literal_section(self.piece.section) if is_switch else fragment)
        section = self.piece.section
        ahead: list[F.Fragment] = [literal_section(section), F.Align(4), *self.pool] if self.pool else []
        return [*ahead, section, *self.veneers, *[fragment for stretch in stretches for fragment in stretch]]

    def _settle(self, operands: list[F.Operand]) -> None:
        last = operands[-1]
        if isinstance(last, Literal):
            operands[-1] = self._literal(last.value)
        elif isinstance(last, Callee):
            operands[-1] = Ref(last.direct) if self._reaches(last) else self._veneer(last.function)

    def _literal(self, value: Term) -> Ref:
        if value in self.labels:
            return Ref(self.labels[value])
        if self.island is None:
            label = self.linker.new_label(".LCPI")
            self.pool += [F.Label(label), F.Value(4, value)]
        else:
            label = self.linker.new_label(f"__literal.{self.linker.salt}.")
            self.island += [F.Declare(label, F.Trait.GLOBAL), F.Declare(label, F.Trait.HIDDEN)]
            self.island += [F.Label(label), F.Value(4, value)]
        self.labels[value] = label
        return Ref(label)

    def _reaches(self, callee: Callee) -> bool:
        if callee.function.name not in self.linker.homes:
            return False
        home, offset = self.linker.homes[callee.function.name]
        near = not callee.is_jump or max(self.end - offset, offset - self.start) < LONGEST_JUMP
        # GNU as may lengthen a forward call, and puts the literal for that before the first piece.
        return home is self.piece and near and (home.first or offset <= self.start)

    def _veneer(self, function: Ref) -> Ref:
        """A jump through a literal, ahead of this function or of a near one."""
        literal, latest = self._literal(function), self.piece.veneers.get(function)
        if latest is not None and self.end - latest[1] < LONGEST_JUMP:
            return Ref(latest[0])
        label = self.linker.new_label(".Lveneer")
        self.piece.veneers[function] = label, self.start
        self.linker.veneers.append(label)
        self.veneers += [F.Align(4), F.Label(label), F.Instruction("L32Rat", [VENEER_REGISTER, literal])]
        self.veneers.append(F.Instruction("JX", [VENEER_REGISTER]))
        return Ref(label)
