"""Every declared instruction: its bytes are another assembler's, and its text reads back as the same bytes."""

import copy
import os

import pytest

from harness import instructions
from harness.instructions import SLOT
from pyllc.mc.encoder import Encoder
from pyllc.mc.forms import stretches

SEED = int(os.environ.get("SEED", "1"))
# Each command, with the text that goes ahead of the instructions. A later one gets what the earlier ones refuse.
ASSEMBLERS = {
    "aarch64": [(["llvm-mc-22", "-triple=aarch64", "-mattr=+all", "-filetype=obj"], "")],
    "xtensa": [
        (["llvm-mc-22", "-triple=xtensa", "-mcpu=esp32", "-filetype=obj"], ""),
        (["xtensa-lx106-elf-as", "--no-transform"], ""),
    ],
}
EXACTLY = {"aarch64": "", "xtensa": ".begin no-transform"}
# Neither assembler has these.
UNCHECKED = {"aarch64": set(), "xtensa": set()}


def spelled_by(form, syntax):
    """The same form, which writes this syntax."""
    other = copy.copy(form)
    other.written = stretches(syntax, form.names)
    return other


def lines_of(target):
    """By each line of text, its declaration's name and the bytes of its slot."""
    isa, lines = instructions.instruction_set(target), {}
    encoder = Encoder(isa)
    for form in instructions.forms(target):
        for operands in instructions.samples(form, SEED):
            code = encoder.encoding(form.name).encode(operands).ljust(SLOT, b"\0")
            text = form.text(instructions.as_written(form, operands), isa.dialect)
            assert lines.setdefault(text, (form.name, code))[1] == code, f"{form.name} and {lines[text][0]}: {text}"
    return lines


def differences(lines, slots):
    wrong = [(text, *lines[text], code) for text, code in slots.items() if code != lines[text][1]]
    return [f"{name}: {' '.join(text.split())}: {ours.hex()}, not {code.hex()}" for text, name, ours, code in wrong]


@pytest.mark.parametrize("target", ASSEMBLERS)
def test_bytes_are_those_of_other_assemblers(target, tmp_path):
    lines, slots = lines_of(target), {}
    for command, head in ASSEMBLERS[target]:
        slots |= instructions.assemble_elsewhere(command, [line for line in lines if line not in slots], tmp_path, head)
    assert differences(lines, slots) == []
    refused = [line for line in lines if line not in slots]
    print("\n".join(refused))
    assert {lines[line][0] for line in refused} == UNCHECKED[target]


@pytest.mark.parametrize("target", ASSEMBLERS)
def test_text_reads_back(target, tmp_path):
    lines = lines_of(target)
    (tmp_path / "ours.o").write_bytes(instructions.assemble(target, instructions.in_slots(lines, EXACTLY[target])))
    assert differences(lines, dict(zip(lines, instructions.slots_of(tmp_path / "ours.o"), strict=True))) == []
