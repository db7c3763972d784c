"""Apple's assembly language. Its symbols are spelled otherwise, and a NEON instruction has its arrangement just once.

adrp x0, :got:name                  adrp x0, _name@GOTPAGE
fmla v0.4s, v1.4s, v2.s[1]          fmla.4s v0, v1, v2[1]
"""

from __future__ import annotations

import re
from typing import Final

from pyllc.mc.dialect import Dialect
from pyllc.mc.expressions import Ref, Term
from pyllc.mc.forms import Form, FormTable
from pyllc.mc.kinds import Kind
from pyllc.targets.aarch64.mc.dialect import AArch64Dialect
from pyllc.targets.aarch64.mc.register_kinds import arrangement_of, without_arrangement

# By pyllc's name for a modifier, Apple's.
MODIFIERS: Final = {
    "pg_hi21": "PAGE", "lo12": "PAGEOFF", "got": "GOTPAGE", "got_lo12": "GOTPAGEOFF", "tlv": "TLVPPAGE",
    "tlv_lo12": "TLVPPAGEOFF",
}  # fmt: skip
SAME_IN_BOTH: Final = re.compile(r"fcvt(l|n|xn)2? .*|[su]dot .*\]")  # By their syntax.


class AppleDialect(AArch64Dialect):
    def __init__(self) -> None:
        super().__init__()
        self.comment = ";"
        self.separator = "%%"

    def assignment(self, name: str, value: str) -> str:
        """`.set` would also keep the linker from stripping the symbol."""
        return f"{name} = {value}"

    def operand(self, term: Term) -> str:
        if isinstance(term, Ref) and term.modifier:
            return self.reference(Ref(term.name, term.addend, MODIFIERS[term.modifier]))
        return super().operand(term)


def _respelled(form: Form) -> Form:
    """The arrangement of the first vector register follows the mnemonic. A copy of one lane to a scalar has none."""
    arrangements = [arrangement for kind in form.kinds if (arrangement := arrangement_of(kind))]
    if not arrangements or SAME_IN_BOTH.fullmatch(form.syntaxes[0]):
        return form
    suffix = "" if re.fullmatch("DUP[bhsd]", form.name) else f".{arrangements[0]}"
    kinds: list[Kind] = [without_arrangement(kind) for kind in form.kinds]
    other = Form(form.name, form.names, kinds, [syntax.replace(" ", f"{suffix} ", 1) for syntax in form.syntaxes])
    other.bits, other.guard, other.needs = form.bits, form.guard, form.needs
    return other


class Spelling(FormTable):
    """The instructions of `standard` in a dialect. It reads both of NEON's syntaxes, and writes either."""

    def __init__(self, standard: FormTable, dialect: Dialect, writes_apple_neon: bool) -> None:
        super().__init__(dialect)
        self.standard = standard
        self.writes_apple_neon = writes_apple_neon
        self._apple_forms: dict[str, Form] = {}

    def _apple_form(self, name: str) -> Form:
        if name not in self._apple_forms:
            self._apple_forms[name] = _respelled(self.standard.form(name))
        return self._apple_forms[name]

    def form(self, name: str) -> Form:
        return self._apple_form(name) if self.writes_apple_neon else self.standard.form(name)

    def spelled(self, stem: str) -> list[Form]:
        forms = self.standard.spelled(stem)
        return list(dict.fromkeys(forms + [self._apple_form(form.name) for form in forms]))


APPLE_DIALECT: Final = AppleDialect()
