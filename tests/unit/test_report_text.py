"""What `-report` marks, and where it prints."""

import json

import pytest

import pyllc
from harness.samples import ADD, KERNEL, command, many, output, refusal

ESP32 = ["-march=xtensa", "-mcpu=esp32"]


def function(name, *body, head="", tail=""):
    return f"define {head} void @{name}(ptr %p, i32 %n) {tail} {{\n" + "\n".join(body) + "\nret void\n}\n"


def call(name):
    return f"call void {name if name[0] == '%' else '@' + name}(ptr %p, i32 %n)"


def records(text, *flags):
    report = json.loads(output(*(flags or ESP32), "-filetype=null", "-report=json", stdin=text))
    return {record["name"]: record for record in report["functions"]}


DOUBTS = {
    "recursion": (function("f", call("g")) + function("g", call("f")), "f"),
    "indirect_call": (function("f", call("%p")), "f"),
    "dynamic_alloca": (function("f", "%a = alloca i8, i32 %n", "store volatile i8 0, ptr %a"), "f"),
    "unknown_callee": (
        function("f", "%v = load i64, ptr %p", "%q = udiv i64 7, %v", "store i64 %q, ptr %p"),
        "__udivdi3",
    ),
    "weak_callee": (function("f", call("g")) + function("g", head="weak"), "g"),
    "assembly": (function("f", 'call void asm sideeffect "callx8 $0", "r"(ptr %p)'), "f"),
}


@pytest.mark.parametrize("doubt", DOUBTS)
def test_a_doubt_reaches_every_caller(doubt):
    text, subject = DOUBTS[doubt]
    found = records(function("top", call("f")) + text + function("apart", 'call void asm sideeffect "nop", ""()'))
    assert (found["top"]["bounded"], found["top"]["doubts"]) == (False, {doubt: [subject]})
    assert found["apart"]["bounded"]


def test_indirect_tail_calls_and_thread_local_resolvers_are_indirect_calls():
    text = "@v = external thread_local global i32\n" + function("f", "tail " + call("%p"))
    found = records(text + function("g", "store i32 0, ptr @v"), "-march=aarch64", "-relocation-model=pic")
    assert [found[name]["doubts"] for name in "fg"] == [{"indirect_call": [name]} for name in "fg"]


def test_a_long_chain_through_an_alias():
    text = "".join(function(f"f{n}", call(f"f{n + 1}")) for n in range(1200))
    found = records(text + function("last") + "@f1200 = alias void (ptr, i32), ptr @last\n")
    assert (found["f0"]["deepest"], found["f0"]["chain"][-1], found["f0"]["bounded"]) == (1201 * 32, "last", True)


def test_inputs_are_joined_as_by_a_linker(tmp_path):
    room = ["%a = alloca [1000 x i8]", "store volatile i8 0, ptr %a"]
    first = (
        function("top", call("own"), call("hook")) + function("own", head="internal") + function("hook", head="weak")
    )
    (tmp_path / "a.ll").write_text(first)
    (tmp_path / "b.ll").write_text(function("own", "%a = alloca [9000 x i8]", room[1]) + function("hook", *room))
    found = json.loads(output(*ESP32, "-report=json", "a.ll", "b.ll", cwd=tmp_path))["functions"][0]
    assert (found["file"], found["chain"], found["deepest"], found["bounded"]) == ("a.ll", ["top", "hook"], 1072, True)


def test_what_iram_reaches():
    text = '@table = constant i32 1\n@near = global i32 1, section ".iram1.2"\ndeclare void @rom(ptr, i32)\n'
    text += function("handler", call("inner"), call("rom"), call("%p"), tail='section ".iram1.0"')
    text += function("inner", "store volatile ptr @table, ptr @near", call("flash"), tail='section ".rwtext"')
    text += function("flash", "store volatile ptr @beyond, ptr %p") + "@beyond = global i32 0\n"
    found = records(text)
    assert {tuple(each.values()) for each in found["handler"]["outside"]} == {
        ("rom", None, "handler"),
        ("table", ".rodata", "inner"),
        ("flash", ".text", "inner"),
    }
    assert "outside" not in found["flash"]
    assert "perhaps more, by an indirect call in handler" in output(*ESP32, "-report", "-filetype=null", stdin=text)


@pytest.mark.parametrize(
    "flags, text",
    [
        (["-march=aarch64", "-j2"], many(30)),
        (["-mtriple=arm64-apple-macos"], ADD),
        (["-march=r600"], KERNEL),
        (ESP32, ADD),
    ],
    ids=["workers", "darwin", "r600", "esp32"],
)
def test_the_output_is_the_same_and_the_report_keeps_out_of_it(flags, text):
    done = command(*flags, "-report=json", stdin=text)
    assert done.stdout == output(*flags, stdin=text)
    assert done.stderr == output(*flags, "-report=json", "-filetype=obj", "-o", "/dev/null", stdin=text)
    assert all(record["code"] for record in json.loads(done.stderr)["functions"])


def test_assembly_that_cannot_be_read_has_no_size():
    found = records(function("f", 'call void asm sideeffect "ee.zero.q q0", ""()') + ADD)
    assert (found["f"]["code"], found["add"]["code"]) == (None, 7)


def test_from_the_api(tmp_path, capsys):
    pyllc.compile_object(ADD, march="aarch64", report=True)
    pyllc.compile_object(ADD, march="aarch64", report_file=tmp_path / "report")
    assert capsys.readouterr().out == (tmp_path / "report").read_text()
    assert (tmp_path / "report").read_text().split()[-4:] == ["8", "0", "0", "add"]


@pytest.mark.parametrize("flag", ["-report", "-stack-size-section"])
def test_saved_machine_ir_has_lost_what_is_needed(flag):
    assert f"{flag} needs" in refusal(flag, stdin=output(*ESP32, "-stop-after=frame"))
