"""Operations at many types, executed."""

import pytest

from harness import cases, corpus, gpu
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


@pytest.mark.parametrize("name, level, batch", batches([("cypress", 2), ("cayman", 2), ("redwood", 0)]))
def test_on_the_simulated_gpu(name, level, batch, tmp_path):
    gpu.check(batch, name, tmp_path, level)


def test_neon_intrinsics(tmp_path):
    batch = corpus.neon_cases()
    cases.check(batch, PLATFORMS["aarch64"], tmp_path, ir=corpus.neon_module(batch, tmp_path))
