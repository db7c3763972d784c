"""The entries of types."""

from __future__ import annotations

from typing import Final

from pyllc.emit.debug.dwarf import codes as DW
from pyllc.emit.debug.dwarf.buffer import Buffer
from pyllc.emit.debug.dwarf.declarations import Declarations
from pyllc.emit.debug.dwarf.describer import code_of, has_flag, tag_of
from pyllc.emit.debug.dwarf.entry import Entry
from pyllc.ir.metadata import Node
from pyllc.mir.debug.sizes import POINTERS

MEMBERS: Final = ("DW_TAG_member", "DW_TAG_inheritance", "DW_TAG_variable")
BOUNDS: Final = {"lowerBound": DW.AT_lower_bound, "upperBound": DW.AT_upper_bound, "count": DW.AT_count}
DEEPEST_VARIANT: Final = 50


class Types(Declarations):
    def basic(self, node: Node) -> Entry:
        entry = self.named(tag_of(node, "base_type"), node)
        if entry.tag != DW.TAG_unspecified_type:
            bits = node.number("size")
            entry.positive(DW.AT_encoding, code_of(node, "encoding", "DW_ATE_", DW.ENCODINGS))
            entry.number(DW.AT_byte_size, (bits + 7) // 8)
            entry.positive(DW.AT_bit_size, node.number("dataSize") or (bits if bits % 8 else 0))
        return entry

    def unknown(self, node: Node) -> Entry:
        """A kind of node that no front end for these targets makes. A debugger shows its name and no value."""
        return self.named(DW.TAG_unspecified_type, node)

    def subroutine(self, node: Node) -> Entry:
        entry = self.named(DW.TAG_subroutine_type, node)
        self.add_result(entry, node)
        self.add_parameters(entry, node)
        has_no_prototype = [child.tag for child in entry.children] == [DW.TAG_unspecified_parameters]  # C's `f()`.
        if not has_no_prototype and not has_flag(node, "DIFlagPrototyped"):  # With the flag, it is said already.
            entry.flag(DW.AT_prototyped)
        return entry

    def derived(self, node: Node) -> Entry:
        """A member, or a type that modifies one other."""
        entry, tag = self.named(tag_of(node), node), node.written("tag")
        entry.link(DW.AT_type, node.node("baseType"))
        if has_flag(node, "DIFlagStaticMember"):
            entry.flag(DW.AT_external)
            entry.flag(DW.AT_declaration)
            self.add_constant(entry, DW.AT_const_value, node.written("extraData"), node.node("baseType"))
        elif tag in MEMBERS:
            _add_member_location(entry, node)
        elif tag == "DW_TAG_ptr_to_member_type":
            entry.link(DW.AT_containing_type, node.node("extraData"))
        elif tag == "DW_TAG_template_alias":
            self.add_template_parameters(entry, node.node("extraData"))
        elif tag not in POINTERS:
            entry.positive(DW.AT_byte_size, node.number("size") // 8)
        return entry

    def composite(self, node: Node, depth: int = 0) -> Entry:
        entry, tag = self.named(tag_of(node), node), node.written("tag")
        entry.link(DW.AT_type, node.node("baseType"))
        entry.link(DW.AT_containing_type, node.node("vtableHolder"))
        is_sized = tag not in ("DW_TAG_array_type", "DW_TAG_variant_part") and not has_flag(node, "DIFlagFwdDecl")
        if is_sized or has_flag(node, "DIFlagVector") or (tag == "DW_TAG_enumeration_type" and node.number("size")):
            entry.number(DW.AT_byte_size, (node.number("size") + 7) // 8)
        self.add_template_parameters(entry, node.node("templateParams"))
        if tag == "DW_TAG_variant_part":
            self._add_variants(entry, node)
            return entry
        for element in node.node("elements").nodes():
            child = self._element(element, depth)
            if child is not None:
                entry.children.append(child)
        return entry

    def _element(self, node: Node, depth: int) -> Entry | None:
        """A nested type is none: it gets its entry when something links to it."""
        if node.kind == "DIDerivedType" and node.written("tag") in MEMBERS:
            return self.derived(node)
        if node.kind == "DISubprogram" and not has_flag(node, "DISPFlagDefinition"):
            return self.subprogram(node)
        if node.kind == "DIEnumerator":
            return _enumerator(node)
        if node.kind == "DISubrange":
            return _subrange(node)
        if node.written("tag") == "DW_TAG_variant_part" and depth < DEEPEST_VARIANT:
            return self.composite(node, depth + 1)
        return None

    def _add_variants(self, entry: Entry, node: Node) -> None:
        """For a Rust enum. Each member has the discriminant's value for which it is the one; the default has none."""
        discriminant = node.node("discriminator")
        if discriminant.present:
            entry.link(DW.AT_discr, discriminant)
            entry.children.append(self.derived(discriminant))
        for member in node.node("elements").nodes():
            variant = Entry.new(DW.TAG_variant)
            self.add_constant(variant, DW.AT_discr_value, member.written("extraData"), discriminant.node("baseType"))
            variant.children.append(self.derived(member))
            entry.children.append(variant)


def _add_member_location(entry: Entry, node: Node) -> None:
    offset = node.number("offset")
    if has_flag(node, "DIFlagVirtual"):  # `offset` says where, below the table of the object, the distance stands.
        code = Buffer.empty()
        code.add(bytes([DW.OP_dup, DW.OP_deref, DW.OP_constu]))
        code.unsigned(offset)
        code.add(bytes([DW.OP_minus, DW.OP_deref, DW.OP_plus]))
        entry.expression(DW.AT_data_member_location, code)
    elif has_flag(node, "DIFlagBitField") or offset % 8:
        entry.number(DW.AT_bit_size, node.number("size"))
        entry.number(DW.AT_data_bit_offset, offset)
    else:
        entry.number(DW.AT_data_member_location, offset // 8)


def _enumerator(node: Node) -> Entry:
    entry = Entry.new(DW.TAG_enumerator)
    entry.string(DW.AT_name, node.string("name"))
    entry.constant(DW.AT_const_value, node.number("value"), max(128, node.number("value").bit_length() + 1))
    return entry


def _subrange(node: Node) -> Entry:
    """A bound is a number, or for an array of variable length, a variable. A count of -1 is unknown."""
    entry = Entry.new(DW.TAG_subrange_type)
    for field, name in BOUNDS.items():
        text = node.written(field)
        if node.node(field).kind.endswith("Variable"):
            entry.link(name, node.node(field))
        elif text.removeprefix("-").isdigit() and (field, text) != ("count", "-1"):
            entry.constant(name, int(text), 64)
    return entry
