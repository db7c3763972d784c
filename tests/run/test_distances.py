"""Modules and functions so large that literals, calls and branches do not reach across them, executed."""

import random

import pytest

from harness.platforms import PLATFORMS

WORD = 2**32
MAIN = """
@format = constant [4 x i8] c"%u\\0A\\00"
declare i32 @printf(ptr, ...)
define i32 @main() {
  %x = call i32 @f0(i32 1, i32 1)
  call i32 (ptr, ...) @printf(ptr @format, i32 %x)
  ret i32 0
}
"""


def function(number, steps):
    """It runs through its steps twice. A step mixes in a constant, and calls its callee if it has one."""
    lines = [
        f"define dso_local i32 @f{number}(i32 %x, i32 %depth) {{",
        "entry: %last = icmp slt i32 %depth, 0",
        "%deeper = sub i32 %depth, 1",
        "br i1 %last, label %exit, label %loop",
        f"loop: %v0 = phi i32 [%x, %entry], [%v{len(steps)}, %loop]",
        "%again = phi i1 [true, %entry], [false, %loop]",
    ]
    for i, (constant, callee) in enumerate(steps):
        lines += [f"%a{i} = lshr i32 %v{i}, 3", f"%b{i} = xor i32 %a{i}, {constant}"]
        if callee is not None:
            lines.append(f"%c{i} = call i32 @f{callee}(i32 %b{i}, i32 %deeper)")
        lines.append(f"%v{i + 1} = add i32 %v{i}, %{'b' if callee is None else 'c'}{i}")
    lines += ["br i1 %again, label %loop, label %exit", f"exit: %r = phi i32 [%x, %entry], [%v{len(steps)}, %loop]"]
    return "\n".join([*lines, f"%result = xor i32 %r, {number}", "ret i32 %result", "}\n"])


def value(functions, number, x, depth):
    for constant, callee in functions[number] * 2 * (depth >= 0):
        mixed = x >> 3 ^ constant
        x = (x + (mixed if callee is None else value(functions, callee, mixed, depth - 1))) % WORD
    return x ^ number


def check(name, lengths, folder):
    """The first function calls all, and each of the others calls a few. Returns the assembly."""
    rng, functions = random.Random(1), []
    for length in lengths:
        callees = rng.choices(range(len(lengths)), k=8) if functions else list(range(len(lengths)))
        callees += [None] * (length - len(callees))
        rng.shuffle(callees)
        functions.append([(rng.randrange(WORD), callee) for callee in callees])
    ir = "".join(function(number, steps) for number, steps in enumerate(functions)) + MAIN
    platform = PLATFORMS[name]
    assert platform.execute([platform.build(ir, folder)], folder) == f"{value(functions, 0, 1, 1)}\n"
    return (folder / "ours.s").read_text()


@pytest.mark.parametrize("name", ["esp8266", "esp32"])
def test_a_module_of_several_text_sections(name, tmp_path):
    text = check(name, [200] * 140, tmp_path)
    assert ",unique,1" in text and ".Lveneer" in text


@pytest.mark.parametrize("name", ["esp8266", "esp32"])
def test_a_function_longer_than_a_literal_reaches(name, tmp_path):
    assert "__literal." in check(name, [20, 24_000, 20], tmp_path)


def test_a_function_longer_than_a_bit_test_reaches(tmp_path):
    assert "\ttb" in check("aarch64", [20, 2_500, 20], tmp_path)
