"""Debug information, as a debugger meets it: at every instruction on each platform, and in gdb beside llc's build."""

import re
from pathlib import Path

import pytest

from harness.debugging import gdb
from harness.debugging.annotated import Annotated
from harness.debugging.checks import OPTIONS, check_random_functions, linked, unwound_steps
from harness.debugging.dwarf import Program, evaluate
from harness.debugging.stepper import THREAD_POINTER_IN_DWARF
from harness.platforms import PLATFORMS
from harness.random_ir import inputs
from harness.tools import run

SOURCES = Path(__file__).with_name("debugged")
AARCH64 = PLATFORMS["aarch64"]
MISSING = "<optimized out>|<synthetic pointer>"


def agrees(shown, truth):
    """Any part of a value may be missing, but none may be wrong."""
    return re.fullmatch(".*".join(map(re.escape, re.split(MISSING, shown))), truth) is not None


def rust_ir(source, folder):
    """For the host, without what ties it there."""
    settings = ["--crate-type=lib", "-Cpanic=abort", "-Coverflow-checks=off", "-Cdebug-assertions=off"]
    run("rustc", "--emit=llvm-ir", "-g", *settings, source, "-o", folder / "rust.ll")
    ir = (folder / "rust.ll").read_text()
    return re.sub(r'target triple.*|"(target-cpu|probe-stack)"="[^"]*"', "", ir)


def programs(ir, level, folder):
    """llc's build and pyllc's. Nothing that runs calls what is left unresolved."""
    built = []
    for name in ("llc", "ours"):
        (folder / name).mkdir(parents=True)
        code = folder / name / "ours.o"
        if name == "llc":
            run("llc-22", *AARCH64.flags, f"-O{level}", "-filetype=obj", "-o", code, input=ir)
        else:
            run("llvm-dwarfdump-22", "--verify", AARCH64.build_object(ir, folder / name, level=level), timeout=30)
        built.append(AARCH64.link([code, "-Wl,--unresolved-symbols=ignore-all"], folder / name))
    return built


@pytest.mark.parametrize(("level", "as_object", "version"), [(2, True, 4), (2, False, 5), (0, True, 5)])
@pytest.mark.parametrize("name", OPTIONS)
def test_random_variables_are_right_at_every_instruction(name, level, as_object, version, tmp_path):
    """`tests/fuzz_debug.py` runs any number of seeds."""
    counts = check_random_functions(name, level, level + version, 12, tmp_path, as_object, version)
    assert counts["values"] > counts["stops"] / 2 > 100


@pytest.mark.parametrize("flags", ["-O2", "-Os -fno-omit-frame-pointer", "-O0"])
@pytest.mark.parametrize("name", OPTIONS)
def test_unwinding_from_every_instruction(name, flags, tmp_path):
    platform, level = PLATFORMS[name], 0 if flags == "-O0" else 2
    ir = platform.to_ir(SOURCES / "frames.c", "-g", *flags.split())
    build = platform.build if "-Os" in flags else platform.build_object
    path = linked(name, [build(ir, tmp_path, level=level, **OPTIONS[name])], tmp_path, relax=name == "esp8266")
    program = Program(path, "frames.c")
    visited = {program.function_at(state.pc) for state, _, _ in unwound_steps(name, path, program)}
    assert len(visited) == 14


@pytest.mark.parametrize(
    ("source", "version", "commands", "sample"),
    [
        (
            "shapes.cpp",
            5,
            ["ptype geometry::Square", "ptype geometry::Vector<short, 3, true>", "print geometry::hidden"],
            ("9 1 grid", "{{1, 2, 3}, {4, 5, 6}}"),
        ),
        ("enums.rs", 4, ["print enums::shapes::SIDES"], ("1 1 half", "9")),
        ("optimised.c", 4, ["print bounds", "info line main:again"], ("0 1 unused", "-8")),
    ],
)
def test_gdb_shows_what_it_does_for_llc_at_level_0(source, version, commands, sample, tmp_path):
    path = SOURCES / source
    ir = rust_ir(path, tmp_path) if path.suffix == ".rs" else AARCH64.to_ir(path, "-O0", f"-gdwarf-{version}")
    theirs, ours = programs(ir, 0, tmp_path)
    right, shown = [
        {key: re.sub(r"\+\d+>|0x\w+", "", value) for key, value in gdb.at_stops(program, commands).items()}
        for program in (theirs, ours)
    ]
    assert shown[sample[0]] == sample[1]
    assert shown.keys() == right.keys()
    for key, value in right.items():
        if not key.endswith(" sized"):  # It is not filled yet.
            assert agrees(value, shown[key]), key  # llc loses an aggregate that is passed by its address.
    # In Rust's code, whether a step comes back to the line of an inlined call depends on where a reload falls.
    order = set if path.suffix == ".rs" else list
    assert order(gdb.stepped_lines(ours)) == order(gdb.stepped_lines(theirs))


