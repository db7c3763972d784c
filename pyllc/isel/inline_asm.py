"""Translates inline assembly: its constraints become the operands of one instruction, as `mir.asm` describes."""

from __future__ import annotations

import re
from typing import Final

from pyllc.errors import CompileError, unsupported
from pyllc.ir import module as ir
from pyllc.isel.values import Values
from pyllc.mir import generic as G
from pyllc.mir.asm import INLINE_ASM
from pyllc.mir.code import Block, Memory, Reg, Symbol
from pyllc.mir.opcodes import RegClass
from pyllc.mir.types import LLT, scalar, signed

REFERENCE: Final = re.compile(r"\$(?:(\d+)|\{(\d*)(?::(\w+))?\}|(.))", re.DOTALL)
CHOICE: Final = re.compile(r"\{[^}]*\}|\d+|\^..|@3...|[^|]")
MEMORY: Final = frozenset("moVQ<>")
NO_REGISTER: Final = frozenset(("memory", "cc", "flags", "dirflag", "fpsr", "fpcr"))


def translate_asm(values: Values, call: ir.Instruction, asm: ir.InlineAsm, labels: list[Block]) -> list[Reg]:
    if "unwind" in asm.flags:
        raise unsupported("inline assembly that may unwind")
    values.fn.facts["inline_asm"] = 1
    return Statement(values, call).translate(asm, labels if call.opcode == "callbr" else [])


