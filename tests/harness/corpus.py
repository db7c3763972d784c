"""The seeded inputs of the execution tests. The test of rule coverage compiles the same ones."""

import random
import re
from functools import cache
from pathlib import Path

from harness import idioms, intrinsics, neon, operations, shuffles
from harness.platforms import PLATFORMS
from harness.tools import ROOT, run

BATCH = 400
PROGRAMS = sorted(path for path in (ROOT / "tests/run/programs").iterdir() if path.suffix in (".c", ".cpp"))


def spread(cases, each, seed):
    """Up to this many of each kind of case: those whose names differ only in their numbers are of a kind."""
    kinds = {}
    for case in cases:
        kinds.setdefault(re.sub(r"m?\d+", "", case.name), []).append(case)
    rng = random.Random(seed)
    return [case for kind in kinds.values() for case in rng.sample(kind, min(each, len(kind)))]


def batches(cases):
    return [cases[at : at + BATCH] for at in range(0, len(cases), BATCH)]


@cache
def cases(platform, level=2):
    """At -O0, and on a platform that differs little from another, fewer."""
    vectors = platform == "aarch64"
    everything = operations.all_cases(vectors, random.Random(0))
    each = (
        1
        if not level or platform in ("generic", "redwood", "cedar")
        else 2
        if platform == "cayman"
        else 8
        if vectors
        else 4
    )
    found = idioms.all_cases(vectors, roundings=vectors or platform not in PLATFORMS)
    if platform in ("generic", "esp8266"):  # Their C library's fmaf rounds twice.
        found = [case for case in found if "_fma_" not in case.name]
    if platform not in PLATFORMS:
        everything, found = ([case for case in some if "f64" not in case.name] for some in (everything, found))
        found += intrinsics.gpu_atomic_cases()
    found += spread(everything, each, level)
    return found + spread(shuffles.all_cases(random.Random(0)), each, level) if vectors else found


@cache
def neon_cases():
    everything = neon.all_cases()
    widths = [case for case in everything if neon.RULE_FOR_EACH_WIDTH.match(case.name)]
    return list(dict.fromkeys(widths + spread(everything, 1, 0)))


def unusual_builds():
    """A platform, options that it does not usually have, and cases that they matter to."""
    products = idioms.cases_of("product", idioms.WIDENED_WORDS, [operations.Type("i", 32)])
    return [
        ("esp8266", {"mattr": "-mul32"}, list(products)),
        ("aarch64", {"relocation_model": "static"}, list(idioms.unusual_loads())),
        ("aarch64", {"mcpu": "apple-m2"}, _later_cases() + _atomic_cases()),
        ("aarch64", {"mcpu": "apple-m2", "level": 0}, spread(_later_cases(), 1, 0) + _atomic_cases()),
        ("aarch64", {"mattr": "+outline-atomics"}, _atomic_cases()),
    ]


@cache
def _later_cases():
    """What Armv8.2 and later do otherwise: halves, and logic on three vectors."""
    found = list(idioms.later_cases())
    for lanes in (0, 4, 8, 16, 3):
        t = operations.Type("f", 16, lanes)
        integers = [operations.Type("i", bits, lanes) for bits in (8, 16, 32, 64) if bits * lanes <= 512]
        own = [*operations.float_cases(t, exact_libm=True)]
        own += [
            case for other in integers for pair in ((t, other), (other, t)) for case in operations.cast_cases(*pair)
        ]
        found += own if lanes in (0, 4, 8) else own[::5]
    return found


def _atomic_cases():
    return [case for bits in (8, 16, 32, 64, 128) for case in intrinsics.atomic_cases(operations.Type("i", bits))]


def neon_module(batch, folder, *flags):
    source = Path(folder, "cases.c")
    source.write_text(neon.HEADERS + "\n".join(case.text for case in batch))
    return PLATFORMS["aarch64"].to_ir(source, *flags)


def programs(platform):
    """A name that starts with a platform's is for that one alone; C++ is for AArch64."""
    owners = {path: "aarch64" if path.suffix == ".cpp" else path.stem.split("_")[0] for path in PROGRAMS}
    return [path for path, owner in owners.items() if owner == platform or owner not in PLATFORMS]


def variants(source):
    """The flags on its `FLAGS:` lines, for clang."""
    return [line.split() for line in re.findall(r"FLAGS:([^*\n]*)", source.read_text())] or [[]]


def opencl_module():
    flags = ["-target", "r600--", "-cl-std=CL1.2", "-w", "-O2", "-S", "-emit-llvm"]
    return run("clang-22", *flags, ROOT / "tests/run/kernels.cl", "-o", "-").stdout
