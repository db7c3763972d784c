"""Reads the parts of LLVM's canonical text that occur everywhere: tokens, types, constants and attributes."""

from __future__ import annotations

import re
import struct
from typing import Final

from pyllc.ir import module as ir
from pyllc.ir import types
from pyllc.ir.strings import unescape, unquote
from pyllc.ir.types import SIMPLE, Type
from pyllc.support.errors import CompileError, unsupported

MOST_INTEGER_BITS: Final = 4096
MOST_LANES: Final = 4096
DEEPEST_NESTING: Final = 200
TOKEN: Final = re.compile(r'[-+\w.$%@!#]+(?:"[^"]*")?|"[^"]*"|;.*|\S')
OPENERS: Final = frozenset("([{<")
CLOSERS: Final = frozenset(")]}>")
PARTNERS: Final = {"{": "}", "[": "]", "<": ">"}
CASTS: Final = frozenset(
    "trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint ptrtoaddr inttoptr bitcast "
    "addrspacecast".split()
)
EXPRESSIONS: Final = CASTS | frozenset("getelementptr add sub xor extractelement insertelement shufflevector".split())
CONSTANT_WORDS: Final = EXPRESSIONS | frozenset(
    "true false null none undef poison zeroinitializer splat blockaddress dso_local_equivalent no_cfi ptrauth "
    "asm".split()
)
TYPED_ATTRIBUTES: Final = frozenset("byval byref sret inalloca preallocated elementtype".split())
VALUED_WORDS: Final = frozenset("align section partition gc cc code_model".split())
# Words that end a list of attributes, as they start what follows it.
ENDERS: Final = CONSTANT_WORDS | frozenset("global constant alias ifunc personality prefix prologue to target".split())


def tokenize(text: str) -> list[str]:
    """Without quotes or comments, spaces and punctuation are all that separate tokens."""
    if '"' in text or ";" in text:
        return [token for token in TOKEN.findall(text) if token[0] != ";"]
    for mark in ",()[]{}<>":
        if mark in text:
            text = text.replace(mark, f" {mark} ")
    return text.split()


def _nesting(token: str) -> int:
    """By how much a token changes the depth of brackets."""
    if token in OPENERS:
        return 1
    return -1 if token in CLOSERS else 0


def _check_nesting(tokens: list[str]) -> None:
    depth = 0
    for token in tokens:
        if len(token) == 1:
            depth += _nesting(token)
            if depth > DEEPEST_NESTING:
                raise CompileError(f"a type or a constant is nested over the limit of {DEEPEST_NESTING} levels")


def name_of(token: str) -> str:
    """Of a token with a sigil. A quoted number is another name than the bare number, so it keeps a quote."""
    if not token.endswith('"'):
        return token[1:]
    name = unquote(token)
    return f'"{name}' if token.startswith("%") and name.isdigit() else name


def float_bits(token: str, ty: Type) -> int:
    """The bits of a float constant. LLVM writes a `float` as the `double` of the same value."""
    if token.startswith(("0xH", "0xR", "0xK")):
        return int(token[3:], 16)
    if token.startswith(("0xL", "0xM")):
        return int(token[19:] + token[3:19], 16)
    bits = int(token, 16) if token.startswith("0x") else int.from_bytes(struct.pack(">d", float(token)), "big")
    if ty.bits == 64:
        return bits
    if bits >> 52 & 0x7FF == 0x7FF:  # By hand, so that a signalling NaN stays one.
        return bits >> 63 << 31 | 0x7F800000 | bits >> 29 & 0x7FFFFF
    return int.from_bytes(struct.pack(">f", struct.unpack(">d", bits.to_bytes(8, "big"))[0]), "big")


