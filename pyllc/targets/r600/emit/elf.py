"""Assembles R600 text into a relocatable ELF file, as no assembler exists.

The file suits Mesa's loader, which uploads the whole words of `.text` and applies no relocation. It also shares
`.AMDGPU.config` equally among the global symbols, so those are exactly the kernels.
"""

from __future__ import annotations

import struct
from typing import Final

from pyllc.targets.r600.emit.encode import encode
from pyllc.targets.r600.emit.text import Program, read, terms
from pyllc.targets.r600.gpus import Gpu

EM_AMDGPU: Final = 224
R_AMDGPU_ABS32: Final = 6
HEADER_SIZE: Final = 52
SECTION_HEADER_SIZE: Final = 40
TEXT: Final = 2  # Section numbers.
SYMBOLS: Final = 5
START_OF_TEXT: Final = 1  # The number of the section's own symbol.
STT_OBJECT: Final = 1
STT_FUNC: Final = 2
STT_SECTION: Final = 3
STB_GLOBAL: Final = 1
VISIBILITIES: Final = {".hidden": 2, ".protected": 3}


class Strings:
    def __init__(self) -> None:
        self.data = bytearray(1)

    def add(self, text: str) -> int:
        start = len(self.data)
        self.data += text.encode(errors="surrogateescape") + b"\0"
        return start


def fill(program: Program) -> list[int]:
    """Puts the code, the numbers and the symbols' offsets in the image. Gives the places that hold an address."""
    numbers, addresses = list(program.numbers), []
    for name, kernel in program.kernels.items():
        numbers += [(program.symbols[name] + 4 * n, 4, str(word)) for n, word in enumerate(encode(kernel, program.gpu))]
    for place, size, expression in sorted(numbers):
        program.image[place : place + size] = (program.value(expression) % 256**size).to_bytes(size, "little")
        if size >= 4 and sum([sign for sign, _ in terms(expression)[0]]) == 1:
            addresses.append(place)
    program.image += bytes(-len(program.image) % 4)
    return addresses


def _symbol(program: Program, name: str, strings: Strings) -> bytes:
    kind = STB_GLOBAL << 4 | STT_FUNC if name in program.kernels else STT_OBJECT
    visibility = sum([code for word, code in VISIBILITIES.items() if (word, name) in program.directives])
    return struct.pack("<3I2BH", strings.add(name), program.symbols[name], program.sizes[name], kind, visibility, TEXT)


def object_file(text: str, gpu: Gpu) -> bytes:
    program, strings = read(text, gpu), Strings()
    entries = b"".join([struct.pack("<2I", place, START_OF_TEXT << 8 | R_AMDGPU_ABS32) for place in fill(program)])
    tables = [name for name in program.sizes if name not in program.kernels]
    symbols = bytes(16) + struct.pack("<3I2BH", 0, 0, 0, STT_SECTION, 0, TEXT)
    symbols += b"".join([_symbol(program, name, strings) for name in [*tables, *program.kernels]])
    first_global = START_OF_TEXT + 1 + len(tables)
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
