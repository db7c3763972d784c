"""`pyllc-cc` and `pyllc-c++`, as build systems use them."""

import os
import re
import shutil
import sysconfig

import pytest

from harness.platforms import PLATFORMS
from harness.samples import command
from harness.tools import ROOT, need, packaged, run
from pyllc.targets.r600.gpus import GPUS

A64 = "--target=aarch64-linux-gnu"
ESP = ["--target=xtensa", "-mcpu=esp8266"]
HELLO = '#include <stdio.h>\nint twice(int);\nint main(void) { printf("%s %d\\n", WORD, twice(21)); }\n'
TWICE = "int twice(int x) { return 2 * x; }\n"


@pytest.fixture
def cc(tmp_path):
    """Runs it in a folder of its own, and checks that it leaves no temporary file."""
    need("clang-22")
    (tmp_path / "temporary").mkdir()

    def invoke(*args, stdin="", program="pyllc-cc", status=0, **variables):
        environment = {**os.environ, "TMPDIR": str(tmp_path / "temporary"), **variables}
        done = command(*args, stdin=stdin, program=program, cwd=tmp_path, env=environment)
        assert done.returncode == status, done.stderr
        assert not list((tmp_path / "temporary").iterdir())
        return done

    return invoke


def execute(program):
    return run(*PLATFORMS["aarch64"].emulator(), program).stdout


@pytest.mark.parametrize("toolchain, kind", [("aarch64", "RelWithDebInfo"), ("esp8266", "MinSizeRel")])
def test_the_cmake_project(toolchain, kind, tmp_path):
    source, build = shutil.copytree(ROOT / "examples", tmp_path / "my exämples") / "cmake", tmp_path / "build"
    run("cmake", "-S", source, "-B", build, "--toolchain", f"{toolchain}.cmake", f"-DCMAKE_BUILD_TYPE={kind}")
    assert "warning" not in run("cmake", "--build", build).stderr
    assert "100% tests passed" in run("ctest", "--test-dir", build).stdout


@pytest.mark.parametrize("gpu", GPUS)
def test_the_opencl_kernel(gpu, cc, tmp_path):
    cc("--target=r600", f"-mcpu={gpu}", "-S", ROOT / "examples/r600/reverse.cl")
    values = "i32[]=" + ",".join(map(str, range(256)))
    flags = [f"-mcpu={gpu}", "-grid=256", "-group=128"]
    printed = run("pyllc-run-kernel", *flags, tmp_path / "reverse.s", values, "lds[512]").stdout
    assert list(map(int, printed.split()[1:])) == [*range(127, -1, -1), *range(255, 127, -1)]


def test_sources_of_every_kind_in_one_command(cc, tmp_path):
    (tmp_path / 'hé "l$lo.c').write_text(HELLO)
    (tmp_path / "twice.S").write_text("#define SHIFT 1\n.globl twice\ntwice: lsl w0, w0, SHIFT\nret\n")
    (tmp_path / "flags").write_text("-O2 -g\r\n", encoding="utf-8-sig")
    done = cc("-target", "aarch64-linux-gnu", "@flags", '-DWORD="a\\\\ $b"', 'hé "l$lo.c', "twice.S", "-lm", "-Werror")
    assert (done.stderr, execute(tmp_path / "a.out")) == ("", "a\\ $b 42\n")


def test_a_shared_library_and_exceptions(cc, tmp_path):
    (tmp_path / "throw.cpp").write_text("int thrown = 7; void fail() { throw thrown; }")
    (tmp_path / "main.cpp").write_text(
        "#include <iostream>\nvoid fail(); int main() { try { fail(); } catch (int n) { std::cout << n; } }"
    )
    cc(A64, "-O1", "-fPIC", "-shared", "throw.cpp", "-o", "libthrow.so", program="pyllc-c++")
    cc(A64, "main.cpp", "-L.", "-lthrow", "-Wl,-rpath,$ORIGIN", program="pyllc-c++")
    assert execute(tmp_path / "a.out") == "7"


@pytest.mark.parametrize("flags", ["-E", "-M", "-MM -MG", "-S -emit-llvm -o -", "-fsyntax-only", "-dumpmachine"])
def test_what_makes_no_code_is_left_to_clang(flags, cc, tmp_path):
    (tmp_path / "a.c").write_text("#include <stddef.h>\n" + TWICE)
    assert cc(A64, *flags.split(), "a.c").stdout == run("clang-22", A64, *flags.split(), "a.c", cwd=tmp_path).stdout


@pytest.mark.parametrize(
    "flags",
    ["-c -MD", "-c -MMD -MP -o out/b.o", "-S -MD -MF deps -MT x -MJ a.json", "-c -save-temps", "-c -fno-integrated-as"],
)
def test_files_are_those_that_clang_would_write(flags, cc, tmp_path):
    def files(build):
        (tmp_path / "a.c").write_text(TWICE)
        (tmp_path / "out").mkdir(exist_ok=True)
        build(A64, *flags.split(), "a.c")
        made = [path for path in tmp_path.rglob("*") if path.is_file()]
        found = {path: path.suffix in (".d", "") and path.read_text() for path in made}
        for path in made:
            path.unlink()
        return found

    assert files(cc) == files(lambda *args: run("clang-22", *args, cwd=tmp_path))


