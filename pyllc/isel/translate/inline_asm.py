"""Translates inline assembly: its constraints become the operands of one instruction, as `mir.asm` describes."""

from __future__ import annotations

import re
from typing import Final

from pyllc.ir import module as ir
from pyllc.isel.translate.values import Values
from pyllc.mir import generic as G
from pyllc.mir.analysis.addresses import constant_step
from pyllc.mir.asm import INLINE_ASM
from pyllc.mir.code import Block, Operand, Reg
from pyllc.mir.memory import Memory
from pyllc.mir.opcodes import RegClass
from pyllc.mir.operands import Symbol
from pyllc.mir.types import LLT, scalar, signed
from pyllc.support.errors import CompileError, unsupported

REFERENCE: Final = r"(?s)\$(?:(\d+)|\{(\d*)(?::(\w+))?\}|(.))"
# A named register, the number of an output, a code of two or three letters, or one letter.
CHOICE: Final = r"\{[^}]*\}|\d+|\^..|@3...|[^|&%*?!#]"
MEMORY: Final = frozenset("moVQ<>")
ANY_REGISTER: Final = ("g", "X", "p")  # These accept a general register too.
NO_REGISTER: Final = frozenset(("memory", "cc", "flags", "dirflag", "fpsr", "fpcr"))
SLOT_ALIGN: Final = 16  # Of a stack slot for a value that must be in memory.


def translate_asm(values: Values, call: ir.Instruction, asm: ir.InlineAsm, labels: list[Block]) -> list[Reg]:
    if "unwind" in asm.flags:
        raise unsupported("inline assembly that may unwind")
    values.fn.has_inline_asm = True
    return Statement(values, call).translate(asm, labels if call.opcode == "callbr" else [])


class Constraint:
    """One item of the constraint string, such as `=&r` or `*m|r`. Alternatives between bars are all just choices."""

    def __init__(self, text: str) -> None:
        self.codes = text.lstrip("=~&*%")
        marks = text[: len(text) - len(self.codes)]
        self.clobber = "~" in marks
        self.output = "=" in marks
        self.early = "&" in marks or "|&" in self.codes
        self.indirect = "*" in marks  # The operand is the address of the value.
        self.choices: list[str] = re.findall(CHOICE, self.codes)
        numbers = [int(choice) for choice in self.choices if choice.isdigit()]
        self.tie = numbers[0] if numbers else -1  # The output whose place this input shares.


class Output:
    """A result in `reg`. An indirect one is then stored at `address`."""

    def __init__(self, reg: Reg, ty: LLT, address: Reg | None) -> None:
        self.reg = reg
        self.ty = ty
        self.address = address


class Numbered:
    """What `$n` stands for: a result or an argument of the instruction, by its index among those."""

    def __init__(self, is_result: bool, index: int, modifier: str = "") -> None:
        self.is_result = is_result
        self.index = index
        self.modifier = modifier


