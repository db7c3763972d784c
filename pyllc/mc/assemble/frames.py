"""Call-frame information, as `.eh_frame` holds it: an entry for each function, after a common one that it names."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyllc.mc import fragments as F
from pyllc.mc.assemble.contents import Location, Source, failure
from pyllc.mc.assemble.leb import leb
from pyllc.mc.expressions import GOT_ENTRY, HERE, Ref, Term, combine

# DWARF's DW_CFA codes, for steps whose operands are all unsigned numbers.
PLAIN_STEPS: Final = {
    "undefined": 0x07, "same_value": 0x08, "register": 0x09, "remember_state": 0x0A, "restore_state": 0x0B,
    "def_cfa": 0x0C, "def_cfa_register": 0x0D, "def_cfa_offset": 0x0E, "negate_ra_state": 0x2D,
}  # fmt: skip
# These three have a number of up to six bits in the same byte.
ADVANCE: Final = 0x40
OFFSET: Final = 0x80
RESTORE: Final = 0xC0
LONG_ADVANCES: Final = {1: 0x02, 2: 0x03, 4: 0x04}  # By the bytes of the distance.
OFFSET_EXTENDED: Final = 0x05
RESTORE_EXTENDED: Final = 0x06
OFFSET_SIGNED: Final = 0x11
# The encodings of a pointer.
PC_RELATIVE: Final = 0x10
INDIRECT: Final = 0x80
CODE_POINTER: Final = PC_RELATIVE | 0x0B
POINTER_SIZES: Final = {0x02: 2, 0x03: 4, 0x04: 8, 0x0A: 2, 0x0B: 4, 0x0C: 8}  # By the low bits; 0 is an address's.
AUGMENTATIONS: Final = {"signal_frame": "S", "b_key_frame": "B"}


class FrameConventions:
    """A target's DWARF numbers for its stack pointer and return address, and the units of code and of saved slots."""

    def __init__(self, stack_pointer: int, return_address: int, code_unit: int, slot_unit: int) -> None:
        self.stack_pointer = stack_pointer
        self.return_address = return_address
        self.code_unit = code_unit
        self.slot_unit = slot_unit


class Frame:
    """The steps of one function."""

    def __init__(self, start: Location) -> None:
        self.start = start
        self.end = start
        self.steps: list[tuple[F.Cfi, Location, Source | None]] = []
        self.pointers: dict[str, tuple[int, Term]] = {}  # The encoding and address of `personality` and `lsda`.
        self.letters = ""  # Of the augmentations that have no data.

    def add(self, cfi: F.Cfi, location: Location, source: Source | None) -> None:
        if cfi.step in ("personality", "lsda"):
            encoding, address = cfi.operands
            assert isinstance(encoding, int)
            has_size = encoding & 0x0F == 0 or encoding & 0x0F in POINTER_SIZES
            if encoding & 0x60 or not 0 <= encoding < 256 or not has_size:
                raise failure(source, "this encoding of a pointer is not supported")
            self.pointers[cfi.step] = encoding, address
        elif cfi.step in AUGMENTATIONS:
            self.letters += AUGMENTATIONS[cfi.step]
        else:
            self.steps.append((cfi, location, source))


class Program:
    """The instructions of one entry."""

    def __init__(self, conventions: FrameConventions, address: int) -> None:
        self.conventions = conventions
        self.address = address
        self.data = bytearray()
        self.cfa_offsets = [0]  # The current one is last, after those that are remembered.

    def advance(self, address: int) -> None:
        units, rest = divmod(address - self.address, self.conventions.code_unit)
        if rest:
            raise ValueError("the step is not at an instruction")
        self.address = address
        if 0 < units < ADVANCE:
            self.data.append(ADVANCE | units)
        elif units:
            size = next(size for size in LONG_ADVANCES if units >> 8 * size == 0)
            self.data += bytes([LONG_ADVANCES[size]]) + units.to_bytes(size, "little")

    def step(self, name: str, numbers: list[int]) -> None:
        """Raises ValueError for one that cannot be encoded."""
        if name == "adjust_cfa_offset":
            self.step("def_cfa_offset", [self.cfa_offsets[-1] + numbers[0]])
        elif name == "rel_offset":
            self._offset(numbers[0], numbers[1] - self.cfa_offsets[-1])
        elif name == "offset":
            self._offset(numbers[0], numbers[1])
        elif name == "restore":
            self._with_register(RESTORE, RESTORE_EXTENDED, numbers[0])
        elif name == "escape":
            self.data += bytes([number & 0xFF for number in numbers])
        else:
            self._plain(name, numbers)

    def _plain(self, name: str, numbers: list[int]) -> None:
        if min(numbers, default=0) < 0:
            raise ValueError("a negative offset is not supported here")
        self.data += bytes([PLAIN_STEPS[name]]) + b"".join([leb(number) for number in numbers])
        if name in ("def_cfa", "def_cfa_offset"):
            self.cfa_offsets[-1] = numbers[-1]
        elif name == "remember_state":
            self.cfa_offsets.append(self.cfa_offsets[-1])
        elif name == "restore_state" and len(self.cfa_offsets) > 1:
            self.cfa_offsets.pop()

    def _with_register(self, short: int, extended: int, register: int) -> None:
        self.data += bytes([short | register]) if register < ADVANCE else bytes([extended]) + leb(register)

    def _offset(self, register: int, offset: int) -> None:
        slots, rest = divmod(offset, self.conventions.slot_unit)
        if rest:
            raise ValueError(f"the offset is not a multiple of {abs(self.conventions.slot_unit)}")
        if slots < 0:
            self.data += bytes([OFFSET_SIGNED]) + leb(register) + leb(slots, signed=True)
        else:
            self._with_register(OFFSET, OFFSET_EXTENDED, register)
            self.data += leb(slots)


