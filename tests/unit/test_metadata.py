"""Fields and items of metadata, as LLVM prints them."""

import pytest

from pyllc.ir.metadata import MetadataTable


def node_of(text):
    table = MetadataTable()
    table.texts = {"!0": text, "!1": '!DIFile(filename: "a.c", directory: "/")'}
    return table["!0"]


@pytest.mark.parametrize(
    "value",
    [
        '"pair<int, int>"',
        '", line: 9, "',
        '"f(a, b"',
        '""',
        '!"x, y"',
        'ptr @"a, b"',
        "!DIExpression()",
        "!DIExpression(DW_OP_constu, 3, DW_OP_stack_value)",
        "DIFlagPublic | DIFlagVirtual",
    ],
)
def test_a_field_keeps_its_commas(value):
    node = node_of(f"distinct !DIThing(line: 7, value: {value}, file: !1)")
    assert (node.kind, node.number("line"), node.written("value")) == ("DIThing", 7, value)
    assert node.node("file").string("filename") == "a.c"


def test_items():
    assert node_of("!{}").items == []
    assert [item and item.reference for item in node_of("distinct !{!1, null, !0}").items] == ["!1", None, "!0"]
    assert node_of('!{!"a, !1", i32 -2, null}').items == ["a, !1", -2, None]
