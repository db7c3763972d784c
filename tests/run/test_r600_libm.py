"""The functions of floats that R600 expands in place, on the simulator, beside numpy's results."""

import itertools
import random

import numpy as np
import pytest

from harness import gpu

SETTINGS = pytest.mark.parametrize("name, level", [("cypress", 2), ("cayman", 0)])
EDGES = [0.0, -0.0, 1.0, -1.0, 0.5, -0.5, 2.0, -2.0, 3.0, -3.0, 2.5, -0.99999994, 16777215.0, np.inf, -np.inf, np.nan]
FLOATS = "%x = bitcast i32 %a to float\n%y = bitcast i32 %b to float\n"
RESULT = "\n%result = bitcast float %r to i32"


@pytest.fixture(autouse=True)
def quiet_numpy():
    with np.errstate(all="ignore"):
        yield


def bits(values):
    return np.array(values, np.float32).view(np.uint32)


def floats(words):
    return np.array(words, np.uint32).view(np.float32)


def computed(body, a, b, name, level):
    """The float `%r` that `body` makes of the words `%a` and `%b`, which are also the floats `%x` and `%y`."""
    return floats(gpu.results(gpu.compiled(gpu.kernel(FLOATS + body + RESULT), name, level), a, b))


def assert_same(got, right, tolerance=0.0):
    right = np.asarray(right).astype(np.float32)
    np.testing.assert_allclose(got, right, rtol=tolerance)
    numbers = ~np.isnan(right)
    assert np.signbit(got[numbers]).tolist() == np.signbit(right[numbers]).tolist()


def any_words(rng, count):
    """The bits of floats of every size, many of them denormal."""
    return [rng.getrandbits(rng.choice([32, 32, 32, 24, 9])) ^ rng.getrandbits(1) << 31 for _ in range(count)]


@SETTINGS
def test_frem_is_exact(name, level):
    rng = random.Random(1)
    edges = [*bits(EDGES).tolist(), 1, 0x7FFFFF, 0x800000, 0x7F7FFFFF]
    pairs = [*itertools.product(edges, edges), *zip(any_words(rng, 400), any_words(rng, 400), strict=True)]
    a, b = zip(*pairs, strict=True)
    assert_same(computed("%r = frem float %x, %y", a, b, name, level), np.fmod(floats(a), floats(b)))


@pytest.mark.parametrize("divisor", [3.0, -0.375, 0.0])
def test_frem_by_a_constant(divisor):
    a = any_words(random.Random(2), 64)
    got = computed(f"%r = frem float %x, {divisor}", a, a, "redwood", 2)
    assert_same(got, np.fmod(floats(a), np.float32(divisor)))


def test_frem_of_a_vector_of_halves():
    rng = random.Random(3)
    a, b = ([rng.getrandbits(32) for _ in range(64)] for _ in "ab")
    body = """%x = bitcast i32 %a to <2 x half>
        %y = bitcast i32 %b to <2 x half>
        %r = frem <2 x half> %x, %y
        %result = bitcast <2 x half> %r to i32"""
    got = gpu.results(gpu.compiled(gpu.kernel(body)), a, b)
    got, x, y = (np.array(words, np.uint32).view(np.float16) for words in (got, a, b))
    assert_same(got.astype(np.float32), np.fmod(x, y))


def test_fma_of_halves_rounds_once():
    """Most products here are ties between two halves, which a tiny addend decides."""
    rng = random.Random(6)
    triples = [(3, 683 + 2 * n, sign * 6e-8) for n in range(16) for sign in (1, -1)]
    triples += itertools.product([0, -0.0, 1, -np.inf], repeat=3)
    triples += [[rng.uniform(-9, 9) for _ in "xyz"] for _ in range(32)]
    x, y, z = np.array(triples, np.float16).T
    body = """%pair = bitcast i32 %a to <2 x half>
        %p = extractelement <2 x half> %pair, i32 0
        %q = extractelement <2 x half> %pair, i32 1
        %s = fptrunc float %y to half
        %fused = call half @llvm.fma(half %p, half %q, half %s)
        %r = fpext half %fused to float"""
    got = computed(body, np.column_stack([x, y]).view(np.uint32).ravel(), bits(z), "cypress", 2)
    assert_same(got, (x.astype(float) * y + z).astype(np.float16))