class FrameTable:
    """The fragments of the section, from frames that are laid out. `label_at` names a location."""

    def __init__(self, conventions: FrameConventions, word: int, label_at: Callable[[Location], str]) -> None:
        self.conventions = conventions
        self.word = word
        self.label_at = label_at
        self.code_pointer = CODE_POINTER  # The encoding of the start of a function.
        self.names_got = False  # Whether an indirect pointer stands for its symbol's entry in the GOT.
        self.out: list[F.Fragment] = [F.Align(word)]
        self.size = 0
        self._common: dict[tuple[object, ...], int] = {}  # Where each common entry is.

    def add(self, frame: Frame) -> None:
        lsda = frame.pointers.get("lsda")
        key = (frame.pointers.get("personality"), None if lsda is None else lsda[0], frame.letters)
        if key not in self._common:
            self._common[key] = self.size
            self._entry(self._common_fields(frame))
        extra = [] if lsda is None else [self._pointer(lsda[0], lsda[1])]
        start = self._pointer(self.code_pointer, Ref(self.label_at(frame.start)))
        fields: list[F.Value | F.Bytes] = [
            F.Value(4, self.size + 4 - self._common[key]),
            start,
            F.Value(start.size, frame.end.address - frame.start.address),
            F.Value(1, sum([pointer.size for pointer in extra])),
        ]
        self._entry([*fields, *extra, F.Bytes(self._program(frame))])

    def _pointer(self, encoding: int, address: Term) -> F.Value:
        if self.names_got and encoding & INDIRECT and isinstance(address, Ref):
            address = Ref(address.name, address.addend, GOT_ENTRY)
        term = combine("-", address, Ref(HERE)) if encoding & PC_RELATIVE else address
        return F.Value(POINTER_SIZES.get(encoding & 0x0F, self.word), term)

    def _common_fields(self, frame: Frame) -> list[F.Value | F.Bytes]:
        """The letters of its augmentation say which data follow."""
        conventions, letters = self.conventions, "z"
        data: list[F.Value] = []
        if "personality" in frame.pointers:
            encoding, address = frame.pointers["personality"]
            letters += "P"
            data += [F.Value(1, encoding), self._pointer(encoding, address)]
        if "lsda" in frame.pointers:
            letters += "L"
            data.append(F.Value(1, frame.pointers["lsda"][0]))
        letters += "R" + frame.letters
        data.append(F.Value(1, self.code_pointer))
        version = b"\1"
        head = bytes(4) + version + letters.encode() + b"\0"
        head += leb(conventions.code_unit) + leb(conventions.slot_unit, signed=True) + leb(conventions.return_address)
        at_entry = Program(conventions, 0)
        at_entry.step("def_cfa", [conventions.stack_pointer, 0])
        return [F.Bytes(head), F.Value(1, sum([value.size for value in data])), *data, F.Bytes(bytes(at_entry.data))]

    def _program(self, frame: Frame) -> bytes:
        program = Program(self.conventions, frame.start.address)
        for cfi, location, source in frame.steps:
            try:
                program.advance(location.address)
                program.step(cfi.step, [operand for operand in cfi.operands if isinstance(operand, int)])
            except ValueError as reason:
                raise failure(source, str(reason)) from None
        return bytes(program.data)

    def _entry(self, fields: list[F.Value | F.Bytes]) -> None:
        """Its length, its fields, and no-ops up to a multiple of four bytes."""
        size = sum([field.size if isinstance(field, F.Value) else len(field.data) for field in fields])
        padding = -size % 4
        self.out += [F.Value(4, size + padding), *fields, F.Zeros(padding)]
        self.size += 4 + size + padding
