"""The DWARF for modules of unusual kinds, as llvm-dwarfdump reads it."""

import re
import warnings

import pytest
from llvmlite import ir

import pyllc
from harness.platforms import PLATFORMS
from harness.tools import run

AARCH64 = PLATFORMS["aarch64"]
PROGRAM = """
int counter = 3;
static inline int step(int by) { return counter += by; }
int NAME(int n) { int before = counter; step(n); __asm__ volatile("" ::: "memory"); return before; }
"""


def c_module(folder, *flags, name="bump", file="bump.c", platform=AARCH64):
    (folder / file).write_text(PROGRAM.replace("NAME", name).replace("counter", f"{name}_counter"))
    return platform.to_ir(folder / file, *flags)


def dump(code, *options):
    run("llvm-dwarfdump-22", "--verify", code, timeout=30)
    return " ".join(run("llvm-dwarfdump-22", *options, code).stdout.split())


def rows(code):
    """The address, the line, the column and the flags of each row that has a line."""
    table = run("llvm-dwarfdump-22", "--debug-line", code).stdout
    return re.findall(r"^(0x\w+) +([1-9]\d*) +(\d+)(?: +\d+){4} +((?:(?!.*end_sequence).*))$", table, re.MULTILINE)


@pytest.mark.parametrize("version", [4, 5])
@pytest.mark.parametrize("assembler", [["aarch64-linux-gnu-as"], ["llvm-mc-22", "-triple=aarch64", "-filetype=obj"]])
def test_text_and_object_agree(version, assembler, tmp_path):
    module = c_module(tmp_path, f"-gdwarf-{version}", file='a "strange" é\\name.c')
    ours = AARCH64.build_object(module, tmp_path)
    (tmp_path / "text.s").write_text(pyllc.compile_assembly(module, **AARCH64.options))
    run(*assembler, tmp_path / "text.s", "-o", tmp_path / "text.o")
    info = dump(ours).partition("contents:")[2]
    assert info == dump(tmp_path / "text.o").partition("contents:")[2]
    assert f"version = 0x000{version}" in info and "DW_TAG_inlined_subroutine" in info
    assert rows(ours) == rows(tmp_path / "text.o") != []


def test_the_flag_chooses_the_version(tmp_path):
    run("pyllc", "-dwarf-version=4", "-filetype=obj", "-o", tmp_path / "a.o", input=c_module(tmp_path, "-gdwarf-5"))
    assert "version = 0x0004" in dump(tmp_path / "a.o")


def test_line_tables_only_has_inlined_calls_and_no_variables(tmp_path):
    info = dump(AARCH64.build_object(c_module(tmp_path, "-gline-tables-only"), tmp_path))
    assert re.search(r'DW_TAG_inlined_subroutine DW_AT_abstract_origin \(\w+ "step"\)', info)
    assert "DW_TAG_variable" not in info and "DW_TAG_base_type" not in info


def test_directives_only_has_lines_and_no_entries(tmp_path):
    code = AARCH64.build_object(c_module(tmp_path, "-gline-directives-only"), tmp_path)
    assert rows(code) and "DW_TAG" not in dump(code)


def test_linked_modules_keep_their_units(tmp_path):
    for name in ("one", "two", "plain"):
        module = c_module(tmp_path, *["-g"] * (name != "plain"), name=name, file=f"{name}.c")
        (tmp_path / f"{name}.ll").write_text(module)
    linked = run("llvm-link-22", "-S", *sorted(tmp_path.glob("*.ll"))).stdout
    code = AARCH64.build_object(linked, tmp_path)
    units = run("llvm-dwarfdump-22", code).stdout.split("DW_TAG_compile_unit")[1:]
    assert [re.findall(r'"(\w+)_counter"', unit) for unit in units] == [["one"], ["two"]]
    assert re.findall(r"(\w+\.c):\d", run("llvm-symbolizer-22", "-e", code, "one", "plain", "two").stdout) == [
        "one.c",
        "two.c",
    ]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["-g", "-gsplit-dwarf", "-Xclang", "-split-dwarf-file", "-Xclang", "a.dwo"], "split DWARF"),
        (["-g", "-Xclang", "-gcodeview"], "CodeView"),
        (["-gdwarf-3"], "DWARF 3 is not supported, so this is DWARF 4"),
        (["-g", "-gdwarf64"], "64-bit DWARF"),
        (["-g", "-fdebug-macro"], "macros"),
    ],
)
def test_other_formats_give_a_warning_and_plain_dwarf(flags, message, tmp_path):
    done = run("pyllc", "-filetype=obj", "-o", tmp_path / "a.o", input=c_module(tmp_path, *flags))
    assert f"warning: {message}" in done.stderr
    assert 'DW_AT_name ("before")' in dump(tmp_path / "a.o")


