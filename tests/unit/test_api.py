"""The public Python API, and the input that it refuses."""

import gc

import llvmlite.binding as llvm
import pytest

import pyllc
from harness.samples import ADD, KERNEL, UNDOMINATED, output


def test_text_bytes_and_modules_agree():
    module = llvm.parse_assembly(ADD)
    sources = [ADD, ADD.encode(), module, module.as_bitcode()]
    texts = {pyllc.compile_assembly(source, march="xtensa", mcpu="esp32") for source in sources}
    assert len(texts) == 1 and "retw.n" in texts.pop()
    assert gc.isenabled()


def test_object():
    assert pyllc.compile_object(KERNEL, march="r600").startswith(b"\x7fELF")


def test_error_has_its_place():
    with pytest.raises(pyllc.CompileError) as caught:
        pyllc.compile_assembly(ADD.replace("%b\n", "%c\n"), march="aarch64")
    assert (caught.value.line, caught.value.column, caught.value.source) == (2, 20, "  %r = add i32 %a, %c")


def body(text, ty="void"):
    return f"define {ty} @f(ptr %p) {{\n{text}\nret void\n}}\n"


def kernel(text, before=""):
    return before + KERNEL.replace("  ret", f"{text}\n  ret")


REFUSED = {
    "does not dominate": (
        "aarch64",
        UNDOMINATED + '!llvm.module.flags = !{!0}\n!0 = !{i32 2, !"Debug Info Version", i32 3}',
    ),
    "NUL byte": ("aarch64", ADD + "\0" + ADD.replace("@add", "@second")),
    "nested too deeply": ("aarch64", "@g = global " + "[1 x " * 10**5 + "i8" + "]" * 10**5 + " zeroinitializer"),
    "nested over the limit of 200": ("aarch64", "@g = global " + "[1 x " * 300 + "i8" + "]" * 300 + " zeroinitializer"),
    "%t100 is nested": (
        "aarch64",
        "".join(f"%t{n + 1} = type {{%t{n}}}\n" for n in range(300)) + "%t0 = type {i8}\n@g = global %t300 undef",
    ),
    "limit of 4096 bits": ("xtensa", body("%a = load i8000000, ptr %p")),
    "limit of 4096 lanes": ("xtensa", body("%a = load <100000 x i8>, ptr %p")),
    "limit of 65536 bytes": ("xtensa", body("%a = load [100000000 x i8], ptr %p")),
    "big-endian": ("aarch64", 'target datalayout = "E"\n' + ADD),
    "vscale": ("aarch64", ADD.replace("i32", "<vscale x 4 x i32>")),
    "large code model": ("xtensa", ADD + '!llvm.module.flags = !{!0}\n!0 = !{i32 1, !"Code Model", i32 4}'),
    "exception handling": (
        "xtensa",
        "define void @f() personality ptr @f {\ninvoke void @f() to label %a unwind label %b\n"
        "a:\nret void\nb:\n%l = landingpad {ptr, i32} cleanup\nret void\n}",
    ),
    "recursion": ("r600", kernel("call void @f()", "define void @f() {\ncall void @f()\nret void\n}\n")),
    "an indirect call": ("r600", kernel("%f = inttoptr i32 %a to ptr\ncall void %f()")),
    "double": ("r600", kernel("%d = sitofp i32 %a to double\nstore double %d, ptr addrspace(1) %p")),
    "image or sampler": (
        "r600",
        KERNEL.replace(") {", ") !kernel_arg_base_type !0 {") + '!0 = !{!"image2d_t", !"int"}',
    ),
    "result of atomicrmw add": (
        "r600",
        kernel("%o = atomicrmw add ptr addrspace(1) %p, i32 1 monotonic\nstore i32 %o, ptr addrspace(1) %p"),
    ),
    "limit of 32768": (
        "r600",
        kernel("store i8 0, ptr addrspace(3) @s", "@s = addrspace(3) global [32769 x i8] undef\n"),
    ),
    "124 registers": (
        "r600",
        kernel("%m = alloca [600 x i32], addrspace(5)\nstore volatile i32 0, ptr addrspace(5) %m"),
    ),
    "over the limit of 124": (
        "r600",
        kernel(
            "%v = load volatile <600 x i32>, ptr addrspace(1) %p\nstore volatile <600 x i32> %v, ptr addrspace(1) %p"
        ),
    ),
}


@pytest.mark.parametrize("message", REFUSED)
def test_refused(message):
    march, text = REFUSED[message]
    with pytest.raises(pyllc.CompileError, match=message):
        pyllc.compile_assembly(text, march=march)


def test_keywords_are_the_flags_of_the_command(tmp_path):
    flags = ["-mtriple=aarch64-linux-gnu", "-O0", "-frame-pointer=all", "-asm-verbose=false", "-mattr=+lse,+crc"]
    keywords = {"level": 0, "frame_pointer": "all", "asm_verbose": False, "mattr": ["+lse", "+crc"], "jobs": 0}
    (tmp_path / "a file.ll").write_text(ADD)
    text = pyllc.compile_assembly(
        tmp_path / "a file.ll", mtriple="aarch64-linux-gnu", html=tmp_path / "page", **keywords
    )
    assert text == output(*flags) and "a file.ll" in (tmp_path / "page").read_text()


def test_machine_ir_keeps_its_settings():
    text = "define void @f(ptr sret(i32) %p) {\nstore i32 7, ptr %p\nret void\n}"
    saved = pyllc.compile_assembly(text, march="xtensa", xtensa_struct_return="registers", stop_before="irtranslator")
    assert pyllc.compile_assembly(saved) == pyllc.compile_assembly(
        text, march="xtensa", xtensa_struct_return="registers"
    )
    assert pyllc.compile_assembly(saved) != pyllc.compile_assembly(text, march="xtensa")
    with pytest.raises(pyllc.CompileError, match="did you mean"):
        pyllc.compile_assembly(saved.replace("=registers", "=register"))


def test_warnings_and_dumps_reach_the_caller(capsys):
    with pytest.warns(pyllc.CompileWarning, match="-enable-ipra only steers") as caught:
        pyllc.compile_assembly(ADD, march="aarch64", enable_ipra=True, print_after="legalizer")
    assert caught[0].filename == __file__ and "G_ADD" in capsys.readouterr().err


def test_wrong_keywords():
    with pytest.raises(TypeError, match="did you mean '-mcpu'"):
        pyllc.compile_assembly(ADD, march="aarch64", mcpus="generic")
    with pytest.raises(TypeError, match="only for the command"):
        pyllc.compile_assembly(ADD, march="aarch64", filetype="obj")
    with pytest.raises(pyllc.CompileError, match="7 is not in the range"):
        pyllc.compile_assembly(ADD, march="aarch64", level=7)


def test_error_has_those_of_the_other_functions():
    bad = [body('call void asm sideeffect "nop\\0Anonsense", ""()').replace("@f", f"@{name}") for name in "ab"]
    with pytest.raises(pyllc.CompileError, match="(?s)function 'a'.*function 'b'") as caught:
        pyllc.compile_object(bad[0] + ADD + bad[1], march="aarch64")
    assert [(error.function, error.line) for error in (caught.value, *caught.value.others)] == [("a", 1), ("b", 9)]
