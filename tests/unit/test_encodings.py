"""Every declared instruction: its bytes are another assembler's, and its text reads back as the same bytes."""

import itertools
import os
import re
from functools import cache

import pytest

from harness import instructions
from harness.instructions import SLOT
from pyllc.mc.encoder import Encoder
from pyllc.mc.forms import Form, stretches
from pyllc.targets.aarch64.mc.apple import APPLE_DIALECT, Spelling

SEED = int(os.environ.get("SEED", "1"))
# A later one gets what the earlier ones refuse. GNU as only warns of a write to a register that can only be read.
ASSEMBLERS = {
    "aarch64": [
        ["llvm-mc-22", "-triple=aarch64", "-mattr=+all", "-filetype=obj"],
        ["aarch64-linux-gnu-as", "-march=armv8.6-a+fp16"],
    ],
    "xtensa": [
        ["llvm-mc-22", "-triple=xtensa", "-mcpu=esp32", "-filetype=obj"],
        ["xtensa-lx106-elf-as", "--no-transform"],
    ],
}
EXACTLY = {"aarch64": "", "xtensa": ".begin no-transform"}
# No assembler takes all of the registers that these may have: some have only a number, and some cannot be written.
PARTLY_REFUSED = {"RSR", "WSR", "XSR", "RUR", "WUR", "MSRr"}
# No assembler has these, and no core of QEMU's.
UNCHECKED = {"aarch64": set(), "xtensa": {"RFME", "RFUE"}}


def yields_to_scaled(form, operands):
    """AArch64's `ldur` may be written `ldr` only with an offset that the scaled instruction cannot have."""
    return re.match("(LD|ST|PRF)U", form.name) and operands[-1] >= 0


def spellings(form, operands):
    """Each syntax that can express the operands, as a form that writes it. One that a syntax leaves out is 0."""
    for syntax in form.syntaxes:
        other = Form(form.name, form.names, form.kinds, form.syntaxes)
        other.written = stretches(syntax, form.names)
        shown = {index for stretch in other.written for index in stretch.operands}
        if syntax != form.syntaxes[0] and yields_to_scaled(form, operands):
            continue
        if all(index in shown or operand == 0 for index, operand in enumerate(operands)):
            yield other


@cache
def lines_of(target):
    """By each line of text, its declaration's name and its bytes."""
    isa, lines = instructions.instruction_set(target), {}
    encoder = Encoder(isa)
    for form in instructions.forms(target):
        for operands in instructions.samples(form, SEED):
            code = encoder.encoding(form.name).encode(operands).ljust(SLOT, b"\0")
            for spelling in spellings(form, operands):
                text = spelling.text(instructions.as_written(form, operands), isa.dialect)
                assert lines.setdefault(text, (form.name, code))[1] == code, f"{form.name}, {lines[text][0]}: {text}"
    return lines


def differences(lines, slots):
    wrong = [(text, *lines[text], code) for text, code in slots.items() if code != lines[text][1]]
    return [f"{name}: {' '.join(text.split())}: {ours.hex()}, not {code.hex()}" for text, name, ours, code in wrong]


@pytest.mark.parametrize("target", ASSEMBLERS)
def test_bytes_are_those_of_other_assemblers(target, tmp_path):
    lines, slots = lines_of(target), {}
    for command in ASSEMBLERS[target]:
        slots |= instructions.assemble_elsewhere(command, [line for line in lines if line not in slots], tmp_path)
    assert differences(lines, slots) == []
    refused = [line for line in lines if line not in slots and lines[line][0] not in PARTLY_REFUSED]
    if target == "xtensa":
        decoded = instructions.disassemble_in_qemu([lines[line][1] for line in refused], tmp_path)
        refused = [line for line, texts in zip(refused, decoded, strict=True) if " ".join(line.split()) not in texts]
    assert {lines[line][0] for line in refused} == UNCHECKED[target]


def test_apples_syntax_for_neon_gives_the_same_bytes(tmp_path):
    isa = instructions.instruction_set("aarch64")
    apple, encoder, lines = Spelling(isa, APPLE_DIALECT, True), Encoder(isa), {}
    for form in instructions.forms("aarch64"):
        respelled = apple.form(form.name)
        for operands in itertools.islice(instructions.samples(form, SEED), 2 if respelled is not form else 0):
            text = respelled.text(instructions.as_written(form, operands), APPLE_DIALECT)
            lines[text] = form.name, encoder.encoding(form.name).encode(operands).ljust(SLOT, b"\0")
    slots = instructions.assemble_elsewhere(ASSEMBLERS["aarch64"][0], list(lines), tmp_path)
    assert len(slots) == len(lines) > 2000 and differences(lines, slots) == []


@pytest.mark.parametrize("target", ASSEMBLERS)
def test_text_reads_back(target, tmp_path):
    lines = lines_of(target)
    (tmp_path / "ours.o").write_bytes(instructions.assemble(target, instructions.in_slots(lines, EXACTLY[target])))
    assert differences(lines, dict(zip(lines, instructions.slots_of(tmp_path / "ours.o"), strict=True))) == []
