"""Finds the operands in the text of an instruction, as machine IR or as assembly."""

from __future__ import annotations

import re

from pyllc.mir.code import Instr, Operand, Reg
from pyllc.mir.text.operands import operand_text
from pyllc.tools.page.columns import Mention
from pyllc.tools.page.locations import Values, operands_of
from pyllc.tools.page.values import names


def in_machine_ir(text: str, inst: Instr, labels: list[Values]) -> list[Mention]:
    """The text has the results, the opcode and the arguments, in that order."""
    mentions = []
    end = 0
    for index, operand in enumerate(operands_of(inst)):
        if index == len(inst.defs):
            end = text.index(f" {inst.op.name} ", end) + len(inst.op.name) + 1
        word = operand_text(operand)
        start = text.index(word, end)
        end = start + len(word)
        if labels[index]:
            mentions.append(Mention(start, end, names(labels[index]), index < len(inst.defs)))
    return mentions


def in_assembly(text: str, inst: Instr, labels: list[Values]) -> list[Mention]:
    """Each operand takes the first word with its name that no earlier one has taken."""
    mnemonic = re.match(r"\s*\S*", text)
    assert mnemonic is not None
    found: dict[tuple[int, int], Mention] = {}
    for index, name in _spellings(inst):
        values = _with_tied_argument(inst, index, labels)
        is_result = index < len(inst.defs)
        spans = [match.span() for match in _word(name).finditer(text, mnemonic.end())]
        free = [span for span in spans if span not in found]
        shared = [span for span in spans if text[span[0] : span[1]] != name]
        for span in spans if inst.op.inline else (free or shared)[:1]:  # Inline assembly has them in any order.
            first = found.setdefault(span, Mention(*span, [], is_result))
            first.values.extend(value for value in names(values) if value not in first.values)
    return sorted(mention for mention in found.values() if mention.values)


def _spellings(inst: Instr) -> list[tuple[int, str]]:
    """The index and the name of each operand that may be a value, in the order of the syntax if that is declared."""
    operands, form = operands_of(inst), inst.op.form
    if form is None or not inst.op.shown:
        return [(index, _name(operand)) for index, operand in enumerate(operands) if isinstance(operand, Reg | str)]
    spellings = []
    for stretch in form.written:
        for position in stretch.operands:
            index = inst.op.shown[position]
            operand = operands[index]
            if isinstance(operand, Reg):
                spellings.append((index, form.kinds[position].text(operand.unit)))
    return spellings


def _name(operand: Operand) -> str:
    return operand.name if isinstance(operand, Reg) else str(operand)


def _word(name: str) -> re.Pattern[str]:
    """A channel of a register may share its word with others: `T2.Y` is in `T2.XY`."""
    register, _, channel = name.rpartition(".")
    pattern = re.escape(name)
    if register and len(channel) == 1 and channel.isupper():
        pattern = rf"{re.escape(register)}\.[A-Z]*{channel}[A-Z]*"
    return re.compile(rf"(?<![\w.]){pattern}(?!\w)")


def _with_tied_argument(inst: Instr, index: int, labels: list[Values]) -> Values:
    """A result that overwrites an argument is written once, for both."""
    values = labels[index]
    for position, use in enumerate(inst.op.uses):
        if use.tied == index and len(inst.defs) + position not in inst.op.shown:
            values |= labels[len(inst.defs) + position]
    return values
