"""The entries of functions, variables, namespaces and the like, as metadata describes them: with no addresses."""

from __future__ import annotations

from pyllc.emit.debug.dwarf import codes as DW
from pyllc.emit.debug.dwarf.buffer import Buffer
from pyllc.emit.debug.dwarf.describer import Describer, code_of, has_flag, tag_of
from pyllc.emit.debug.dwarf.entry import Entry
from pyllc.ir.metadata import Node


class Declarations(Describer):
    def subprogram(self, node: Node) -> Entry:
        """A definition has no parameters yet: they are among its variables."""
        declaration, signature = node.node("declaration"), node.node("type")
        if declaration.present:
            return self._definition_of(declaration, node)
        entry = self.named(DW.TAG_subprogram, node)
        entry.string(DW.AT_linkage_name, node.string("linkageName"))
        self.add_flags(entry, node.written("spFlags"))
        entry.flag(DW.AT_external, not has_flag(node, "DISPFlagLocalToUnit"))
        self.add_result(entry, signature)
        if "Virtual" in node.written("spFlags"):
            index = Buffer.of(1, DW.OP_constu)
            index.unsigned(node.number("virtualIndex"))
            entry.expression(DW.AT_vtable_elem_location, index)
            entry.link(DW.AT_containing_type, node.node("containingType"))
        self.add_template_parameters(entry, node.node("templateParams"))
        if not has_flag(node, "DISPFlagDefinition"):
            entry.flag(DW.AT_declaration)
            self.add_parameters(entry, signature)
        return entry

    def _definition_of(self, declaration: Node, node: Node) -> Entry:
        """It says only what its declaration does not. The result's type differs where that was `auto`."""
        entry = Entry.new(DW.TAG_subprogram, node.reference)
        entry.link(DW.AT_specification, declaration)
        self.add_place(entry, node)
        if not declaration.written("linkageName"):
            entry.string(DW.AT_linkage_name, node.string("linkageName"))
        if _result(node.node("type")) is not _result(declaration.node("type")):
            entry.link(DW.AT_type, _result(node.node("type")))
        self.add_template_parameters(entry, node.node("templateParams"))
        return entry

    def add_result(self, entry: Entry, signature: Node) -> None:
        entry.link(DW.AT_type, _result(signature))
        entry.positive(DW.AT_calling_convention, code_of(signature, "cc", "DW_CC_", DW.CONVENTIONS))

    def add_parameters(self, entry: Entry, signature: Node) -> None:
        for ty in signature.node("types").items[1:]:
            if isinstance(ty, Node):
                parameter = Entry.new(DW.TAG_formal_parameter)
                parameter.link(DW.AT_type, ty)
                parameter.flag(DW.AT_artificial, has_flag(ty, "DIFlagArtificial"))
                entry.children.append(parameter)
            else:
                entry.children.append(Entry.new(DW.TAG_unspecified_parameters))

    def add_template_parameters(self, entry: Entry, parameters: Node) -> None:
        for node in parameters.nodes():
            is_type = node.kind == "DITemplateTypeParameter"
            child = Entry.new(tag_of(node, "template_type_parameter" if is_type else "template_value_parameter"))
            child.string(DW.AT_name, node.string("name"))
            child.link(DW.AT_type, node.node("type"))
            child.flag(DW.AT_default_value, node.says("defaulted"))
            if node.written("tag").endswith("_pack"):
                self.add_template_parameters(child, node.node("value"))
            elif node.written("tag").endswith("_template_param"):
                child.string(DW.AT_GNU_template_name, node.string("value"))
            else:
                self.add_constant(child, DW.AT_const_value, node.written("value"), node.node("type"))
            entry.children.append(child)

    def local(self, node: Node) -> Entry:
        """A variable, a parameter or a label."""
        entry = self.named(local_tag(node), node)
        entry.link(DW.AT_type, node.node("type"))
        return entry

    def global_variable(self, node: Node) -> Entry:
        if node.node("declaration").present:  # A static member.
            entry = Entry.new(DW.TAG_variable, node.reference)
            entry.link(DW.AT_specification, node.node("declaration"))
        else:
            entry = self.named(DW.TAG_variable, node)
            entry.flag(DW.AT_external, not node.says("isLocal"))
        entry.link(DW.AT_type, node.node("type"))
        entry.flag(DW.AT_declaration, node.written("isDefinition") == "false")
        entry.string(DW.AT_linkage_name, node.string("linkageName"))
        self.add_template_parameters(entry, node.node("templateParams"))
        return entry

    def namespace(self, node: Node) -> Entry:
        entry = self.named(DW.TAG_module if node.kind == "DIModule" else DW.TAG_namespace, node)
        entry.flag(DW.AT_export_symbols, node.says("exportSymbols"))
        return entry

    def imported(self, node: Node) -> Entry:
        entry = self.named(tag_of(node), node)
        entry.link(DW.AT_import, node.node("entity"))
        return entry


def local_tag(node: Node) -> int:
    if node.kind == "DILabel":
        return DW.TAG_label
    return DW.TAG_formal_parameter if node.number("arg") else DW.TAG_variable


def is_variadic(subprogram: Node) -> bool:
    types = subprogram.node("type").node("types").items
    return len(types) > 1 and types[-1] is None


def _result(signature: Node) -> Node:
    types = signature.node("types").items
    result = types[0] if types else None
    return result if isinstance(result, Node) else signature.table.empty
