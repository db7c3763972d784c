"""C and C++ programs, executed beside GCC's builds of them."""

import random

import pytest

from harness import corpus, signatures
from harness.platforms import PLATFORMS
from harness.tools import run

PROGRAMS = [
    pytest.param(name, source, flags, id=f"{name}-{source.stem}{''.join(flags)}")
    for name in PLATFORMS
    for source in corpus.programs(name)
    for flags in corpus.variants(source)
]


@pytest.mark.parametrize("level", [0, 2])
@pytest.mark.parametrize("name, source, flags", PROGRAMS)
def test_program(name, source, flags, level, tmp_path):
    """One that only its own platform can run has its right output beside it."""
    platform, reference = PLATFORMS[name], PLATFORMS["aarch64" if name == "aarch64" else "esp8266"]
    if source.with_suffix(".out").exists():
        right = source.with_suffix(".out").read_text()
    else:
        right = reference.execute([reference.build_with_gcc(source, tmp_path)], tmp_path)
    assert right
    assert platform.execute([platform.build(platform.to_ir(source, *flags), tmp_path, level=level)], tmp_path) == right


@pytest.mark.parametrize("ours", ["caller", "callee"])
@pytest.mark.parametrize("name", ["aarch64", "esp8266", "esp32"])
def test_calls_across_compilers(name, ours, tmp_path):
    platform, objects = PLATFORMS[name], []
    variadic = (name, ours) != ("esp32", "caller")  # There the callee is llc's, whose va_arg is wrong.
    for side, text in zip(("caller", "callee"), signatures.sources(random.Random(1), name, variadic), strict=True):
        source = tmp_path / f"{side}.c"
        source.write_text(text)
        objects.append(
            platform.build(platform.to_ir(source), tmp_path)
            if side == ours
            else platform.build_with_gcc(source, tmp_path)
        )
    assert platform.execute(objects, tmp_path) == "done\n"


@pytest.mark.parametrize("seed", range(1, 5))
@pytest.mark.parametrize("name", ["aarch64", "esp8266", "esp32"])
def test_random_ir_assembles(name, seed, tmp_path):
    assert PLATFORMS[name].build(run("llvm-stress-22", f"-seed={seed}", "-size=200").stdout, tmp_path).stat().st_size


@pytest.mark.parametrize("name, prefix", [("aarch64", "aarch64-linux-gnu-"), ("esp8266", "xtensa-lx106-elf-")])
def test_debug_info_gives_lines_and_the_same_code(name, prefix, tmp_path):
    platform, source = PLATFORMS[name], tmp_path / "lines.c"
    source.write_text("int other(int);\n\nint twice(int x) {\n  int y = other(x);\n  return other(y) + y;\n}\n")
    plain, debugged = (platform.build(platform.to_ir(source, flag), tmp_path, flag[1:]) for flag in ("-g0", "-g"))
    code = [run(prefix + "objdump", "-d", each).stdout.partition("<twice>:")[2] for each in (plain, debugged)]
    assert code[0] == code[1] != ""
    places = run(prefix + "addr2line", "-s", "-j", ".text", "-e", debugged, *map(hex, range(0, 32, 2))).stdout.split()
    assert {"lines.c:3", "lines.c:4", "lines.c:5"} <= set(places)
