"""Reads the user's assembly, a statement at a time, and feeds the assembler. Each target has a subclass."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from typing import Final

from pyllc.mc import fragments as F
from pyllc.mc.assemble.assembler import Assembler
from pyllc.mc.assemble.contents import Source
from pyllc.mc.expressions import HERE, Term
from pyllc.mc.parse.directives import DIRECTIVES, Directive
from pyllc.mc.parse.instructions import Matcher
from pyllc.mc.parse.macros import Expander
from pyllc.mc.parse.statements import STRING
from pyllc.mc.parse.tokens import NAME, BadSyntax, Names, Tokens

LABEL: Final = re.compile(rf"\s*({NAME}|[0-9]{{1,9}}|{STRING})\s*:", re.ASCII)
FIRST_WORD: Final = re.compile(rf"\s*({NAME}|)(.*)", re.ASCII | re.S)
HIGHEST_DWARF_REGISTER: Final = 0xFFFF


class Parser:
    """One serves a whole module, so a macro or a constant of one text is there for the next."""

    def __init__(self, assembler: Assembler) -> None:
        self.assembler = assembler
        self.names = Names()
        self.matcher = Matcher(assembler.forms)
        self.expander = Expander(assembler.forms.dialect, self.names, self._is_defined)
        self.features: frozenset[str] = frozenset()  # Of the text at hand. A directive may change them.
        self.dwarf_numbers: dict[str, int] = {}  # By the names of registers.
        self.rest = ""  # The statement after its first word, for a directive whose operands are no tokens.
        self._pushed: list[list[F.Fragment]] = []  # The previous and the current section at each `.pushsection`.
        self.directives: dict[str, Directive] = dict(DIRECTIVES)
        self.directives.update(dict.fromkeys((".set", ".equ", ".equiv"), self._set))
        self.directives.update({f".cfi_{step}": partial(self._cfi, step) for step in F.CFI_OPERANDS})

    def read_sections_with(self, read: Callable[[Tokens], F.Section]) -> None:
        """Adds the directives that change the section. `read` reads one as the object format describes it."""
        self.directives[".section"] = lambda tokens: [read(tokens)]
        self.directives[".pushsection"] = lambda tokens: self._push(read(tokens))
        self.directives[".popsection"] = self._pop
        self.directives[".previous"] = lambda tokens: [self.assembler.previous.section]

    def _push(self, section: F.Section) -> list[F.Fragment]:
        self._pushed.append([self.assembler.previous.section, self.assembler.current.section])
        return [section]

    def _pop(self, tokens: Tokens) -> list[F.Fragment]:
        if not self._pushed:
            raise BadSyntax("there is no .pushsection for this")
        return self._pushed.pop()

    def instruction(self, tokens: Tokens) -> list[F.Fragment]:
        """A target may rewrite what its assemblers do."""
        return [self.matcher.best(self.matcher.readings(tokens), self.features)]

    def ending(self) -> list[F.Fragment]:
        """What has been put off to the end of the file."""
        return []

    def parse(self, assembly: F.Assembly) -> None:
        assembler = self.assembler
        self.features = assembly.features
        self.expander.start(assembly.text)
        try:
            while (statement := self.expander.next()) is not None:
                assembler.source = assembler.latest_source = Source(assembly.function, statement.line, statement.text)
                self._statement(statement.text)
            self.expander.finish()
        except BadSyntax as reason:
            raise assembler.error(str(reason)) from None
        assembler.source = None

    def finish(self) -> None:
        self.assembler.source = self.assembler.latest_source
        self.assembler.add_all(self.ending())
        self.assembler.source = None

    def _is_defined(self, name: str) -> bool:
        symbol = self.assembler.evaluator.symbols.get(name)
        return symbol is not None and symbol.defined

    def _statement(self, text: str) -> None:
        while label := LABEL.match(text):
            self._label(label[1])
            text = text[label.end() :]
        parts = FIRST_WORD.fullmatch(text)
        assert parts is not None
        word, self.rest = parts[1].lower(), parts[2]
        tokens = Tokens(text, self.names)
        if tokens.peek(1) == "=":
            name = tokens.name()
            tokens.take()
            out = self._assignment(name, tokens.expression())
        elif not tokens.peek() or self.expander.handle(word, self.rest):
            return
        elif word in self.directives:
            tokens.take()
            out = self.directives[word](tokens)
        elif word.startswith(".") and not self.matcher.knows(word):
            raise BadSyntax("pyllc does not know this directive")
        else:
            out = self.instruction(tokens)
            tokens.words = []
        tokens.expect("")
        self.assembler.add_all(out)

    def _label(self, word: str) -> None:
        if not word[0].isascii() or not word[0].isdigit():
            self.assembler.add(F.Label(self._symbol_name(Tokens(word, self.names).name())))
            return
        number = int(word)
        self.assembler.add(F.Label(self.names.numbered_label(number, ahead=True)))
        self.names.label_counts[number] = self.names.label_counts.get(number, 0) + 1

    def _symbol_name(self, name: str) -> str:
        if name == HERE:
            raise BadSyntax("pyllc cannot move the current address")
        return name

    def _set(self, tokens: Tokens) -> list[F.Fragment]:
        name = tokens.name()
        tokens.expect(",")
        return self._assignment(name, tokens.expression())

    def _assignment(self, name: str, term: Term) -> list[F.Fragment]:
        if isinstance(term, int):
            self.names.constants[name] = term
        else:
            self.names.constants.pop(name, None)
        return [F.Assign(self._symbol_name(name), term)]

    def _cfi(self, step: str, tokens: Tokens) -> list[F.Fragment]:
        operands: list[Term] = []
        for letter in F.CFI_OPERANDS[step]:
            if operands:
                tokens.expect(",")
            operands.append(self._cfi_operand(letter, tokens))
        while step == "escape" and tokens.accept(","):
            operands.append(tokens.number())
        return [F.Cfi(step, operands)]

    def _cfi_operand(self, letter: str, tokens: Tokens) -> Term:
        if letter == "s":
            return tokens.expression()
        if letter != "r":
            return tokens.number()
        if tokens.peek().lower() in self.dwarf_numbers:
            return self.dwarf_numbers[tokens.take().lower()]
        return tokens.number(0, HIGHEST_DWARF_REGISTER)
