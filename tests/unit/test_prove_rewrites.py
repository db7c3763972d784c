"""The proofs of the simplifier, known bits and the legalizer find faults that are planted in a copy of the sources."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import pyllc

SIMPLIFIER = "mir/simplifier.py"
KNOWN_BITS = "mir/analysis/knownbits.py"
EXPANDER = "isel/legalize/expander.py"
NARROW = "isel/legalize/narrow.py"
LOWER = "isel/legalize/lower.py"
WIDEN = "isel/legalize/widen.py"

# The target, the obligations that must find it, the file, and its text before and after.
FAULTS = [
    ("xtensa", "simplify G_UREM s5", SIMPLIFIER, "op is G.MUL or op is G.UDIV", "op is G.MUL or op is G.UREM"),
    ("xtensa", "simplify G_ICMP s1", SIMPLIFIER, "[predicates.swapped(predicate), b, a]", "[predicate, b, a]"),
    ("xtensa", "simplify G_ZEXT", SIMPLIFIER, "undoes = op is G.ANYEXT or", "undoes = _is_extension(op) or"),
    ("xtensa", "simplify G_SHL s64", SIMPLIFIER, "k.value >= ty.lane_bits:", "k.value >= ty.lane_bits - 1:"),
    ("xtensa", "simplify G_FREEZE", SIMPLIFIER, "self.const(ty, 0) if op is G.FREEZE", "x if op is G.FREEZE"),
    ("xtensa", "simplify G_EXTRACT_SUBVECTOR", SIMPLIFIER, " and start % count == 0", ""),
    ("xtensa", "possible_bits G_ADD", KNOWN_BITS, "_up_to(a + b)", "_up_to(a | b)"),
    ("xtensa", "possible_bits G_ANYEXT", KNOWN_BITS, "op is G.ZEXT or", "op is G.ZEXT or op is G.ANYEXT or"),
    ("xtensa", "possible_bits G_LSHR <", KNOWN_BITS, "G.LSHR and _really_shifts(i, machine, depth)", "G.LSHR"),
    ("xtensa", "possible_bits PHI", KNOWN_BITS, "web.append(inner)", "pass"),
    ("r600", "possible_bits G_ICMP s5", KNOWN_BITS, "machine.true_value == 1 and not", "not"),
    ("xtensa", "sign_bits G_SUB", KNOWN_BITS, "machine, depth)) - 1", "machine, depth))"),
    ("xtensa", "legalize G_ADD s96", NARROW, "_wrapped(b, op, partial, carry, words[-1])", "b.icmp('ne', x, x)"),
    ("xtensa", "legalize G_ICMP s64 with", NARROW, '("lt", "ge") else', '("lt", "le") else'),
    ("xtensa", "legalize G_MUL s96", NARROW, "b.binary(G.UMULH, x, y) for", "b.binary(G.SMULH, x, y) for"),
    ("xtensa", "narrow G_SDIV", NARROW, "x.ty.bits - word.bits + 1", "x.ty.bits - word.bits"),
    ("xtensa", "legalize G_LSHR s8", WIDEN, "G.USUBSAT], [G.ZEXT,", "G.USUBSAT], [G.ANYEXT,"),
    ("xtensa", "legalize G_SMIN s8 of", EXPANDER, "<= x.ty.lane_bits - bits", "< x.ty.lane_bits - bits"),
    ("xtensa", "legalize G_CTLZ s32", LOWER, "range(log2(i.ty.lane_bits))", "range(log2(i.ty.lane_bits) - 1)"),
    ("xtensa", "division_loop G_UREM", LOWER, 'b.icmp("uge", shifted, y)', 'b.icmp("ugt", shifted, y)'),
    ("xtensa", "legalize G_STORE s32", "isel/legalize/memory.py", "b.lshr(value, 8 * first)", "b.lshr(value, first)"),
    ("xtensa", "legalize G_LOAD s17", "mir/memory.py", "min(self.align, offset & -offset) if offset else ", ""),
    ("aarch64", "legalize G_EXTRACT_VECTOR_ELT s32", "isel/legalize/vectors.py", "x.ty.lane_bits // 8)))", "2)))"),
    ("aarch64", "legalize G_MUL <2 x s64>", "targets/aarch64/isel/neon.py", "if all([fits", "if not any([fits"),
    ("r600", "legalize G_SREM s32", "targets/r600/isel/division.py", "x if i.op is G.SREM", "y if i.op is G.SREM"),
    ("r600", "legalize G_STORE s8", "targets/r600/isel/memory.py", "ones(8 * mem.size)", "ones(8 * mem.size + 1)"),
]  # fmt: skip


def prove(root, target, only):
    command = [sys.executable, "-m", "pyllc.driver.prove", f"-march={target}", f"-only={only}", "-j1"]
    return subprocess.run(command, cwd=root, env=os.environ | {"PYTHONPATH": str(root)}, capture_output=True, text=True)


@pytest.mark.parametrize(("target", "only", "file", "old", "new"), FAULTS, ids=[fault[1] for fault in FAULTS])
def test_a_planted_fault_is_found(tmp_path, target, only, file, old, new):
    shutil.copytree(Path(pyllc.__file__).parent, tmp_path / "pyllc", ignore=shutil.ignore_patterns("*.so"))
    source = tmp_path / "pyllc" / file
    assert source.read_text().count(old) == 1
    source.write_text(source.read_text().replace(old, new))
    result = prove(tmp_path, target, only)
    assert result.returncode == 1
    assert re.search(r"\.py:\d+: error: this rewrite is wrong", result.stderr), result.stderr
    assert "it raises" not in result.stderr, "the fault must be one of meaning"
