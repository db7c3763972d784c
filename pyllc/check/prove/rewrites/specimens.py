"""Real functions of one instruction, on which the code under proof is run."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias, cast

from pyllc.check.prove.cases import Case
from pyllc.check.prove.forms import Spec
from pyllc.check.prove.terms import key_of
from pyllc.ir import module as ir
from pyllc.ir import types
from pyllc.ir.layout import DataLayout
from pyllc.isel.plans import Plans
from pyllc.mir.builder import Builder
from pyllc.mir.code import Instr, Operand, Reg
from pyllc.mir.fold import pack
from pyllc.mir.function import Function
from pyllc.mir.machine import Machine
from pyllc.mir.memory import Memory
from pyllc.mir.numbers import Number
from pyllc.mir.opcodes import Opcode
from pyllc.mir.types import LLT, UNTYPED


@dataclass(frozen=True)
class Known:
    """A constant. Its bits may be a term."""

    ty: LLT
    bits: Number


@dataclass(frozen=True)
class Extended:
    """An input of `bits` bits in each lane, which `op` has extended to fill the registers that carry this type."""

    ty: LLT
    op: Opcode
    bits: int


@dataclass(frozen=True)
class Twin:
    """The same register as an earlier operand."""

    position: int


Access: TypeAlias = tuple[int, int, int]  # Its size, its alignment and its address space.
# A type stands for an input.
Ingredient: TypeAlias = LLT | Known | Extended | Twin | int | str | tuple[int, ...]


@dataclass(frozen=True)
class Recipe:
    """An instruction. `ty` is UNTYPED if it has no result."""

    op: Opcode
    ty: LLT
    operands: tuple[Ingredient, ...]
    access: Access | None = None


def any_constant(case: Case, ty: LLT) -> Known:
    """One with the same value in each lane."""
    lane: Number = case.number("k", 0, ty.mask)
    return Known(ty, pack([lane] * ty.lanes, ty))


def any_operands(case: Case, ty: LLT, form: Sequence[Spec]) -> list[Ingredient]:
    """An input for each register of a form, and any value for each other operand."""
    operands: list[Any] = []  # A term stands for an int.
    for spec in form:
        if isinstance(spec, LLT):
            operands.append(spec)
        elif isinstance(spec, range):
            operands.append(case.number("n", spec.start, spec[-1]))
        elif isinstance(spec, tuple):
            operands.append(case.pick(spec))
        else:
            assert spec is tuple and isinstance(form[0], LLT)
            operands.append(case.mask(ty.lanes, form[0].lanes))
    return operands


class _ByTerm:
    """A function's shared constants of one type. A dictionary would ask a term for its value."""

    def __init__(self) -> None:
        self.regs: dict[object, Reg] = {}

    def get(self, bits: Number) -> Reg | None:
        return self.regs.get(key_of(bits))

    def __setitem__(self, bits: Number, reg: Reg) -> None:
        self.regs[key_of(bits)] = reg


class _Constants(dict[LLT, Any]):
    def get(self, ty: LLT, default: Any = None) -> Any:
        return self.setdefault(ty, _ByTerm())


class Specimen:
    """A function that computes `root` from `inputs`, and copies its result to `output`.

    With `plans`, an input comes in the registers that carry its type, as an argument does, and their spare bits may
    hold anything.
    """

    def __init__(self, recipe: Recipe, machine: Machine, layout: DataLayout, plans: Plans | None = None) -> None:
        module = ir.Module("")
        module.layout = layout
        source = ir.Function("proof", ir.NO_ATTRIBUTES, ir.Signature(types.VOID))
        self.fn = Function(source, module, machine, 2)
        self.fn.constants = _Constants()
        self.fn.new_block()
        self.plans = plans
        self.builder = Builder(self.fn)
        self.inputs: list[Reg] = []
        self.output = Reg(-1, recipe.ty)
        self.output.physical, self.output.name = True, "result"  # So that the copy to it is not dead.
        self.root = self._build(recipe)

    def _build(self, recipe: Recipe) -> Instr:
        args: list[Operand] = []
        for each in recipe.operands:
            args.append(args[each.position] if isinstance(each, Twin) else self._operand(each))
        defs = [] if recipe.ty is UNTYPED else [self.fn.new_reg(recipe.ty)]
        root = self.builder.emit(recipe.op, defs, args, recipe.access and Memory(*recipe.access))
        if defs:
            self.builder.copy(self.output, root.dest)
        return root

    def _operand(self, ingredient: Ingredient) -> Operand:
        b = self.builder
        if isinstance(ingredient, LLT):
            return self.new_input(ingredient)
        if isinstance(ingredient, Known):
            return b.bits(ingredient.ty, ingredient.bits)
        if isinstance(ingredient, Extended):
            ty = ingredient.ty
            carrier = ty if self.plans is None else self.plans.of(ty).part
            wide = ty.with_lane_bits(max(ty.lane_bits, carrier.lane_bits))
            return b.trunc(b.resize(ingredient.op, self.new_input(ty.with_lane_bits(ingredient.bits)), wide), ty)
        return cast(Operand, ingredient)

    def new_input(self, ty: LLT) -> Reg:
        leaves = []
        for leaf in [ty] if self.plans is None else self.plans.leaf_types(ty):
            self.inputs.append(self.fn.new_reg(leaf))
            leaves.append(self.builder.read(self.inputs[-1], leaf))
        return leaves[0] if self.plans is None else self.plans.assemble(self.builder, ty, leaves)