@pytest.mark.parametrize("version", [4, 5])
def test_gdb_shows_only_right_values_of_optimised_code(version, tmp_path):
    commands = ["print bounds", "print ready"]
    source = SOURCES / "optimised.c"
    truth = gdb.at_stops(programs(AARCH64.to_ir(source, "-g", "-O0"), 0, tmp_path / "0")[0], commands)
    shown = gdb.at_stops(programs(AARCH64.to_ir(source, f"-gdwarf-{version}"), 2, tmp_path / "2")[1], commands)
    for key, value in shown.items():
        if not key.endswith((" sized", " rest")):  # One is not filled yet, and the other has offsets in the frame.
            assert agrees(value, truth[key]), key
    assert shown["4 1"] == truth["4 1"] and shown["4 1"].startswith("clamped ")  # An inlined frame.
    assert [shown[f"0 1 {name}"] for name in ("constant", "kept")] == ["5", "12"]  # From the caller.
    assert [shown[f"{stop} 1 at"] for stop in (1, 2, 3)] == ["0", "1", "2"]  # From the count that took its place.
    assert shown["2 1 low"].startswith("4 ")
    assert shown["1 2 packet"] == truth["1 2 packet"]


@pytest.mark.parametrize("level", [0, 2])
@pytest.mark.parametrize("name", OPTIONS)
def test_debug_information_changes_no_code(name, level, tmp_path):
    platform = PLATFORMS[name]
    modules = [Annotated(7, 25, name, inputs.memories(7), 5).text]
    for source in ["optimised.c", "frames.c", "shapes.cpp"][: 3 if name == "aarch64" else 2]:
        modules.append(platform.to_ir(SOURCES / source, "-g", f"-O{level}"))
    for ir in modules:
        codes = []
        for text in (ir, run("opt-22", "-S", "-strip-debug", input=ir).stdout):
            code = platform.build(text, tmp_path, level=level, verify=False)
            codes.append(run("llvm-objdump-22", "-s", "-j", ".text", code).stdout)
        assert codes[0] == codes[1]


@pytest.mark.parametrize("name", ["aarch64", "esp32"])
def test_saved_machine_ir_keeps_its_debug_values(name, tmp_path):
    """At each stage, the text reads back as it is, and the program that it becomes shows the same variables."""
    platform = PLATFORMS[name]
    ir = platform.to_ir(SOURCES / "optimised.c", "-g", "-O2")
    direct = run("pyllc", *platform.flags, input=ir).stdout
    stops = ["legalizer", "regbankselect", "regalloc", "tail-merge", "branch-relaxation"]
    for stop in stops:
        saved = run("pyllc", *platform.flags, f"-stop-before={stop}", input=ir).stdout
        assert "DBG_VALUE" in saved and "DBG_ARGUMENT" in saved
        again = run("pyllc", "-x", "mir", f"-stop-before={stop}", input=saved).stdout
        assert sorted(again.splitlines()) == sorted(saved.splitlines())
        assert variables_of(run("pyllc", "-x", "mir", input=saved).stdout, platform, tmp_path) == variables_of(
            direct, platform, tmp_path
        ), stop


def variables_of(text, platform, folder):
    """Each variable's name with its locations, in no order."""
    (folder / "ours.s").write_text(text)
    dump = run("readelf", "--debug-dump=loc", "--wide", platform.assemble(folder / "ours.s")).stdout
    return sorted(re.findall(r"\(DW_OP.*", dump))


def test_a_thread_local_variable_on_xtensa_is_found_from_the_thread_pointer(tmp_path):
    source = tmp_path / "threads.c"
    source.write_text(
        """static _Thread_local volatile int first, second;
        int block[8];
        int main(void) {
          __asm__ volatile("wur %0, threadptr" : : "r"(block) : "memory");
          first = 3, second = 41;
          return ++second < first;
        }"""
    )
    platform = PLATFORMS["esp32"]
    path = linked("esp32", [platform.build_object(platform.to_ir(source, "-g"), tmp_path)], tmp_path)
    program = Program(path, "threads.c")
    location = program.global_location("second")
    seen = [
        evaluate(location, state, entry, 32)[0]
        for state, entry, _ in unwound_steps("esp32", path, program)
        if state.value(THREAD_POINTER_IN_DWARF)
    ]
    assert list(dict.fromkeys(seen)) == [0, 41, 42]
