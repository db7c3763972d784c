"""LLVM IR types. All but named structs are interned by their text, so they compare with `is`."""

from __future__ import annotations

from typing import Final

from pyllc.ir.floats import FORMATS_BY_NAME, IEEE_FORMATS

VOID_KIND: Final = 0
INT: Final = 1
FLOAT: Final = 2
POINTER: Final = 3
VECTOR: Final = 4
ARRAY: Final = 5
STRUCT: Final = 6
OTHER: Final = 7  # Labels, metadata, tokens, scalable vectors and target types.


class Type:
    def __init__(self, kind: int, text: str, bits: int = 0) -> None:
        self.kind = kind
        self.text = text
        self.bits = bits  # Of an integer or a float.
        self.space = 0  # Of a pointer.
        self.count = 0  # Of a vector or an array.
        self.fields: list[Type] = []  # A struct's members, or the one element type of a vector or an array.
        self.packed = False
        # Where the types made of it are interned, if it is one module's own. They are then freed with that module.
        self.composites: dict[tuple[int, int, tuple[Type, ...]], Type] | None = None

    @property
    def element(self) -> Type:
        """The element of a vector or an array; any other type is its own."""
        return self.fields[0] if self.kind == VECTOR or self.kind == ARRAY else self

    @property
    def aggregate(self) -> bool:
        return self.kind == STRUCT or self.kind == ARRAY

    def member(self, index: int) -> Type:
        return self.fields[index if self.kind == STRUCT else 0]

    def __repr__(self) -> str:
        return self.text


VOID: Final = Type(VOID_KIND, "void")
FLOAT_BITS: Final = {name: each.bits for name, each in FORMATS_BY_NAME.items()} | {"x86_fp80": 80, "ppc_fp128": 128}
SIMPLE: Final[dict[str, Type]] = {name: Type(FLOAT, name, bits) for name, bits in FLOAT_BITS.items()}
SIMPLE.update({name: Type(OTHER, name) for name in ("label", "metadata", "token", "x86_amx")}, void=VOID)
_COMPOSITE: Final[dict[tuple[int, int, tuple[Type, ...]], Type]] = {}


def integer(bits: int) -> Type:
    text = f"i{bits}"
    if text not in SIMPLE:
        SIMPLE[text] = Type(INT, text, bits)
    return SIMPLE[text]


def ieee_float(bits: int) -> Type:
    return SIMPLE[IEEE_FORMATS[bits].name]


def pointer(space: int = 0) -> Type:
    text = f"ptr addrspace({space})" if space else "ptr"
    if text not in SIMPLE:
        SIMPLE[text] = Type(POINTER, text)
        SIMPLE[text].space = space
    return SIMPLE[text]


def of_module(kind: int, text: str) -> Type:
    """A new type that is not interned, such as a named struct."""
    ty = Type(kind, text)
    ty.composites = {}
    return ty


def _own_table(members: list[Type]) -> dict[tuple[int, int, tuple[Type, ...]], Type] | None:
    for member in members:
        if member.composites is not None:
            return member.composites
    return None


def sequence(kind: int, count: int, element: Type) -> Type:
    """A vector or an array."""
    key, own = (kind, count, tuple([element])), element.composites
    table = _COMPOSITE if own is None else own
    found = table.get(key)
    if found is None:
        text = f"{count} x {element.text}"
        found = table[key] = Type(kind, f"<{text}>" if kind == VECTOR else f"[{text}]")
        found.count, found.fields, found.composites = count, [element], own
    return found


def struct(fields: list[Type], packed: bool = False) -> Type:
    key, own = (STRUCT, int(packed), tuple(fields)), _own_table(fields)
    table = _COMPOSITE if own is None else own
    found = table.get(key)
    if found is None:
        found = table[key] = Type(STRUCT, "{ " + ", ".join([field.text for field in fields]) + " }")
        found.fields, found.packed, found.composites = fields, packed, own
    return found


I1: Final[Type] = integer(1)
I32: Final[Type] = integer(32)
PTR: Final[Type] = pointer()
BFLOAT: Final[Type] = SIMPLE["bfloat"]
