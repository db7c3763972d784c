"""Every rule is sound as written, and some test fires each of its expansions."""

import re
from importlib import import_module

import pytest

from harness import cases, corpus, gpu, intrinsics, neon
from harness.platforms import PLATFORMS
from harness.tools import ROOT
from pyllc.driver.compile import compile_input
from pyllc.rules.rewriter import FIRED
from pyllc.support.options import Options
from pyllc.targets import TARGETS

BOOKS = {entry.name: import_module(f"pyllc.targets.{entry.name}.target").BOOK for entry in TARGETS}


@pytest.mark.parametrize("name", BOOKS)
def test_rules_compile_and_none_is_shadowed(name):
    BOOKS[name].check()
    assert BOOKS[name].rules["select"]


def compile_lit_tests():
    for path in sorted([*ROOT.glob("tests/lit/*/*.ll"), *ROOT.glob("tests/lit/*/*.mir")]):
        for command in re.findall(r"RUN: pyllc ([^|]*)", path.read_text()):
            flags = {name.replace("-", "_"): value for name, value in re.findall(r"(?:^| )-([\w-]+)=(\S+)", command)}
            flags.pop("aarch64_neon_syntax", None)
            flags.pop("enable_machine_outliner", None)
            compile_input(path.read_bytes(), Options(jobs=1, **flags))


def select(ir, **options):
    """No rule applies after selection."""
    compile_input(ir.encode(), Options(jobs=1, stop_after="instruction-select", **options))


def compile_execution_tests(folder):
    """What tests/run executes, with the same options."""
    for name, platform in PLATFORMS.items():
        select(cases.module(corpus.cases(name)), **platform.options)
        for source in corpus.programs(name):
            for flags in corpus.variants(source):
                select(platform.to_ir(source, *flags), **platform.options)
    for name in ("aarch64", "esp32"):
        select(cases.module(corpus.cases(name, 0)), level=0, **PLATFORMS[name].options)
        select(cases.module(intrinsics.all_cases(wide=name == "aarch64")), **PLATFORMS[name].options)
    for name, options, batch in corpus.unusual_builds():
        select(cases.module(batch), **PLATFORMS[name].options | options)
    select(corpus.neon_module(corpus.neon_cases(), folder), march="aarch64")
    select(corpus.neon_module(neon.extension_cases(), folder, neon.ARMV8_6), march="aarch64")
    for name in ("cypress", "cayman"):
        for ir in (gpu.kernels(corpus.cases(name)), corpus.opencl_module()):
            select(ir, march="r600", mcpu=name)


def idle_rules():
    """Each expansion of a template counts. One of a file that targets share needs to fire on only one."""
    fired = {(each.origin, each.text) for each in FIRED}
    for book in BOOKS.values():
        book.read_all()
    groups = [group for book in BOOKS.values() for stage in book.rules.values() for group in stage.values()]
    return sorted({(each.origin, each.text) for group in groups for each in group} - fired)


def test_every_rule_fires(tmp_path):
    FIRED.clear()
    compile_lit_tests()
    compile_execution_tests(tmp_path)
    idle = [f"{origin}: {' '.join(text.split())}" for origin, text in idle_rules()]
    assert not idle, "no test fires these rules:\n" + "\n".join(idle)