@SETTINGS
def test_pow(name, level):
    rng = random.Random(4)
    pairs = list(itertools.product(EDGES, EDGES))
    pairs += [(rng.uniform(-9, 9), rng.choice([rng.uniform(-9, 9), rng.randint(-9, 9)])) for _ in range(128)]
    a, b = (bits(values) for values in zip(*pairs, strict=True))
    got = computed("%r = call float @llvm.pow(float %x, float %y)", a, b, name, level)
    assert_same(got, np.power(floats(a).astype(float), floats(b).astype(float)), 1e-5)


@SETTINGS
@pytest.mark.parametrize("ty", ["i32", "i64"])
def test_powi(name, level, ty):
    bases, counts = zip(*itertools.product([*EDGES[:11], np.inf, np.nan], [*range(-9, 10), -(2**31)]), strict=True)
    count = "%n = sext i32 %b to i64" if ty == "i64" else "%n = add i32 %b, 0"
    got = computed(f"{count}\n%r = call float @llvm.powi(float %x, {ty} %n)", bits(bases), counts, name, level)
    assert_same(got, np.power(np.array(bases), np.array(counts, float)), 1e-6)


@pytest.mark.parametrize("count", [0, 1, 2, 13, -1, -6])
def test_powi_by_a_constant(count):
    bases = [*EDGES[:11], np.inf, np.nan]
    got = computed(f"%r = call float @llvm.powi(float %x, i32 {count})", bits(bases), bits(bases), "cedar", 2)
    assert_same(got, np.power(np.array(bases), float(count)), 1e-6)


@pytest.mark.parametrize("function, right", [("exp10", lambda x: 10**x), ("log10", np.log10), ("exp", np.exp)])
def test_other_bases(function, right):
    a = bits([0.25, 1, 2, 7.5, -3])
    got = computed(f"%r = call float @llvm.{function}(float %x)", a, a, "cypress", 2)
    assert_same(got, right(floats(a).astype(float)), 1e-5)


def test_ldexp_by_a_wide_exponent():
    body = "%wide = sext i32 %b to i64\n%n = shl i64 %wide, 31\n%r = call float @llvm.ldexp(float %x, i64 %n)"
    assert_same(computed(body, bits([3, 3, 3]), [0, 2, -2], "cypress", 2), [3, np.inf, 0])


@SETTINGS
def test_frexp(name, level):
    a = [*bits(EDGES).tolist(), *any_words(random.Random(5), 112)]
    call = "%both = call {float, i32} @llvm.frexp(float %x)\n"
    fractions, exponents = np.frexp(floats(a))
    assert_same(computed(call + "%r = extractvalue {float, i32} %both, 0", a, a, name, level), fractions)
    got = computed(call + "%n = extractvalue {float, i32} %both, 1\n%r = sitofp i32 %n to float", a, a, name, level)
    assert_same(got, np.where(np.isfinite(floats(a)), exponents, 0))


@pytest.mark.parametrize("part", [0, 1])
def test_modf(part):
    a = bits([*EDGES, 123.456, -1e20])
    body = f"%both = call {{float, float}} @llvm.modf(float %x)\n%r = extractvalue {{float, float}} %both, {part}"
    assert_same(computed(body, a, a, "cypress", 2), np.modf(floats(a))[part])


def test_frexp_of_a_vector_of_halves():
    values = np.array([0, 6e-8, -3, 65504, 0.3, -1e-5], np.float16)
    body = """%x = bitcast i32 %a to <2 x half>
        %both = call {<2 x half>, <2 x i16>} @llvm.frexp(<2 x half> %x)
        %r = extractvalue {<2 x half>, <2 x i16>} %both, PART"""
    for part, ty in enumerate(["half", "i16"]):
        ir = gpu.kernel(body.replace("PART", str(part)) + f"\n%result = bitcast <2 x {ty}> %r to i32")
        got = np.array(gpu.results(gpu.compiled(ir), values.view(np.uint32)), np.uint32)
        assert got.view([np.float16, np.int16][part]).tolist() == np.frexp(values)[part].tolist()