def test_type_units_give_a_warning(tmp_path):
    assert "warning: type units" in run("pyllc", "-generate-type-units", input=c_module(tmp_path, "-g")).stderr


def test_the_output_is_the_same_for_any_number_of_workers(tmp_path):
    functions = [f"int f{n}(int *p, int k) {{ int s = {n}; while (k--) s += p[k] * s; return s; }}" for n in range(60)]
    (tmp_path / "many.c").write_text("\n".join(functions))
    for platform in (AARCH64, PLATFORMS["esp32"]):
        module = platform.to_ir(tmp_path / "many.c", "-g", "-O1")
        assert len({pyllc.compile_object(module, jobs=jobs, **platform.options) for jobs in (1, 3)}) == 1


def test_a_veneer_has_frame_information(tmp_path):
    (tmp_path / "far.c").write_text(
        """__attribute__((noinline)) void near(void) { __asm__ volatile(""); }
        void between(void) { __asm__ volatile(".space 120000"); }
        void far(void) { near(); }"""
    )
    platform = PLATFORMS["esp8266"]
    module = platform.to_ir(tmp_path / "far.c", "-g", "-O2")
    text = pyllc.compile_assembly(module, **platform.options)
    veneers = re.findall(r"^(\.Lveneer\d+):", text, re.MULTILINE)
    assert veneers and all(f".long\t{label}\n" in text.partition(".debug_frame")[2] for label in veneers)


def test_a_module_from_llvmlites_builder(tmp_path):
    module, word = ir.Module(), ir.IntType(32)
    describe, token = module.add_debug_info, ir.DIToken
    file = describe("DIFile", {"filename": "toy.py", "directory": "/toys"})
    unit = {"language": token("DW_LANG_Python"), "file": file, "emissionKind": token("FullDebug")}
    unit = describe("DICompileUnit", unit, is_distinct=True)
    module.add_named_metadata("llvm.dbg.cu", unit)
    module.add_named_metadata("llvm.module.flags", [word(2), "Debug Info Version", word(3)])
    number = describe("DIBasicType", {"name": "int32", "size": 32, "encoding": token("DW_ATE_signed")})
    member = {"tag": token("DW_TAG_member"), "name": "payload", "baseType": number, "size": 32}
    box = {"tag": token("DW_TAG_structure_type"), "name": "Box", "identifier": "{i32}", "size": 32}
    box = describe("DICompositeType", {**box, "elements": [describe("DIDerivedType", member)]}, is_distinct=True)
    signature = describe("DISubroutineType", {"types": [number, box]})
    subprogram = {"name": "twice", "file": file, "line": 1, "type": signature, "unit": unit, "isDefinition": True}
    subprogram = describe("DISubprogram", subprogram, is_distinct=True)
    variable = describe("DILocalVariable", {"name": "x", "arg": 1, "scope": subprogram, "type": box})

    function = ir.Function(module, ir.FunctionType(word, [word]), "twice")
    function.set_metadata("dbg", subprogram)
    declare = ir.Function(module, ir.FunctionType(ir.VoidType(), [ir.MetaDataType()] * 3), "llvm.dbg.declare")
    builder = ir.IRBuilder(function.append_basic_block())
    slot = builder.alloca(word)
    builder.store(function.args[0], slot)
    builder.debug_metadata = describe("DILocation", {"line": 2, "column": 5, "scope": subprogram})
    builder.call(declare, [slot, variable, describe("DIExpression", {})])
    builder.ret(builder.add(builder.load(slot), function.args[0]))

    with warnings.catch_warnings(action="error"):
        code = AARCH64.build_object(str(module), tmp_path, level=0)
    info = dump(code)
    assert re.search(r'DW_AT_name \("x"\) DW_AT_type \(\w+ "Box"\) DW_AT_location \(DW_OP_fbreg -16\)', info)
    assert "DW_LANG_Python" in info and 'DW_AT_name ("payload")' in info
    assert [row[1:] for row in rows(code)][:2] == [("1", "0", "is_stmt"), ("2", "5", "is_stmt prologue_end")]