class Statement:
    """Gathers the results and arguments of one statement, each with its word of the opcode's name."""

    def __init__(self, values: Values, call: ir.Instruction) -> None:
        self.values = values
        self.b = values.b
        self.target = values.target
        self.call = call
        self.defs: list[Reg] = []
        self.def_words: list[str] = []
        self.args: list[Operand] = [""]
        self.arg_words = ["_"]
        self.fixed: list[tuple[Reg, Reg]] = []  # Physical registers, and the values that go in them.
        self.outputs: list[Output] = []
        self.operands: list[Numbered] = []
        self.tied: set[int] = set()  # The numbers of the outputs that an input is tied to.

    def translate(self, asm: ir.InlineAsm, labels: list[Block]) -> list[Reg]:
        b, call, template = self.b, self.call, asm.template
        assert call.signature is not None
        results = self.values.leaf_types(call.type)[::-1]
        given = list(zip(call.operands[1:], call.signature.attributes, strict=True))[::-1]
        pads = [b.fn.new_block() for _ in labels]
        unnamed_pads = pads[::-1]
        constraints = [Constraint(text) for text in asm.constraints.split(",") if text]
        self.tied = {constraint.tie for constraint in constraints}
        for constraint in constraints:
            if constraint.clobber:
                self._clobber(constraint.codes[1:-1].lower())
            elif constraint.codes == "!i":
                self._argument(unnamed_pads.pop(), "_")
            elif constraint.codes.startswith("{@cc") and not constraint.indirect and not labels:
                template += "\n\t" + self.target.asm_flag(constraint.codes[4:-1], str(len(self.operands)))
                self._output(["r"], results.pop(), True, None)
            elif constraint.indirect:
                self._indirect(constraint, *given.pop())
            elif constraint.output:
                self._output(constraint.choices, results.pop(), constraint.early, None)
            else:
                self._input(constraint, given.pop()[0])
        self.args[0] = re.sub(REFERENCE, self._field, template)
        for physical, value in self.fixed:
            b.copy(physical, value)
        name = f"{INLINE_ASM}{'_BR' if labels else ''}:{','.join(self.def_words)}={','.join(self.arg_words)}"
        b.emit(b.machine.isa[name], self.defs, self.args)
        if labels:
            self._branch(pads, labels)
        return self._results()

    def _branch(self, pads: list[Block], labels: list[Block]) -> None:
        """Each edge gets a block, where the copies of phis can follow the statement's results."""
        b, after = self.b, self.b.fn.new_block()
        for output in self.outputs:
            if output.reg.physical or output.reg.ty is not output.ty or output.address is not None:
                raise unsupported("asm goto with a result that is narrow, wide, indirect or in a named register")
        b.jump(after)
        for pad, label in zip(pads, labels, strict=True):
            b.at_end(pad)
            b.jump(label)
        b.at_end(after)

    def _results(self) -> list[Reg]:
        """Physical registers are all read before anything else can overwrite them."""
        b, found = self.b, []
        arrived = [self._arrived(output) for output in self.outputs]
        for reg, output in zip(arrived, self.outputs, strict=True):
            value = self._converted(reg, output.ty)
            if output.address is None:
                found.append(value)
            else:
                b.store(value, output.address, Memory(output.ty.bytes, 1))
        return found

    def _arrived(self, output: Output) -> Reg:
        b, reg = self.b, output.reg
        if reg.physical:
            run = self._run(reg, output.ty)
            words = [b.read(each, self._carrier(output.ty) if len(run) == 1 else each.ty) for each in run]
        elif reg.regclass.width > 1:
            words = [b.fn.new_in_class(self._word_class(reg.regclass)) for _ in range(reg.regclass.width)]
            b.emit(G.REG_SPLIT, list(words), [reg])
        else:
            words = [reg]
        return words[0] if len(words) == 1 else b.join(scalar(len(words) * words[0].ty.bits), words)

    # Types and registers.

    def _converted(self, value: Reg, ty: LLT) -> Reg:
        """The same bits in another type, cut or extended with zeros."""
        b = self.b
        if value.ty.bits != ty.bits:
            value = b.zext(b.bitcast(value, scalar(value.ty.bits)), scalar(ty.bits))
        return b.bitcast(value, ty)

    def _carrier(self, ty: LLT) -> LLT:
        """The type of the one register that holds a value, or else an integer of whole words."""
        plans = self.target.plans
        pieces = [ty] if plans.holds(ty) else plans.leaf_types(scalar(ty.bits))
        if len(pieces) == 1:
            return pieces[0]
        vectors = [each for each in plans.vectors if each.bits == ty.bits]
        return vectors[0] if vectors else scalar(len(pieces) * pieces[0].bits)

    def _word_class(self, whole: RegClass) -> RegClass:
        member = self.b.machine.registers.class_for(whole.bank, self.target.plans.word)
        assert member is not None
        return member

    def _class(self, letter: str, ty: LLT) -> RegClass | None:
        carrier = self._carrier(ty).plain
        cls = self.target.asm_class(letter, carrier)
        if cls is None and carrier.vector:
            cls = self.target.asm_class(letter, scalar(carrier.bits))
        return cls if cls is not None and 8 * cls.size >= carrier.bits else None

    def _words(self, ty: LLT) -> int:
        return -(-ty.bits // self.target.plans.word.bits)

    def _run(self, first: Reg, ty: LLT) -> list[Reg]:
        """A value that is too large for its named register goes on in the next ones."""
        count = 1 if ty.bits <= 8 * first.regclass.size else self._words(ty)
        run = [self.b.machine.registers.physical(first.regclass, first.unit + n) for n in range(count)]
        if not all([self.target.asm_may_hold(reg) for reg in run]):
            raise self._refusal([f"{{{first.name}}}"], ty)
        return run

    def _named(self, name: str, ty: LLT) -> Reg | None:
        named, registers = self.target.asm_register(name), self.b.machine.registers
        if named is None or not self.target.asm_may_hold(named):
            return None
        bank, carrier = named.regclass.bank, self._carrier(ty).plain
        view = registers.class_for(bank, carrier)
        if view is None and bank is self.target.general_bank and named.unit + self._words(ty) <= bank.units:
            view = registers.class_for(bank, self.target.plans.word)
        return None if view is None else registers.physical(view, named.unit)

    def _register_or_class(self, choices: list[str], ty: LLT) -> RegClass | Reg | None:
        """Where an operand goes, by the first of its constraints that can hold its type."""
        for choice in choices:
            if choice.startswith("{"):
                chosen: RegClass | Reg | None = self._named(choice[1:-1].lower(), ty)
            else:
                chosen = self._class("r" if choice in ANY_REGISTER else choice, ty)
            if chosen is not None:
                return chosen
        return None

    def _refusal(self, choices: list[str], ty: LLT) -> CompileError:
        return unsupported(f"the constraint '{''.join(choices)}' of inline assembly on an operand of {ty.bits} bits")

    # Operands.

    def _clobber(self, name: str) -> None:
        if name in NO_REGISTER or self.target.asm_ignores_clobber(name):
            return
        reg = self.target.asm_register(name)
        if reg is None:
            raise CompileError(f"inline assembly clobbers the unknown register '{name}'")
        if not any([other.unit == reg.unit and other.bank is reg.bank for other in self.defs]):
            self.defs.append(reg)
            self.def_words.append(f"&{reg.regclass.name}")

    def _output(self, choices: list[str], ty: LLT, early: bool, address: Reg | None) -> None:
        chosen = self._register_or_class(choices, ty)
        if chosen is None:
            raise self._refusal(choices, ty)
        reg = chosen if isinstance(chosen, Reg) else self.b.fn.new_in_class(chosen)
        if not reg.physical and reg.regclass.width == 1:
            reg.ty = self._carrier(ty)
        self.operands.append(Numbered(True, len(self.defs)))
        written = self._run(reg, ty) if reg.physical else [reg]
        for each in written:
            self.defs.append(each)
            self.def_words.append(f"&{reg.regclass.name}" if early else reg.regclass.name)
        self.outputs.append(Output(reg, ty, address))

    def _argument(self, operand: Operand, word: str, modifier: str = "") -> None:
        self.operands.append(Numbered(False, len(self.args), modifier))
        self.args.append(operand)
        self.arg_words.append(word)

    def _indirect(self, constraint: Constraint, source: ir.Value, attributes: ir.Attributes) -> None:
        """Memory is preferred, but for an output that an input is tied to, as in `"+g"`: they meet in a register."""
        address, choices, pointee = self.values.one(source), constraint.choices, attributes.type
        shared = constraint.output and len(self.operands) in self.tied
        if not shared and (not MEMORY.isdisjoint(choices) or "X" in choices):
            self._in_register(["r"], address, "m")
            return
        ty = scalar(8 * self.values.layout.size(pointee)) if pointee.aggregate else self.values.low(pointee)
        if not constraint.output:
            self._value(constraint, self.b.load(ty, address, Memory(ty.bytes, 1)))
        elif self._register_or_class(choices, ty) is None and not MEMORY.isdisjoint(choices):
            self._in_register(["r"], address, "m")
        else:
            self._output(choices, ty, constraint.early, address)

    def _input(self, constraint: Constraint, source: ir.Value) -> None:
        if source.type.aggregate:
            raise unsupported("a struct or an array as a direct operand of inline assembly")
        self._value(constraint, self.values.one(source))

    def _value(self, constraint: Constraint, value: Reg) -> None:
        choices = constraint.choices
        if constraint.tie >= 0:
            self._tie(self.operands[constraint.tie], value)
        elif (constant := self._constant(choices, value)) is not None:
            self._argument(constant, "_")
        elif self._register_or_class(choices, value.ty) is None and not MEMORY.isdisjoint(choices):
            size = value.ty.bytes
            address = self.b.frame_address(self.b.fn.new_stack_object("local", size, SLOT_ALIGN))
            self.b.store(value, address, Memory(size, SLOT_ALIGN))
            self._in_register(["r"], address, "m")
        else:
            self._in_register(choices, value)

    def _constant(self, choices: list[str], value: Reg) -> int | Symbol | Reg | None:
        if value.constant and not value.ty.vector:
            for choice in choices:
                zero = None if value.value else self.target.asm_zero(choice, value.ty)
                if zero is not None:
                    return zero
            number = value.value if value.ty.bits == 1 else signed(value.value, value.ty.bits)
            fits = any([each in "inXgEF" or self.target.asm_immediate(each, number) for each in choices])
            return number if fits else None
        base, offset = constant_step(value)
        address = base.made_by(G.GLOBAL_VALUE)
        if address is None or not any([each in "isSX" for each in choices]):
            return None
        return address.symbol(0).plus(offset)

    def _tie(self, output: Numbered, value: Reg) -> None:
        """An input that starts out in the place of an output."""
        if not output.is_result:  # The output is in memory.
            address = self.args[output.index]
            assert isinstance(address, Reg)
            self.b.store(value, address, Memory(value.ty.bytes, 1))
            self.operands.append(output)
            return
        dest = self.defs[output.index]
        if dest.physical:
            self._in_physical(dest, value, "")
        else:
            self._argument(self._fitted(value, dest.regclass), str(output.index))

    def _in_register(self, choices: list[str], value: Reg, modifier: str = "") -> None:
        chosen = self._register_or_class(choices, value.ty)
        if chosen is None:
            raise self._refusal(choices, value.ty)
        if isinstance(chosen, Reg):
            self._in_physical(chosen, value, modifier)
        else:
            self._argument(self._fitted(value, chosen), chosen.name, modifier)

    def _in_physical(self, chosen: Reg, value: Reg, modifier: str) -> None:
        run = self._run(chosen, value.ty)
        if len(run) == 1:
            words = [self._fitted(value, chosen.regclass)]
        else:
            words = self.b.unmerge(self._converted(value, scalar(len(run) * chosen.ty.bits)), chosen.ty)
        self.fixed += zip(run, words, strict=True)
        self._argument(chosen, "_", modifier)
        self.args += run[1:]
        self.arg_words += ["_"] * len(run[1:])

    def _fitted(self, value: Reg, cls: RegClass) -> Reg:
        """The value in a type that the class holds."""
        b, carrier = self.b, self._carrier(value.ty)
        if cls.width == 1:
            return self._converted(value, carrier if carrier.plain in cls.types else cls.types[0])
        member = self._word_class(cls)
        words = []
        for word in b.unmerge(self._converted(value, scalar(8 * cls.size)), member.types[0]):
            words.append(b.emit(G.COPY, [b.fn.new_in_class(member)], [word]).dest)
        return b.emit(G.REG_SEQUENCE, [b.fn.new_in_class(cls)], list(words)).dest

    def _field(self, match: re.Match[str]) -> str:
        """What a `$` reference of the template becomes in the instruction's text."""
        number = match[1] or match[2]
        modifier = match[3] or ""
        if match[4]:
            return {"$": "${:}", "(": "{", ")": "}", "|": "|"}.get(match[4], match[0])
        if not number:
            return match[0]
        if int(number) >= len(self.operands):
            raise CompileError(f"inline assembly has no operand {number}")
        operand = self.operands[int(number)]
        position = operand.index if operand.is_result else len(self.defs) + operand.index
        return f"${{{position}:{operand.modifier or modifier}}}"
