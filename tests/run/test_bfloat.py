"""Conversions to bfloat, which must round once, beside exact arithmetic."""

import random
import struct
from fractions import Fraction

import pytest

from harness.platforms import PLATFORMS

DIGITS = 8


def rounded(value):
    """The bits of the nearest bfloat, ties to even."""
    unit = Fraction(2) ** (int(abs(value)).bit_length() - DIGITS)
    return struct.unpack("<I", struct.pack("<f", round(value / unit) * unit))[0] >> 16


def near_ties(bits, rng):
    """Integers of up to this many bits that lie on or just beside the middle between two bfloats."""
    ties = [(rng.randrange(128, 256) * 2 + 1) << rng.randrange(bits - DIGITS) for _ in range(12)]
    return [0, 1, 2**bits - 1, *[tie + step for tie in ties for step in (-1, 0, 1)]]


@pytest.mark.parametrize("name", ["aarch64", "esp8266", "esp32"])
def test_conversions_round_once(name, tmp_path):
    rng, functions, calls, right = random.Random(0), [], [], []
    sources = [("fptrunc", "double", 52), ("fptrunc", "float", 24)]
    sources += [(op, f"i{bits}", bits - (op == "sitofp")) for op in ("sitofp", "uitofp") for bits in (16, 32, 64)]
    for op, ty, bits in sources:
        functions.append(
            f"define void @{op}_{ty}({ty} %x) {{\n%y = {op} {ty} %x to bfloat\n%b = bitcast bfloat %y to i16\n"
            "%w = zext i16 %b to i32\ncall i32 (ptr, ...) @printf(ptr @format, i32 %w)\nret void\n}"
        )
        values = near_ties(bits, rng)
        for value in values + [-value for value in values] * (op != "uitofp"):
            calls.append(f"call void @{op}_{ty}({ty} {value}{'.0' * (op == 'fptrunc')})")
            right.append(rounded(value))
    start = ['@format = constant [4 x i8] c"%u\\0A\\00"', "declare i32 @printf(ptr, ...)"]
    ir, platform = "\n".join([*start, *functions, "define i32 @main() {", *calls, "ret i32 0\n}"]), PLATFORMS[name]
    assert list(map(int, platform.execute([platform.build(ir, tmp_path)], tmp_path).split())) == right
