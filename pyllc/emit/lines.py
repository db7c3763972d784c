"""Source lines from debug metadata: `.file` and `.loc`, and the least DWARF 4 that lets a debugger find them."""

from __future__ import annotations

import re

from pyllc.emit.symbols import string_literal
from pyllc.ir import module as ir
from pyllc.ir.strings import unescape


def _field(node: str, name: str) -> str:
    match = re.search(rf'[( ]{name}: ("[^"]*"|[^,)]+)', node)
    return "" if match is None else match[1]


def _text(node: str, name: str) -> bytes:
    return unescape(_field(node, name) or '""')


class LineTable:
    def __init__(self, module: ir.Module) -> None:
        self.module = module
        units = module.node("!llvm.dbg.cu")
        self.units = [unit for unit in units if _field(module.metadata[unit], "emissionKind") != "NoDebug"]
        self.paths: dict[bytes, int] = {}
        self.numbers: dict[str, int] = {}  # By the reference of a file, or of a scope in it.
        for reference, node in module.metadata.items() if self.units else []:
            if node.startswith("!DIFile("):
                folder, name = _text(node, "directory"), _text(node, "filename")
                path = name if name.startswith(b"/") or not folder else folder + b"/" + name
                self.numbers[reference] = self.paths.setdefault(path, len(self.paths) + 1)

    def files(self) -> list[str]:
        return [f"\t.file\t{number} {string_literal(path)}" for path, number in self.paths.items()]

    def directive(self, reference: str) -> list[str]:
        """For a location or a function."""
        node = self.module.metadata.get(reference, "")
        scope = _field(node, "scope") if "!DILocation(" in node else reference
        if scope not in self.numbers:
            self.numbers[scope] = self.numbers.get(_field(self.module.metadata.get(scope, ""), "file"), 0)
        line, file = _field(node, "scopeLine") or _field(node, "line"), self.numbers[scope]
        return [f"\t.loc\t{file} {line} {_field(node, 'column') or 0}"] if file and line not in ("", "0") else []

    def unit(self) -> list[str]:
        """One compile unit, with the range and name of each function."""
        functions = [each for each in self.module.definitions() if each.attributes.has("!dbg")]
        if not functions or not self.paths:
            return []
        metadata, size = self.module.metadata, self.module.layout.pointer_bits() // 8
        address, file = "\t.quad\t" if size == 8 else "\t.long\t", metadata[_field(metadata[self.units[0]], "file")]
        # A unit: name, comp_dir, stmt_list, low_pc, ranges. A subprogram: name, low_pc, high_pc.
        lines = ['\t.section\t.debug_abbrev,"",@progbits', ".Ldebug_abbrev:"]
        lines += ["\t.byte\t1,17,1, 3,8, 27,8, 16,23, 17,1, 85,23, 0,0", "\t.byte\t2,46,0, 3,8, 17,1, 18,1, 0,0, 0"]
        lines += ['\t.section\t.debug_info,"",@progbits', "\t.long\t.Ldebug_end-.Ldebug_start", ".Ldebug_start:"]
        lines += ["\t.short\t4", "\t.long\t.Ldebug_abbrev", f"\t.byte\t{size}, 1"]
        lines += [f"\t.asciz\t{string_literal(_text(file, name))}" for name in ("filename", "directory")]
        lines += ["\t.long\t.Ldebug_line", f"{address}0", "\t.long\t.Ldebug_ranges"]
        ranges = ['\t.section\t.debug_ranges,"",@progbits', ".Ldebug_ranges:"]
        for function in functions:
            bounds = [f"{address}.Lfunc_{edge}{function.number}" for edge in ("begin", "end")]
            name = _text(metadata[function.attributes.get("!dbg")], "name")
            lines += ["\t.byte\t2", f"\t.asciz\t{string_literal(name)}", *bounds]
            ranges += bounds
        lines += ["\t.byte\t0", ".Ldebug_end:", *ranges, f"{address}0", f"{address}0"]
        return [*lines, '\t.section\t.debug_line,"",@progbits', ".Ldebug_line:"]
