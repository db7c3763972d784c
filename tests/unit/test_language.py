"""Each instruction and target-independent intrinsic compiles, or is refused by name and listed in docs/language.md.

A row of that page's tables has names or globs between backquotes in its first cell, and targets in its second.
"""

import re
from fnmatch import fnmatchcase
from functools import cache

import pytest

import pyllc
from harness import language
from harness.platforms import PLATFORMS
from harness.tools import ROOT

OPTIONS = {name: PLATFORMS[name].options for name in ("aarch64", "esp8266", "esp32")}
OPTIONS["r600"] = {"march": "r600", "mcpu": "cypress"}
TARGET_WORDS = {name: {name} for name in OPTIONS} | {"xtensa": {"esp8266", "esp32"}, "all": set(OPTIONS)}

# A use needs these around it, so its message may name one of them instead.
SETTINGS = {
    "invoke landingpad resume llvm.eh.typeid.for": "exception handling|invoke|personality",
    "cleanup* catch* llvm.eh.exception*": "exception handling|invoke|personality|cleanuppad|catchswitch",
    "callbr llvm.callbr.landingpad": "inline assembly|callbr",
    "llvm.call.preallocated.*": "preallocated",
    "llvm.experimental.convergence.loop": "convergence",
    "llvm.experimental.gc.* llvm.gc*": r"\bgc\b",
    "llvm.experimental.deoptimize llvm.experimental.guard": "deopt",
    "llvm.objc.*": "objc",
    "llvm.localrecover": "localescape",
    "llvm.threadlocal.address": "thread.local",
    "llvm.va_start llvm.icall.branch.funnel": "variadic",
    "llvm.load.relative llvm.masked.expandload llvm.masked.compressstore": "address space 0",
}


@cache
def all_uses():
    return [*language.instruction_uses(), *language.intrinsic_uses()]


@cache
def rows():
    """The names or globs of each row, those after its `except`, and its targets."""
    found = []
    for names, targets in re.findall(r"^\| (`.*?)\|(.*?)\|", (ROOT / "docs/language.md").read_text(), re.MULTILINE):
        listed, _, excepted = (re.findall(r"`(.*?)`", part) for part in names.partition(" except "))
        refusing = {name for word in re.findall(r"\w+", targets.lower()) for name in TARGET_WORDS[word]}
        found.append((listed, excepted, refusing))
    return found


def is_among(use, patterns):
    return any(fnmatchcase(use.name, pattern) for pattern in patterns)


def refusing_targets(use):
    own = [targets for listed, excepted, targets in rows() if is_among(use, listed) and not is_among(use, excepted)]
    return set().union(*own)


def refusal(uses, target, level=2):
    """The message, or None if they compile and assemble."""
    try:
        pyllc.compile_object(language.module(uses, target), level=level, verify=True, **OPTIONS[target])
    except pyllc.CompileError as error:
        return error.message
    return None


def names_the_construct(message, use):
    if re.search(r"\bG_[A-Z]|internal error", message) or "not supported" not in message:
        return False
    setting = language.look_up(SETTINGS, use.name, None)
    name = re.escape(use.name.removeprefix("llvm."))
    return bool(re.search(rf"\b{name}\b", message) or setting and re.search(setting, message))


def test_there_is_a_use_of_everything():
    assert {use.name.split()[0] for use in all_uses()} == language.instruction_names() | language.intrinsic_names()


def test_the_page_lists_only_what_exists():
    patterns = [pattern for listed, excepted, _ in rows() for pattern in listed + excepted]
    assert [pattern for pattern in patterns if not any(is_among(use, [pattern]) for use in all_uses())] == []


@pytest.mark.parametrize("level", [0, 2])
@pytest.mark.parametrize("target", OPTIONS)
def test_what_is_not_listed_compiles(target, level):
    uses = [use for use in all_uses() if target not in refusing_targets(use)]
    if target == "esp32":  # llvm-mc 22 lacks @TPOFF, and Debian's GNU as is for the ESP8266.
        thread_local = [use for use in uses if use.name == "llvm.threadlocal.address"]
        assert "@TPOFF" in pyllc.compile_assembly(language.module(thread_local, target), **OPTIONS[target])
        uses.remove(*thread_local)
    if message := refusal(uses, target, level):
        each = [f"{use.name}: {own}" for use in uses if (own := refusal([use], target, level))]
        pytest.fail("refused, but not listed:\n" + "\n".join(each or [message]), pytrace=False)


@pytest.mark.parametrize("target", OPTIONS)
def test_what_is_listed_is_refused_by_name(target):
    """What all targets refuse is tried on AArch64, which takes the most."""
    faults = []
    for use in all_uses():
        targets = refusing_targets(use)
        if target in targets and (target == "aarch64" or targets != set(OPTIONS)):
            message = refusal([use], target)
            if message is None or not names_the_construct(message, use):
                faults.append(f"{use.name}: {message or 'it compiles'}")
    assert not faults, "\n".join(faults)
