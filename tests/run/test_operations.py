"""Operations at many types, executed."""

import pytest

from harness import cases, corpus, gpu, intrinsics, neon, operations
from harness.platforms import PLATFORMS


def batches(configurations):
    return [
        pytest.param(name, level, batch, id=f"{name}-O{level}-{number}")
        for name, level in configurations
        for number, batch in enumerate(corpus.batches(corpus.cases(name, level)))
    ]


@pytest.mark.parametrize(
    "platform, level, batch", batches([(name, 2) for name in PLATFORMS] + [("aarch64", 0), ("esp32", 0)])
)
def test_under_qemu(platform, level, batch, tmp_path):
    cases.check(batch, PLATFORMS[platform], tmp_path, level=level)


@pytest.mark.parametrize("name", ["aarch64", "esp8266", "esp32"])
def test_constants_that_no_combiner_has_folded(name, tmp_path):
    shapes = [(8,), (32,), (64,)] + [(16, 8), (64, 2)] * (name == "aarch64")
    batch = [case for shape in shapes for case in operations.plain_constant_cases(operations.Type("i", *shape))]
    cases.check(batch, PLATFORMS[name], tmp_path, build=PLATFORMS[name].build_uncombined)
    cases.check(batch, PLATFORMS[name], tmp_path, level=0)


@pytest.mark.parametrize("name, options, batch", corpus.unusual_builds())
def test_unusual_options(name, options, batch, tmp_path):
    cases.check(batch, PLATFORMS[name], tmp_path, **options)


@pytest.mark.parametrize("level", [0, 2])
@pytest.mark.parametrize("name", PLATFORMS)
def test_atomics_and_intrinsics(name, level, tmp_path):
    cases.check(intrinsics.all_cases(wide=name == "aarch64"), PLATFORMS[name], tmp_path, level=level)


@pytest.mark.parametrize("name, level, batch", batches([("cypress", 2), ("cayman", 2), ("redwood", 0)]))
def test_on_the_simulated_gpu(name, level, batch, tmp_path):
    gpu.check(batch, name, tmp_path, level)


def test_neon_intrinsics(tmp_path):
    batch = corpus.neon_cases()
    cases.check(batch, PLATFORMS["aarch64"], tmp_path, ir=corpus.neon_module(batch, tmp_path))


def test_intrinsics_of_later_architectures(tmp_path):
    batch = neon.extension_cases()
    cases.check(batch, PLATFORMS["aarch64"], tmp_path, ir=corpus.neon_module(batch, tmp_path, neon.ARMV8_6))
