"""Source lines from debug metadata: `.file` and `.loc`, and the least DWARF 4 that lets a debugger find them."""

from __future__ import annotations

from pyllc.emit.data import DIRECTIVES
from pyllc.emit.symbols import text_literal
from pyllc.ir import module as ir
from pyllc.ir.metadata import Node


class LineTable:
    def __init__(self, module: ir.Module, wanted: bool = True) -> None:
        self.module = module
        units = module.metadata["!llvm.dbg.cu"].nodes() if wanted else []
        self.units = [unit for unit in units if unit.string("emissionKind") != "NoDebug"]
        self.paths: dict[str, int] = {}  # The number of each file, from 1.
        self.numbers: dict[Node, int] = {}
        if self.units:
            for file in module.metadata.of_kind("DIFile"):
                folder, name = file.string("directory"), file.string("filename")
                path = name if name.startswith("/") or not folder else f"{folder}/{name}"
                self.numbers[file] = self.paths.setdefault(path, len(self.paths) + 1)

    def files(self) -> list[str]:
        return [f"\t.file\t{number} {text_literal(path)}" for path, number in self.paths.items()]

    def directive(self, reference: str) -> list[str]:
        """The `.loc` for a location or for the start of a function, if it has a line."""
        node = self.module.metadata[reference]
        scope = node.node("scope") if node.kind == "DILocation" else node
        line = node.number("scopeLine") or node.number("line")
        file = self.numbers.get(scope.node("file"), 0)
        return [f"\t.loc\t{file} {line} {node.number('column')}"] if file and line else []

    def unit(self) -> list[str]:
        """One compile unit, with the range and name of each function."""
        functions = [each for each in self.module.definitions() if each.attributes.has("!dbg")]
        if not functions or not self.paths:
            return []
        size = self.module.layout.pointer_bits() // 8
        address, file = f"\t{DIRECTIVES[size]}\t", self.units[0].node("file")
        # A unit: name, comp_dir, stmt_list, low_pc, ranges. A subprogram: name, low_pc, high_pc.
        lines = ['\t.section\t.debug_abbrev,"",@progbits', ".Ldebug_abbrev:"]
        lines += ["\t.byte\t1,17,1, 3,8, 27,8, 16,23, 17,1, 85,23, 0,0", "\t.byte\t2,46,0, 3,8, 17,1, 18,1, 0,0, 0"]
        lines += ['\t.section\t.debug_info,"",@progbits', "\t.long\t.Ldebug_end-.Ldebug_start", ".Ldebug_start:"]
        lines += ["\t.short\t4", "\t.long\t.Ldebug_abbrev", f"\t.byte\t{size}, 1"]
        lines += [f"\t.asciz\t{text_literal(file.string(name))}" for name in ("filename", "directory")]
        lines += ["\t.long\t.Ldebug_line", f"{address}0", "\t.long\t.Ldebug_ranges"]
        ranges = ['\t.section\t.debug_ranges,"",@progbits', ".Ldebug_ranges:"]
        for function in functions:
            bounds = [f"{address}.Lfunc_{edge}{function.number}" for edge in ("begin", "end")]
            name = self.module.attached(function, "dbg").string("name")
            lines += ["\t.byte\t2", f"\t.asciz\t{text_literal(name)}", *bounds]
            ranges += bounds
        lines += ["\t.byte\t0", ".Ldebug_end:", *ranges, f"{address}0", f"{address}0"]
        return [*lines, '\t.section\t.debug_line,"",@progbits', ".Ldebug_line:"]
