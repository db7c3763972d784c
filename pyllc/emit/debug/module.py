"""The debug information of a module, for the emitter. Only a module that has some imports this."""

from __future__ import annotations

from typing import Final

from pyllc.emit.debug.dwarf.function import FunctionDescriber, FunctionEntries
from pyllc.emit.debug.dwarf.globals import Globals
from pyllc.emit.debug.dwarf.sections import SectionWriter
from pyllc.emit.debug.dwarf.types import Types
from pyllc.emit.debug.dwarf.unit import Unit
from pyllc.emit.debug.files import FIRST_FILE, SourceFiles
from pyllc.emit.debug.lines import LineRows
from pyllc.emit.debug.listing import Listing
from pyllc.emit.debug.marks import Marks
from pyllc.emit.debug.target import DebugTarget
from pyllc.emit.debug.variables.stack_code import Surroundings
from pyllc.ir import module as ir
from pyllc.ir.metadata import Node
from pyllc.mc import fragments as F
from pyllc.mc.format import ObjectFormat
from pyllc.mir.function import Function
from pyllc.support.options import Options

OLDEST_VERSION: Final = 4
NEWEST_VERSION: Final = 5


class ModuleDebug:
    """`units` are the DICompileUnits that ask for debug information."""

    def __init__(
        self, module: ir.Module, units: list[Node], format: ObjectFormat, target: DebugTarget, options: Options
    ) -> None:
        self.module = module
        self.units = dict.fromkeys(units)
        self.format = format
        self.target = target
        self.options = options
        self.asked_version = options.dwarf_version or module.flag("Dwarf Version") or OLDEST_VERSION
        self.version = min(max(self.asked_version, OLDEST_VERSION), NEWEST_VERSION)
        self.files = SourceFiles(module.metadata, units, self.version)
        self.types = Types(self.files)

    def warnings(self) -> list[str]:
        """For what has been asked for, and is given in another form or left out."""
        found = []
        if self.asked_version != self.version:
            found.append(f"DWARF {self.asked_version} is not supported, so this is DWARF {self.version}")
        if self.module.flag("CodeView"):
            found.append("CodeView is not supported, so the debug information is DWARF")
        if self.module.flag("DWARF64"):
            found.append("64-bit DWARF is not supported, so this is 32-bit DWARF")
        if self.options.split_dwarf_file or any([unit.written("splitDebugFilename") for unit in self._described()]):
            found.append("split DWARF is not supported, so all debug information stays in the object file")
        if self.options.generate_type_units:
            found.append("type units are not supported, so types stay in their compile unit")
        if any([unit.node("macros").present for unit in self.units]):
            found.append("macros are left out of the debug information")
        return found

    def _described(self) -> list[Node]:
        """The units that get entries. The others want only lines, or stand for a precompiled header or module."""
        wanted = [unit for unit in self.units if unit.written("emissionKind") != "DebugDirectivesOnly"]
        return [unit for unit in wanted if not unit.number("dwoId")]

    def _surroundings(self) -> Surroundings:
        return Surroundings(self.target, self.format, self.module.layout.pointer_bits())

    def describe(self, fn: Function, marks: Marks) -> None:
        """Adds a function's rows and labels to its marks, and its entries as a last fragment."""
        subprogram = self.module.attached(fn.source, "dbg")
        if subprogram.node("unit") not in self.units:
            marks.at_start.append(F.SourceLine(FIRST_FILE, 0, 0, 0))  # Or it would go with the last row.
            return
        listing = Listing(fn, self.format, self.target)
        lines = LineRows(listing, subprogram, self.files)
        if not listing.instrs or listing.instrs[0] not in lines.rows:
            marks.at_start.append(lines.first)
        for inst, row in lines.rows.items():
            marks.before.setdefault(inst, []).append(row)
        surroundings = self._surroundings()
        surroundings.fn = fn
        marks.last.append(FunctionDescriber(listing, subprogram, self.types, surroundings, self.version).entries())
        marks.labels_after = listing.labels

    def sections(self, functions: list[list[F.Fragment]]) -> list[F.Fragment]:
        """It takes each function's entries off the end of its fragments."""
        by_unit: dict[Node, list[FunctionEntries]] = {}
        for fragments in functions:
            entries = fragments[-1] if fragments else None
            if isinstance(entries, FunctionEntries):
                fragments.pop()
                by_unit.setdefault(self.module.metadata[entries.entries[0].node].node("unit"), []).append(entries)
        writer = SectionWriter(self.format, self.version, self.module.layout.pointer_bits() // 8)
        variables = Globals(self.module, self._surroundings())
        for node in self._described():
            unit = Unit(node, self.types, by_unit.get(node, []))
            variables.add_to(unit)
            unit.finish()
            if unit.root.children:
                writer.add(unit)
        return writer.fragments() if writer.info.size else []
