"""Assembles R600 text into a relocatable ELF file, as no assembler exists."""

from __future__ import annotations

import struct
from typing import Final

from pyllc.targets.r600.encode import encode
from pyllc.targets.r600.gpus import Gpu
from pyllc.targets.r600.text import Program, read, terms

EM_AMDGPU: Final = 224
R_AMDGPU_ABS32: Final = 6
HEADER_SIZE: Final = 52
SECTION_HEADER_SIZE: Final = 40
TEXT: Final = 2  # Section numbers.
SYMBOLS: Final = 5
VISIBILITIES: Final = {".hidden": 2, ".protected": 3}


class Strings:
    def __init__(self) -> None:
        self.data = bytearray(1)

    def add(self, text: str) -> int:
        start = len(self.data)
        self.data += text.encode(errors="surrogateescape") + b"\0"
        return start


def fill(program: Program) -> list[tuple[int, str]]:
    """Puts the code and the numbers in the image. Gives the places to which a symbol's address must be added."""
    numbers, relocations = list(program.numbers), []
    for name, kernel in program.kernels.items():
        numbers += [(program.symbols[name] + 4 * n, 4, str(word)) for n, word in enumerate(encode(kernel, program.gpu))]
    for place, size, expression in sorted(numbers):
        symbol, value = terms(expression)
        program.image[place : place + size] = (value % 256**size).to_bytes(size, "little")
        relocations += [(place, symbol)] * bool(symbol)
    return relocations


def _binding(program: Program, name: str) -> int:
    directives = program.directives
    return 2 if (".weak", name) in directives else int((".globl", name) in directives or name not in program.symbols)


def _symbol(program: Program, name: str, strings: Strings) -> bytes:
    kind = 2 if name in program.kernels else int(name in program.sizes)
    visibility = sum([code for word, code in VISIBILITIES.items() if (word, name) in program.directives])
    place = (strings.add(name), program.symbols.get(name, 0), program.sizes.get(name, 0))
    return struct.pack(
        "<3I2BH", *place, _binding(program, name) << 4 | kind, visibility, TEXT * (name in program.symbols)
    )


def object_file(text: str, gpu: Gpu) -> bytes:
    program, strings = read(text, gpu), Strings()
    relocations = fill(program)
    names = sorted(
        dict.fromkeys([*program.sizes, *[name for _, name in relocations]]), key=lambda n: _binding(program, n)
    )
    numbers = {name: number for number, name in enumerate(names, 1)}
    symbols = bytes(16) + b"".join([_symbol(program, name, strings) for name in names])
    entries = b"".join([struct.pack("<2I", place, numbers[name] << 8 | R_AMDGPU_ABS32) for place, name in relocations])
    first_global = 1 + sum([not _binding(program, name) for name in names])
    sections: list[tuple[int, bytes | bytearray, int, int, int, int, int, int]] = [
        # Name, contents, type, flags, link, info, alignment and the size of an entry.
        (strings.add(".strtab"), strings.data, 3, 0, 0, 0, 1, 0),
        (strings.add(".text"), program.image, 1, 6, 0, 0, 256, 0),
        (strings.add(".rel.text"), entries, 9, 0x40, SYMBOLS, TEXT, 4, 8),
        (strings.add(".AMDGPU.config"), struct.pack(f"<{len(program.config)}I", *program.config), 1, 0, 0, 0, 1, 0),
        (strings.add(".symtab"), symbols, 2, 0, 1, first_global, 4, 16),
    ]
    body, table = bytearray(HEADER_SIZE), bytes(SECTION_HEADER_SIZE)
    for title, contents, kind, flags, link, info, align, entry in sections:
        body += bytes(-len(body) % align)
        table += struct.pack("<10I", title, kind, flags, 0, len(body), len(contents), link, info, align, entry)
        body += contents
    body += bytes(-len(body) % 4)
    layout = (len(body), gpu.machine, HEADER_SIZE, 0, 0, SECTION_HEADER_SIZE, len(sections) + 1, 1)
    return struct.pack("<16s2H5I6H", b"\x7fELF\1\1\1", 1, EM_AMDGPU, 1, 0, 0, *layout) + body[HEADER_SIZE:] + table