@pytest.mark.parametrize(
    "flags, pattern",
    [
        (f"{A64} -O2 -ffunction-sections -fdata-sections", r"(?s)\.text\.get.*\.data\.word"),
        (f"{A64} -O2 -fPIC", ":got:word"),
        (f"{A64} -O2 -fno-pic", ":lo12:word"),
        (f"{A64} -O2 -mcpu=neoverse-n1", "ldaddal"),
        (f"{A64} -g", r"\.debug_info"),
        (f"{A64} -O2 -Xpyllc -explain", r"\.rules:"),
        ("--target=arm64-apple-macos13 -O2", "_word@PAGE"),
        ("--target=xtensa -mcpu=esp32 -Os -mlongcalls -Wa,--text-section-literals", "retw"),
        ("--target=xtensa-esp32s3-elf -Os", "retw"),
    ],
)
def test_flags_reach_pyllc(flags, pattern, cc):
    text = "int word = 1; int get(void) { return __sync_fetch_and_add(&word, 2); }"
    assert re.search(pattern, cc(*flags.split(), "-w", "-S", "-xc", "-", "-o", "-", stdin=text).stdout)


@pytest.mark.parametrize("flag", ["-mcpu=neoverse-v2", "-march=armv9.2-a+sme2", "-mcpu=a64fx"])
def test_clang_is_kept_from_sve(flag, cc):
    text = "#if __ARM_FEATURE_SVE || __ARM_FEATURE_SME\n#error\n#endif\n"
    text += "void f(float *restrict a, float *b, int n) { while (n--) *a++ += *b++; }"
    assert re.search(r"fadd\tv", cc(A64, flag, "-O3", "-S", "-xc", "-", "-o", "-", stdin=text).stdout)


def test_xtensa_agrees_with_gcc_and_has_no_exceptions(cc):
    text = "#include <setjmp.h>\n#include <stddef.h>\nint sizes[] = {sizeof(jmp_buf), sizeof(wchar_t), (char)-1};"
    specs = f"--specs={packaged('picolibc-xtensa-lx106-elf', '/picolibc.specs')}"
    printed = cc(*ESP, specs, "-Werror", "-S", "-xc", "-", "-o", "-", stdin=text).stdout
    theirs = run("xtensa-lx106-elf-gcc", "-S", "-xc", "-", "-o", "-", input=text).stdout
    assert re.findall(r"\.long\t(\d+)", printed) == re.findall(r"\.word\t(\d+)", theirs) != []

    text = 'struct Guard { ~Guard(); }; struct Pair { int a, b; }; extern "C" Pair pair(); Pair own();'
    text += "int f() { Guard guard; return pair().a + own().b; }"
    done = cc(*ESP, "-S", "-xc++", "-", "-o", "-", stdin=text, program="pyllc-c++")
    assert re.findall(r"'(\w+)' returns a small struct in memory", done.stderr) == ["pair"]


def test_xtensa_assembly_goes_to_gcc(cc, tmp_path):
    (tmp_path / "a.S").write_text("#ifdef __XTENSA_CALL0_ABI__\nmovi a2, 0x12345678\nret\n#endif\n")
    cc(*ESP, "-mlongcalls", "-c", "a.S")
    assert "l32r" in run("xtensa-lx106-elf-objdump", "-d", tmp_path / "a.o").stdout


def test_an_error_ends_only_its_own_source(cc, tmp_path):
    (tmp_path / "syntax.c").write_text("int f(")
    (tmp_path / "refused.c").write_text('int f(void) { __asm__("nonsense"); return 1; }')
    (tmp_path / "good.c").write_text(TWICE)
    printed = cc(A64, "-c", "syntax.c", "refused.c", "good.c", status=1).stderr
    assert "syntax.c:1:7: error" in printed and "refused.c: error: in function 'f'" in printed
    cc(A64, "syntax.c", "good.c", status=1)
    assert [path.name for path in tmp_path.glob("*.o*")] == ["good.o"]


@pytest.mark.parametrize(
    "flags, variables, message",
    [
        (f"{A64} -c", {"PATH": sysconfig.get_path("scripts")}, "install clang 22"),
        ("--target=xtensa -mcpu=esp32", {"PYLLC_GCC": "no-gcc"}, "found no no-gcc to link with: install"),
        ("--target=xtensa -mcpu=esp8265 -c", {}, "did you mean 'esp8266'"),
        ("--target=r600 -S -xcl", {"PYLLC_LIBCLC": "nowhere"}, "install libclc"),
        ("--target=r600", {}, "R600 has no linker"),
        ("--target=riscv64 -c", {}, "unknown target 'riscv64'"),
        (f"{A64} -c -fno-zero-initialized-in-bss", {}, "-fno-zero-initialized-in-bss is not supported"),
        (f"{A64} -c -fnonsense", {}, "unknown argument"),
        (f"{A64} -c -Xpyllc -nonsense", {}, "'-nonsense' is unknown"),
    ],
)
def test_refused(flags, variables, message, cc, tmp_path):
    (tmp_path / "a.c").write_text(TWICE)
    assert message in cc(*flags.split(), "a.c", status=1, **variables).stderr


def test_the_linker_gets_no_bitcode(cc, tmp_path):
    assert "-flto=thin is ignored" in cc(A64, "-flto=thin", "-c", "-xc", "-", "-o", "a.o", stdin=TWICE).stderr
    assert (tmp_path / "a.o").read_bytes().startswith(b"\x7fELF")
