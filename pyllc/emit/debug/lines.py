"""Source lines from debug metadata, and the least DWARF 4 that lets a debugger find them."""

from __future__ import annotations

from typing import Final

from pyllc.emit.symbols import function_end, function_start
from pyllc.ir import module as ir
from pyllc.ir.metadata import Node
from pyllc.mc import fragments as F
from pyllc.mc.expressions import Ref, distance
from pyllc.mc.format import ObjectFormat

DWARF_VERSION: Final = 4
UNIT: Final = 1
SUBPROGRAM: Final = 2
# Each has its number, its tag, whether it has children, and pairs of an attribute and a form up to two zeros.
ABBREVIATIONS: Final = (
    (UNIT, 17, 1, 3, 8, 27, 8, 16, 23, 17, 1, 85, 23, 0, 0),  # name, comp_dir, stmt_list, low_pc, ranges.
    (SUBPROGRAM, 46, 0, 3, 8, 17, 1, 18, 1, 0, 0),  # name, low_pc, high_pc.
    (0,),
)


def _string(text: str) -> F.Fragment:
    return F.Bytes(text.encode(errors="surrogateescape") + b"\0")


class LineTable:
    def __init__(self, module: ir.Module, format: ObjectFormat, wanted: bool = True) -> None:
        self.module = module
        self.format = format
        units = module.metadata["!llvm.dbg.cu"].nodes() if wanted else []
        self.units = [unit for unit in units if unit.string("emissionKind") != "NoDebug"]
        self.paths: dict[str, int] = {}  # The number of each file, from 1.
        self.numbers: dict[Node, int] = {}
        if self.units:
            for file in module.metadata.of_kind("DIFile"):
                folder, name = file.string("directory"), file.string("filename")
                path = name if name.startswith("/") or not folder else f"{folder}/{name}"
                self.numbers[file] = self.paths.setdefault(path, len(self.paths) + 1)

    def files(self) -> list[F.Fragment]:
        return [F.SourceFile(number, path.encode(errors="surrogateescape")) for path, number in self.paths.items()]

    def location(self, reference: str) -> list[F.Fragment]:
        """For a location or for the start of a function, if it has a line."""
        node = self.module.metadata[reference]
        scope = node.node("scope") if node.kind == "DILocation" else node
        line = node.number("scopeLine") or node.number("line")
        file = self.numbers.get(scope.node("file"), 0)
        return [F.SourceLine(file, line, node.number("column"))] if file and line else []

    def _label(self, name: str) -> str:
        return self.format.label(f"debug_{name}")

    def _open(self, section: str) -> list[F.Fragment]:
        return [self.format.debug_section(section), F.Label(self._label(section))]

    def unit(self) -> list[F.Fragment]:
        """One compile unit, with the range and name of each function. The assembler fills the section of lines."""
        functions = [each for each in self.module.definitions() if each.attributes.has("!dbg")]
        if not functions or not self.paths:
            return []
        size, file = self.module.layout.pointer_bits() // 8, self.units[0].node("file")
        start, end = self._label("start"), self._label("end")
        abbreviations = self._open("abbrev") + [F.Bytes(bytes(entry)) for entry in ABBREVIATIONS]

        info: list[F.Fragment] = [self.format.debug_section("info"), F.Value(4, distance(start, end)), F.Label(start)]
        info += [F.Value(2, DWARF_VERSION), F.Value(4, Ref(self._label("abbrev"))), F.Value(1, size)]
        info += [F.Value(1, UNIT), _string(file.string("filename")), _string(file.string("directory"))]
        info += [F.Value(4, Ref(self._label("line"))), F.Value(size, 0), F.Value(4, Ref(self._label("ranges")))]
        ranges = self._open("ranges")
        for function in functions:
            edges = function_start(self.format, function), function_end(self.format, function)
            bounds = [F.Value(size, Ref(edge)) for edge in edges]
            info += [F.Value(1, SUBPROGRAM), _string(self.module.attached(function, "dbg").string("name")), *bounds]
            ranges += bounds
        info += [F.Value(1, 0), F.Label(end)]
        ranges += [F.Value(size, 0), F.Value(size, 0)]
        return [*abbreviations, *info, *ranges, *self._open("line")]
