"""Finds the declaration whose syntax an instruction's text follows, and reads its operands."""

from __future__ import annotations

import re
from typing import Final

from pyllc.mc.expressions import Expr, Ref
from pyllc.mc.forms import Form, FormTable, Stretch, stretches
from pyllc.mc.fragments import Instruction, Operand
from pyllc.mc.kinds import Kind
from pyllc.mc.parse.tokens import TOKEN, BadSyntax, Tokens

DOT: Final = re.compile(r"(\.)")
NUMBER_MARK: Final = "#"  # It is never needed, so it is dropped from the syntax and the text alike.


def _mnemonic_words(mnemonic: str) -> list[str]:
    """A mnemonic is cut at its dots, since the `eq` of `b.eq` is an operand."""
    return [word for word in DOT.split(mnemonic.lower()) if word]


def _stem(mnemonic: str) -> str:
    """Up to its first dot, other than a directive's leading one."""
    return mnemonic[0].lower() + mnemonic[1:].lower().partition(".")[0]


class Pattern:
    """A stretch of syntax: tokens to find, and the numbers of operands to read."""

    def __init__(self, stretch: Stretch, is_first: bool) -> None:
        self.optional = stretch.optional
        self.steps: list[str | int] = []
        in_mnemonic = is_first
        for index, piece in enumerate(stretch.pieces):
            rest = piece
            if in_mnemonic:
                mnemonic, space, rest = piece.partition(" ")
                self.steps += _mnemonic_words(mnemonic)
                in_mnemonic = not space
            self.steps += [word for word in TOKEN.findall(rest.lower()) if word != NUMBER_MARK]
            self.steps += stretch.operands[index : index + 1]


class Matcher:
    def __init__(self, forms: FormTable) -> None:
        self.forms = forms
        self._patterns: dict[str, list[tuple[Form, list[Pattern]]]] = {}

    def _candidates(self, stem: str) -> list[tuple[Form, list[Pattern]]]:
        if stem not in self._patterns:
            self._patterns[stem] = [
                (form, [Pattern(stretch, not n) for n, stretch in enumerate(stretches(syntax, form.names))])
                for form in self.forms.spelled(stem)
                for syntax in form.syntaxes
            ]
        return self._patterns[stem]

    def knows(self, mnemonic: str) -> bool:
        return bool(self._candidates(_stem(mnemonic)))

    def readings(self, tokens: Tokens) -> list[Instruction]:
        """Each way to read the statement, in the order of the declarations. Its operands may be out of range."""
        mnemonic, *rest = tokens.words
        tokens.words = _mnemonic_words(mnemonic) + [word for word in rest if word != NUMBER_MARK]
        found = []
        for form, patterns in self._candidates(_stem(mnemonic)):
            tokens.at = 0
            operands: dict[int, Operand] = {}
            if all(_match_or_skip(pattern, form, tokens, operands) for pattern in patterns) and not tokens.peek():
                found.append(Instruction(form.name, [operands.get(index, 0) for index in range(len(form.kinds))]))
        if not found:
            raise BadSyntax("pyllc knows no instruction of this form")
        return found

    def fault(self, reading: Instruction, features: frozenset[str]) -> str:
        """Why it cannot be encoded, as far as can be told before layout."""
        form = self.forms.form(reading.name)
        for operand, kind in zip(reading.operands, form.kinds, strict=True):
            if isinstance(operand, Ref) and operand.modifier and not kind.takes_symbol(operand):
                return f"the modifier '{operand.modifier}' cannot stand here"
        missing = form.missing_feature(features)
        return form.fault(reading.operands) or (f"it needs the feature {missing}" if missing else "")

    def best(self, readings: list[Instruction], features: frozenset[str]) -> Instruction:
        """The first that fits. One that has a relocation for its symbol comes before one that hopes for a constant."""
        fitting = [reading for reading in readings if not self.fault(reading, features)]
        if not fitting:
            faults = [self.fault(reading, features) for reading in readings]
            raise BadSyntax(next((fault for fault in faults if fault.startswith("it needs")), faults[0]))
        for reading in fitting:
            pairs = zip(reading.operands, self.forms.form(reading.name).kinds, strict=True)
            if all([_is_sure(operand, kind) for operand, kind in pairs]):
                return reading
        return fitting[0]


def _is_sure(operand: Operand, kind: Kind) -> bool:
    return not isinstance(operand, Expr) or (isinstance(operand, Ref) and kind.takes_symbol(operand))


def _match_or_skip(pattern: Pattern, form: Form, tokens: Tokens, operands: dict[int, Operand]) -> bool:
    start, read = tokens.at, dict(operands)
    if _match(pattern, form, tokens, read):
        operands.update(read)
        return True
    tokens.at = start
    return pattern.optional


def _match(pattern: Pattern, form: Form, tokens: Tokens, operands: dict[int, Operand]) -> bool:
    """An operand that the syntax has twice must be the same both times."""
    for step in pattern.steps:
        if isinstance(step, int):
            operand = form.kinds[step].parse(tokens)
            if operand is None or operands.setdefault(step, operand) != operand:
                return False
        elif step.isdigit():
            if tokens.operand() != int(step):
                return False
        elif tokens.take().lower() != step:
            return False
    return True
