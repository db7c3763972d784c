"""LLVM IR as plain objects. Names carry no sigil or quotes."""

from __future__ import annotations

from typing import Final

from pyllc.ir.layout import DataLayout
from pyllc.ir.metadata import Item, MetadataTable, Node
from pyllc.ir.types import PTR, VOID, Type

WEAK: Final = ("weak", "weak_odr", "linkonce", "linkonce_odr", "extern_weak")


class Value:
    def __init__(self, ty: Type) -> None:
        self.type = ty


class Local(Value):
    """An argument, or the result of an instruction."""

    def __init__(self, ty: Type, name: str) -> None:
        self.type = ty
        self.name = name


class Bits(Value):
    """An integer, a float, a null pointer or, with no bit set, a zeroinitializer of any type."""

    def __init__(self, ty: Type, bits: int) -> None:
        self.type = ty
        self.bits = bits


class Undefined(Value):
    """undef or poison."""


class Aggregate(Value):
    """A constant struct, array or vector."""

    def __init__(self, ty: Type, items: list[Value]) -> None:
        self.type = ty
        self.items = items


class Data(Value):
    """A constant array of bytes. One that `blobs` has read may have wider integers, little-endian."""

    def __init__(self, ty: Type, data: bytes) -> None:
        self.type = ty
        self.data = data


class Address(Value):
    """Of a global, or of the block `label` in it."""

    def __init__(self, ty: Type, name: str, label: str = "") -> None:
        self.local_equivalent = False  # Whether any function in this linked image that does the same will do.
        self.type = ty
        self.name = name
        self.label = label


class Expression(Value):
    def __init__(self, instruction: Instruction) -> None:
        self.type = instruction.type
        self.instruction = instruction


class InlineAsm(Value):
    def __init__(self, template: str, constraints: str, flags: list[str]) -> None:
        self.type = PTR
        self.template = template
        self.constraints = constraints
        self.flags = flags


class Metadata(Value):
    """An argument of an intrinsic that is metadata: a reference such as `!7`, or a string such as a predicate."""

    def __init__(self, ty: Type, text: str) -> None:
        self.type = ty
        self.text = text


class Attributes:
    """Words such as `nounwind`, with their arguments as text, and the type of a `byval`, `sret` or `elementtype`."""

    def __init__(self, words: dict[str, str] | None = None) -> None:
        self.words = words or {}
        self.type = VOID

    def has(self, word: str) -> bool:
        return word in self.words

    def get(self, word: str) -> str:
        return self.words.get(word, "")


NO_ATTRIBUTES: Final = Attributes()
NO_WORDS: Final[list[str]] = []


class Signature:
    """What a function declares, or what one call passes."""

    def __init__(self, result: Type) -> None:
        self.result = result
        self.result_attributes = NO_ATTRIBUTES  # They include the calling convention, such as `fastcc`.
        self.types: list[Type] = []
        self.attributes: list[Attributes] = []
        self.fixed = -1  # The number of named parameters of a variadic function, else -1.
        self.function_attributes = NO_ATTRIBUTES
        self.bundled = ""  # The function that an operand bundle of the call names.

    def add(self, ty: Type, attributes: Attributes = NO_ATTRIBUTES) -> None:
        self.types.append(ty)
        self.attributes.append(attributes)


class Instruction:
    """A call's operands are its callee and its arguments. A phi's and a switch's pair up with their labels."""

    def __init__(self, opcode: str) -> None:
        self.opcode = opcode
        self.name = ""
        self.type = VOID
        self.operands: list[Value] = []
        self.labels = NO_WORDS
        self.words = NO_WORDS  # Flags, predicate, operation, orderings and operand bundle tags, as written.
        self.subject = VOID  # The type that an alloca reserves or a getelementptr indexes.
        self.align = 0
        self.signature: Signature | None = None
        self.metadata: dict[str, str] | None = None
        self.records = NO_WORDS  # The text of the debug records ahead of it.

    def attached(self, kind: str) -> str:
        """The reference, such as `!7`, of the metadata of this kind, or nothing."""
        return "" if self.metadata is None else self.metadata.get(kind, "")