class Statement:
    def __init__(self, values: Values, call: ir.Instruction) -> None:
        self.values = values
        self.b = values.b
        self.target = values.target
        self.call = call
        self.defs: list[Reg] = []
        self.def_words: list[str] = []
        self.args: list[object] = [""]
        self.arg_words = ["_"]
        self.fixed: list[tuple[Reg, Reg]] = []  # Physical registers, and the values that go in them.
        self.outputs: list[tuple[Reg, LLT, Reg | None]] = []  # With the address that it is stored at, if any.
        self.numbered: list[tuple[bool, int, str]] = []  # For `$n`: whether it is a result, its index, a modifier.

    def translate(self, asm: ir.InlineAsm, labels: list[Block]) -> list[Reg]:
        b, call, template = self.b, self.call, asm.template
        assert call.signature is not None
        results = self.values.leaf_types(call.type)[::-1]
        given = list(zip(call.operands[1:], call.signature.attributes, strict=True))[::-1]
        pads = [b.fn.new_block() for _ in labels]
        for constraint in asm.constraints.split(",") if asm.constraints else []:
            codes = constraint.lstrip("=~&*%")
            marks, choices = constraint[: len(constraint) - len(codes)], CHOICE.findall(codes)
            if "~" in marks:
                self._clobber(codes[1:-1].lower())
            elif codes == "!i":
                self._argument(pads[len([arg for arg in self.args if isinstance(arg, Block)])], "_")
            elif codes.startswith("{@cc") and "*" not in marks and not labels:
                template += "\n\t" + self.target.asm_flag(codes[4:-1], str(len(self.numbered)))
                self._output(["r"], results.pop(), True, None)
            elif "*" not in marks and "=" in marks:
                self._output(choices, results.pop(), "&" in marks, None)
            else:
                self._operand(marks, choices, *given.pop())
        self.args[0] = REFERENCE.sub(self._field, template)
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
        if any([reg.unit >= 0 or reg.ty is not ty for reg, ty, _ in self.outputs]):
            raise unsupported("asm goto with a narrow result or one in a named register")
        b.jump(after)
        for pad, label in zip(pads, labels, strict=True):
            b.at_end(pad)
            b.jump(label)
        b.at_end(after)

    def _results(self) -> list[Reg]:
        b, found = self.b, []
        arrived = [reg if reg.unit < 0 else b.read(reg, self._carrier(ty)) for reg, ty, _ in self.outputs]
        for reg, (_, ty, address) in zip(arrived, self.outputs, strict=True):
            value = b.bitcast(reg if reg.ty.bits == ty.bits else b.trunc(reg, scalar(ty.bits)), ty)
            if address is None:
                found.append(value)
            else:
                b.store(value, address, Memory((ty.bits + 7) // 8, 1))
        return found

    def _carrier(self, ty: LLT) -> LLT:
        plans = self.target.plans
        pieces = [ty] if plans.holds(ty) else plans.leaf_types(scalar(ty.bits))
        whole = pieces if len(pieces) == 1 else [each for each in plans.vectors if each.bits == ty.bits]
        if not whole:
            raise unsupported(f"an operand of inline assembly of type {ty.name}")
        return whole[0]

    def _place(self, choices: list[str], ty: LLT) -> RegClass | Reg:
        carrier = self._carrier(ty).plain
        for choice in choices:
            if choice.startswith("{"):
                named, registers = self.target.asm_register(choice[1:-1].lower()), self.b.machine.registers
                view = None if named is None else registers.class_for(named.regclass.bank, carrier)
                if named is not None and view is not None and self.target.asm_may_hold(named):
                    return registers.physical(view, named.unit)
            cls = self.target.asm_class("r" if choice in ("g", "X") else choice, carrier)
            if cls is not None:
                return cls
        raise unsupported(f"the constraint '{''.join(choices)}' of inline assembly on this operand")

    def _clobber(self, name: str) -> None:
        reg = None if name in NO_REGISTER else self.target.asm_register(name)
        if reg is None and name not in NO_REGISTER:
            raise CompileError(f"inline assembly clobbers the unknown register '{name}'")
        if reg is not None and not any([other.unit == reg.unit and other.bank is reg.bank for other in self.defs]):
            self.defs.append(reg)
            self.def_words.append(f"&{reg.regclass.name}")

    def _output(self, choices: list[str], ty: LLT, early: bool, address: Reg | None) -> None:
        place = self._place(choices, ty)
        reg = place if isinstance(place, Reg) else self.b.fn.new_in_class(place)
        if reg.unit < 0:
            reg.ty = self._carrier(ty)
        self.numbered.append((True, len(self.defs), ""))
        self.defs.append(reg)
        self.def_words.append("&" * early + reg.regclass.name)
        self.outputs.append((reg, ty, address))

    def _argument(self, operand: object, word: str, modifier: str = "") -> None:
        self.numbered.append((False, len(self.args), modifier))
        self.args.append(operand)
        self.arg_words.append(word)

    def _operand(self, marks: str, choices: list[str], source: ir.Value, attributes: ir.Attributes) -> None:
        b, value = self.b, self.values.one(source)
        if "*" in marks and not MEMORY.isdisjoint(choices):
            self._in_register(["r"], value, "m")
        elif "*" in marks and "=" in marks:
            self._output(choices, self.values.low(attributes.type), "&" in marks, value)
        elif "*" in marks:
            ty = self.values.low(attributes.type)
            self._in_register(choices, b.load(ty, value, Memory((ty.bits + 7) // 8, 1)))
        elif (constant := self._constant(choices, value)) is not None:
            self._argument(constant, "_")
        elif MEMORY.issuperset(choices):
            size = (value.ty.bits + 7) // 8
            address = b.frame_address(b.fn.new_stack_object("local", size, 16))
            b.store(value, address, Memory(size, 16))
            self._in_register(["r"], address, "m")
        else:
            self._in_register(choices, value)

    def _constant(self, choices: list[str], value: Reg) -> int | Symbol | None:
        if value.constant and not value.ty.vector:
            number = value.value if value.ty.bits == 1 else signed(value.value, value.ty.bits)
            fits = any([each in "inXg" or self.target.asm_immediate(each, number) for each in choices])
            return number if fits else None
        step = value.made_by(G.PTR_ADD)
        base, offset = (step.reg(0), step.reg(1).value) if step is not None and step.reg(1).constant else (value, 0)
        address = base.made_by(G.GLOBAL_VALUE)
        if address is None or not any([each in "isSX" for each in choices]):
            return None
        return address.symbol(0).plus(signed(offset, value.ty.bits))

    def _in_register(self, choices: list[str], value: Reg, modifier: str = "") -> None:
        b, carrier = self.b, self._carrier(value.ty)
        if carrier.bits != value.ty.bits:
            value = b.zext(b.bitcast(value, scalar(value.ty.bits)), carrier)
        value = b.bitcast(value, carrier)
        tied = self.numbered[int(choices[0])][1] if choices[0].isdigit() else -1
        if tied >= 0 and self.defs[tied].unit < 0:
            self._argument(value, str(tied))
            return
        place = self.defs[tied] if tied >= 0 else self._place(choices, carrier)
        if isinstance(place, Reg):
            self.fixed.append((place, value))
        self._argument(
            place if isinstance(place, Reg) else value, "_" if isinstance(place, Reg) else place.name, modifier
        )

    def _field(self, match: re.Match[str]) -> str:
        number, modifier = match[1] or match[2], match[3] or ""
        if match[4]:
            return {"$": "${:}", "(": "{", ")": "}", "|": "|"}.get(match[4], match[0])
        if not number:
            return match[0]
        if int(number) >= len(self.numbered):
            raise CompileError(f"inline assembly has no operand {number}")
        is_result, index, own = self.numbered[int(number)]
        return f"${{{index if is_result else len(self.defs) + index}:{own or modifier}}}"