class Cursor:
    """A position among the tokens of one line. An empty token ends them."""

    def __init__(self, module: ir.Module) -> None:
        self.module = module
        self.tokens: list[str] = []
        self.at = 0

    def start(self, line: str) -> None:
        self.tokens = tokenize(line)
        if len(self.tokens) > 2 * DEEPEST_NESTING:
            _check_nesting(self.tokens)
        self.tokens.append("")
        self.at = 0

    def peek(self) -> str:
        return self.tokens[self.at]

    def take(self) -> str:
        self.at += 1
        return self.tokens[self.at - 1]

    def accept(self, token: str) -> bool:
        if self.tokens[self.at] != token:
            return False
        self.at += 1
        return True

    def bracketed(self) -> str:
        """Skips from an opening bracket past its partner, and gives the text between."""
        start, depth = self.at, 0
        while True:
            token = self.take()
            depth += _nesting(token)
            if not depth:
                return " ".join(self.tokens[start + 1 : self.at - 1])

    def type(self) -> Type:
        token = self.take()
        ty = SIMPLE.get(token)
        if ty is types.PTR and self.accept("addrspace"):
            return types.pointer(int(self.bracketed()))
        if ty is not None:
            return ty
        if token.startswith("%"):
            return self.named_struct(token)
        if token == "{":
            return types.struct(self.types_until("}"))
        if token == "target":
            return types.of_module(types.OTHER, f"target<{self.bracketed()}>")
        if token == "[" or token == "<":
            return self._bracketed_type(token)
        if int(token[1:]) > MOST_INTEGER_BITS:
            raise CompileError(f"the type {token} is over the limit of {MOST_INTEGER_BITS} bits")
        return types.integer(int(token[1:]))

    def _bracketed_type(self, opener: str) -> Type:
        """An array, a vector or a packed struct, after its first bracket."""
        if self.peek() == "vscale":
            self.at -= 1
            return types.of_module(types.OTHER, f"<{self.bracketed()}>")
        if self.accept("{"):
            ty = types.struct(self.types_until("}"), True)
        else:
            count = int(self.take())
            self.at += 1  # The `x`.
            ty = types.sequence(types.ARRAY if opener == "[" else types.VECTOR, count, self.type())
            if opener == "<" and count > MOST_LANES:
                raise CompileError(f"the type {ty.text} is over the limit of {MOST_LANES} lanes")
        self.at += 1
        return ty

    def named_struct(self, token: str) -> Type:
        ty = self.module.structs.get(token)
        if ty is None:
            ty = self.module.structs[token] = types.of_module(types.STRUCT, token)
        return ty

    def types_until(self, closer: str) -> list[Type]:
        found = []
        while not self.accept(closer):
            found.append(self.type())
            self.accept(",")
        return found

    def typed_value(self) -> ir.Value:
        return self.value(self.type())

    def values_until(self, closer: str) -> list[ir.Value]:
        found = []
        while not self.accept(closer):
            found.append(self.typed_value())
            self.accept(",")
        return found

    def value(self, ty: Type) -> ir.Value:
        token = self.take()
        first = ord(token[0])
        if first == ord("%"):
            return ir.Local(ty, name_of(token))
        if ord("0") <= first <= ord("9") or first == ord("-"):
            return ir.Bits(ty, float_bits(token, ty) if ty.kind == types.FLOAT else int(token) & ((1 << ty.bits) - 1))
        if first == ord("@"):
            return ir.Address(ty, name_of(token))
        if token in ("null", "false", "zeroinitializer", "none", "true"):
            return ir.Bits(ty, int(token == "true"))
        if token == "poison" or token == "undef":
            return ir.Undefined(ty)
        if token in OPENERS:
            return ir.Aggregate(ty, self._members(token))
        return ir.Data(ty, unescape(token)) if token.endswith('"') else self.keyword_value(token, ty)

    def _members(self, opener: str) -> list[ir.Value]:
        if opener == "<" and self.accept("{"):  # A packed struct.
            items = self.values_until("}")
            self.at += 1
            return items
        return self.values_until(PARTNERS[opener])

    def keyword_value(self, word: str, ty: Type) -> ir.Value:
        """A constant that starts with a word: inline assembly, a splat, a block's address or an expression."""
        if word == "dso_local_equivalent" or word == "no_cfi":
            address = self.value(ty)
            assert isinstance(address, ir.Address)
            address.local_equivalent = word == "dso_local_equivalent"
            return address
        flags = []
        while self.peek() != "(" and not self.peek().startswith('"'):
            flags.append(self.take())
            if flags[-1] == "inrange":
                self.bracketed()
        if word == "asm":
            self.at += 3
            return ir.InlineAsm(unquote(self.tokens[self.at - 3]), unquote(self.tokens[self.at - 1]), flags)
        self.at += 1
        if word == "splat":
            return ir.Aggregate(ty, self.values_until(")") * ty.count)
        if word == "blockaddress":
            self.at += 4
            return ir.Address(ty, name_of(self.tokens[self.at - 4]), name_of(self.tokens[self.at - 2]))
        if word not in EXPRESSIONS:
            raise unsupported(f"the constant expression '{word}'")
        instruction = ir.Instruction(word)
        instruction.type = ty
        if word == "getelementptr":
            instruction.subject = self.type()
            self.at += 1
        if word in CASTS:
            instruction.operands.append(self.typed_value())
            self.at += 1
            self.types_until(")")
        else:
            instruction.operands = self.values_until(")")
        return ir.Expression(instruction)

    def at_attribute(self) -> bool:
        """Whether the next token is an attribute or another keyword, and not a type or a value."""
        token = self.peek()
        if not token:
            return False
        first = ord(token[0])
        if not ord("a") <= first <= ord("z"):
            return first == ord('"') or first == ord("#")
        if token in SIMPLE or token in ENDERS or token.endswith('"'):
            return False
        return not (first == ord("i") and token[1:].isdigit())

    def attributes(self) -> ir.Attributes:
        """A run of attributes, flags and other keywords, with the groups that it names filled in."""
        if not self.at_attribute():
            return ir.NO_ATTRIBUTES
        found = ir.Attributes()
        while self.at_attribute():
            word, argument = self.take(), ""
            if word.startswith("#"):
                found.words.update(self.module.groups[word].words)
                continue
            if word.startswith('"'):
                word = f'"{unquote(word)}"'
            if word in TYPED_ATTRIBUTES:
                self.at += 1
                found.type = self.type()
                if self.peek() == "(":  # The parameters of a function type.
                    self.bracketed()
                self.at += 1
            elif self.peek() == "(":
                argument = self.bracketed()
            elif self.accept("=") or word in VALUED_WORDS:
                argument = self.take()
            found.words[word] = unquote(argument) if argument.startswith('"') else argument
        return found
