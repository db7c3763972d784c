"""Reads a module from LLVM's canonical text. Function bodies stay text until `body.read_body` is asked for one."""

from __future__ import annotations

import re
from typing import Final

from pyllc.ir import module as ir
from pyllc.ir.layout import DataLayout
from pyllc.ir.strings import unquote
from pyllc.ir.syntax import Cursor, name_of
from pyllc.ir.types import PTR

BLOCK_ADDRESS: Final = r'blockaddress\((@(?:"[^"]*"|[^,]+)), (%(?:"[^"]*"|[^)]+))\)'


def read_module(text: str) -> ir.Module:
    module = ir.Module(text)
    cursor = Cursor(module)
    symbols: list[tuple[str, str]] = []  # They are read last, as they name attribute groups that follow them.
    at = 0
    while at < len(text):
        end = text.index("\n", at)
        line, body = text[at:end], ""
        if line.startswith("define "):
            at = end + 1
            end = text.index("\n}\n", end) + 2
            body = text[at : end - 2]
        if line.startswith(("@", "define ", "declare ")):
            symbols.append((line, body))
        elif line.startswith("!"):
            reference, _, content = line.partition(" = ")
            module.metadata.texts[reference] = content
        elif line and not line.startswith(";"):
            _read_setting(cursor, line)
        at = end + 1
    for line, body in symbols:
        cursor.start(line)
        item = _read_variable(cursor) if line.startswith("@") else _read_header(cursor, body)
        item.number = len(module.globals)
        item.defined = item.defined and not item.attributes.has("available_externally")
        module.globals[item.name] = item
    _mark_retained(module)
    if "blockaddress(" in text:
        module.addressed_blocks = {(name_of(owner), name_of(block)) for owner, block in re.findall(BLOCK_ADDRESS, text)}
    return module


def _mark_retained(module: ir.Module) -> None:
    """The linker, too, must keep what `llvm.used` lists."""
    used = module.globals.get("llvm.used")
    if used is not None and isinstance(used.value, ir.Aggregate):
        for each in used.value.items:
            if isinstance(each, ir.Address):
                module.globals[each.name].attributes.words["retained"] = ""


def _read_setting(cursor: Cursor, line: str) -> None:
    """A line that is no symbol and no metadata: an attribute group, a struct, a comdat or one of the module's own."""
    cursor.start(line)
    module, tokens = cursor.module, cursor.tokens
    if tokens[0] == "attributes":
        cursor.start(line[line.index("{") + 1 :].replace("alignstack=", "alignstack = "))
        module.groups[tokens[1]] = cursor.attributes()
    elif tokens[0].startswith("%") and tokens[3] != "opaque":
        cursor.at = 3
        named, body = cursor.named_struct(tokens[0]), cursor.type()
        named.fields, named.packed = body.fields, body.packed
    elif tokens[0].startswith("$"):
        module.comdats[name_of(tokens[0])] = tokens[3]
    elif tokens[0] == "source_filename":
        module.source_name = unquote(tokens[2])
    elif tokens[0] == "module":
        module.assembly.append(unquote(tokens[2]))
    elif tokens[1] == "triple":
        module.triple = unquote(tokens[3])
    elif tokens[1] == "datalayout":
        module.layout = DataLayout(unquote(tokens[3]))


def _read_trailer(cursor: Cursor, item: ir.Global) -> None:
    """Section, alignment, attributes and metadata, in any order."""
    words = item.attributes.words
    while cursor.peek() and cursor.peek() != "{":
        if cursor.at_attribute():
            words.update(cursor.attributes().words)
            continue
        token = cursor.take()
        if token.startswith("!"):
            words[token] = cursor.take()
            if token == "!dbg":
                item.described_by = [*item.described_by, words[token]]
        elif token != "," and isinstance(item, ir.Function):
            item.extras[token] = cursor.typed_value()
    if "comdat" in words:
        words["comdat"] = name_of(words["comdat"]) if words["comdat"] else item.name


def _read_variable(cursor: Cursor) -> ir.Global:
    """A variable, an alias or an ifunc."""
    name = name_of(cursor.take())
    cursor.at += 1
    attributes = ir.Attributes(dict(cursor.attributes().words))
    item = ir.Global(name, cursor.take(), attributes)
    item.type = cursor.type()
    item.defined = not (attributes.has("external") or attributes.has("extern_weak"))
    if item.kind == "alias" or item.kind == "ifunc":
        if cursor.peek() == "(":
            cursor.bracketed()
            attributes.words["function"] = ""
        cursor.at += 1
        item.value = cursor.typed_value() if cursor.peek() == "ptr" else cursor.value(PTR)
    elif item.defined:
        item.value = cursor.value(item.type)
    _read_trailer(cursor, item)
    return item


def _read_header(cursor: Cursor, body: str) -> ir.Function:
    """The `define` or `declare` line of a function."""
    cursor.at = 1
    described_by = ir.NO_WORDS
    while cursor.peek().startswith("!"):  # A declaration has its metadata here.
        if cursor.take() == "!dbg":
            described_by = [cursor.peek()]
        cursor.at += 1
    leading = cursor.attributes()
    signature = ir.Signature(cursor.type())
    signature.result_attributes = leading
    words = {word: argument for word, argument in leading.words.items() if word != "align"}
    function = ir.Function(name_of(cursor.take()), ir.Attributes(words), signature)
    signature.function_attributes = function.attributes
    function.body, function.defined, function.described_by = body, bool(body), described_by
    cursor.at += 1
    while not cursor.accept(")"):
        if cursor.accept("..."):
            signature.fixed = len(signature.types)
            continue
        signature.add(cursor.type(), cursor.attributes())
        if cursor.peek().startswith("%"):
            function.parameters.append(name_of(cursor.take()))
        cursor.accept(",")
    _read_trailer(cursor, function)
    return function
