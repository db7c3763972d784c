"""Every rule is sound as written, and some test fires it."""

import re
from importlib import import_module

import pytest

import pyllc
from harness import cases, corpus, gpu
from harness.platforms import PLATFORMS
from harness.tools import ROOT
from pyllc.driver import compile_input
from pyllc.options import Options
from pyllc.rules.book import FIRED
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
            compile_input(path.read_bytes(), Options(jobs=1, **flags))


def compile_execution_tests(folder):
    for name, platform in PLATFORMS.items():
        pyllc.compile_assembly(cases.module(corpus.cases(name)), **platform.options)
        for source in corpus.programs(name):
            for flags in corpus.variants(source):
                pyllc.compile_assembly(platform.to_ir(source, *flags), **platform.options)
    pyllc.compile_assembly(corpus.neon_module(corpus.neon_cases(), folder), march="aarch64")
    for name in ("cypress", "cayman"):
        for ir in (gpu.kernels(corpus.cases(name)), corpus.opencl_module()):
            compile_input(ir.encode(), Options(march="r600", mcpu=name, jobs=1, stop_after="instruction-select"))


def test_every_rule_fires(tmp_path):
    compile_lit_tests()
    compile_execution_tests(tmp_path)
    statements = {}
    for book in BOOKS.values():
        book.read_all()
        statements |= {
            each.origin: each.text for stage in book.rules.values() for group in stage.values() for each in group
        }
    idle = [f"{origin}: {text}" for origin, text in statements.items() if origin not in FIRED]
    assert not idle, "no test fires these rules:\n" + "\n".join(idle)