class BasicBlock:
    def __init__(self, name: str) -> None:
        self.name = name
        self.instructions: list[Instruction] = []


class Body:
    """A function's blocks, with what their calls mean for the whole of it."""

    def __init__(self, blocks: list[BasicBlock]) -> None:
        self.blocks = blocks
        self.has_musttail = False
        self.starts_va_list = False
        self.marks_lifetimes = False
        self.hosts: dict[str, str] = {}  # For each alloca that has gone, the one whose space it shares.
        self.keeps_alias_tags = True  # Until variables come to share an alloca, or a callee's code is copied in.


class Global:
    """A variable, function, alias or ifunc."""

    def __init__(self, name: str, kind: str, attributes: Attributes) -> None:
        self.name = name
        self.kind = kind  # global, constant, function, alias or ifunc.
        self.attributes = attributes  # Linkage, visibility, section, align, comdat, and a function's attributes.
        self.type = VOID
        self.value: Value | None = None  # The initialiser, aliasee or resolver.
        self.defined = False
        self.described_by = NO_WORDS  # The references of its `!dbg` metadata. Merged variables have several.
        self.number = 0  # Its place in the module.
        self.renamed = False  # These three are settled before printing: whether its own name cannot be used,
        self.aliased = False  # whether code refers to it by a local alias,
        self.section_variant = 0  # and which of the sections with its section's name it is in.

    @property
    def numbered(self) -> bool:
        """Whether it has no name of its own."""
        return self.name.isascii() and self.name.isdigit()

    @property
    def private(self) -> bool:
        return self.attributes.has("private")

    @property
    def internal(self) -> bool:
        return self.private or self.attributes.has("internal")

    @property
    def weak(self) -> bool:
        """Whether another definition may take its place, or there may be none."""
        return any([self.attributes.has(word) for word in WEAK])

    @property
    def local(self) -> bool:
        """Whether it is sure to be in the same linked image as the code that refers to it."""
        words = self.attributes.words
        if "extern_weak" in words:
            return False
        return self.internal or "dso_local" in words or "hidden" in words or "protected" in words

    @property
    def align(self) -> int:
        """The stated alignment, or 0."""
        return int(self.attributes.get("align") or "0")


class Function(Global):
    def __init__(self, name: str, attributes: Attributes, signature: Signature) -> None:
        super().__init__(name, "function", attributes)
        self.signature = signature
        self.parameters: list[str] = []
        self.extras: dict[str, Value] = {}  # personality, prefix and prologue.
        self.body = ""  # Its text, read only when the function is compiled.


class Module:
    def __init__(self, text: str) -> None:
        self.text = text
        self.source_name = ""
        self.triple = ""
        self.layout = DataLayout("")
        self.assembly: list[str] = []
        self.structs: dict[str, Type] = {}
        self.comdats: dict[str, str] = {}
        self.globals: dict[str, Global] = {}
        self.groups: dict[str, Attributes] = {}
        self.metadata = MetadataTable()
        self._flags: dict[str, Item] | None = None
        self.addressed_blocks: set[tuple[str, str]] = set()

    def definitions(self) -> list[Function]:
        """The functions that need code."""
        return [item for item in self.globals.values() if isinstance(item, Function) and item.defined]

    def flags(self) -> dict[str, Item]:
        """The module flags, by name."""
        if self._flags is None:
            self._flags = {str(each.items[1]): each.items[2] for each in self.metadata["!llvm.module.flags"].nodes()}
        return self._flags

    def flag(self, name: str) -> int:
        """A module flag that is a number; 0 if it is absent."""
        value = self.flags().get(name)
        return value if isinstance(value, int) else 0

    def text_flag(self, name: str) -> str:
        value = self.flags().get(name)
        return value if isinstance(value, str) else ""

    def attached(self, item: Global, kind: str) -> Node:
        """The metadata of this kind on a function or a variable; an empty node if there is none."""
        return self.metadata[item.attributes.get(f"!{kind}")]


def is_zero(value: Value) -> bool:
    if isinstance(value, Aggregate):
        return all([is_zero(item) for item in value.items])
    return isinstance(value, Undefined) or (isinstance(value, Bits) and not value.bits)
