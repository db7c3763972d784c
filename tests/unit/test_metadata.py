"""The reader gives metadata as data."""

import pytest

from pyllc.ir.metadata import GlobalName, MetadataTable
from pyllc.ir.reader import read_module

MODULE = r"""
@"odd name" = global i32 0
!llvm.ident = !{!0, !1}
!0 = !{i32 -7, i1 true, !"a, b) \22c\22 !1", null, ptr @"odd name", float 1.000000e+00, !1}
!1 = distinct !{!1, !{i64 2, i64 3}}
!2 = !DIFile(filename: "line: 3, x.c", directory: "/src")
!3 = distinct !DISubprogram(name: "f", file: !2, line: 12, flags: DIFlagPrototyped | DIFlagAllCallsDescribed)
!4 = !DIGlobalVariableExpression(var: !3, expr: !DIExpression(DW_OP_plus_uconst, 4))
"""


def metadata():
    return read_module(MODULE).metadata


def test_items_of_a_tuple():
    table = metadata()
    number, truth, string, null, address, real, node = table["!0"].items
    assert (number, truth, string, null, real) == (-7, 1, 'a, b) "c" !1', None, None)
    assert isinstance(address, GlobalName) and address.name == "odd name"
    assert node is table["!1"]


def test_named_metadata_and_cycles():
    first, second = metadata()["!llvm.ident"].nodes()
    assert first.numbers() == [-7, 1]
    itself, in_place = second.nodes()
    assert itself is second and in_place.numbers() == [2, 3]


def test_fields_of_a_record():
    function = metadata()["!3"]
    assert (function.kind, function.string("name"), function.number("line")) == ("DISubprogram", "f", 12)
    assert function.string("flags") == "DIFlagPrototyped | DIFlagAllCallsDescribed"
    assert function.node("file").string("filename") == "line: 3, x.c"


def test_a_string_is_never_taken_for_a_field():
    assert metadata()["!2"].field("line") is None


def test_a_record_that_is_written_in_place():
    expression = metadata()["!4"].node("expr")
    assert (expression.kind, expression.items) == ("DIExpression", ["DW_OP_plus_uconst", 4])


def test_what_is_absent_is_empty():
    table = metadata()
    assert table["!99"].items == []
    assert table["!2"].node("scope").string("name") == ""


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


def test_only_references_are_read_as_references():
    assert node_of("!{}").items == []
    assert [item and item.reference for item in node_of("distinct !{!1, null, !0}").items] == ["!1", None, "!0"]
    assert node_of('!{!"a, !1", i32 -2, null}').items == ["a, !1", -2, None]
