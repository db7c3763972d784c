"""Translates the generic intrinsics. Names here lack `llvm.` and their type suffixes."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Final

from pyllc.ir import module as ir
from pyllc.ir import types
from pyllc.ir.floats import FORMATS_BY_NAME
from pyllc.ir.layout import align_up
from pyllc.isel.aggregates import copy_memory
from pyllc.isel.calls import Calls
from pyllc.isel.translate.arithmetic import ARITHMETIC_HANDLERS
from pyllc.isel.translate.memory_loops import LOOP_HANDLERS
from pyllc.isel.translate.predicated import is_predicated, translate_predicated
from pyllc.isel.translate.protector import load_guard
from pyllc.isel.translate.values import Values
from pyllc.isel.translate.vector_intrinsics import VECTOR_HANDLERS
from pyllc.mir import generic as G
from pyllc.mir.code import Reg
from pyllc.mir.flags import INLINE
from pyllc.mir.memory import Memory
from pyllc.mir.opcodes import Opcode
from pyllc.mir.types import S32, scalar
from pyllc.support.errors import unsupported

TYPE_SUFFIXES: Final = r"\.([vaifp]\d|bf16|sl?_).*"
IGNORED: Final = tuple(
    f"llvm.{name}"
    for name in "lifetime. dbg. assume donothing sideeffect experimental.noalias. invariant.end var.annotation "
    "pseudoprobe fake.use prefetch codeview. experimental.convergence. objc.clang.arc.".split()
)


def _opcodes(names: str) -> dict[str, Opcode]:
    """A table from words `name` or `name=OPCODE`."""
    pairs = [(word.split("=")[0], word.split("=")[-1]) for word in names.split()]
    return {name: G.BY_NAME["G_" + op.upper().replace(".", "")] for name, op in pairs}


INTEGER: Final = _opcodes(
    "smin smax umin umax abs ctlz cttz ctpop bswap bitreverse fshl fshr uadd.sat sadd.sat usub.sat ssub.sat ushl.sat "
    "sshl.sat"
)
FLOAT: Final = _opcodes(
    "fabs fma sqrt=FSQRT copysign=FCOPYSIGN ceil=FCEIL floor=FFLOOR rint=FRINT nearbyint=FNEARBYINT "
    "trunc=INTRINSIC_TRUNC round=INTRINSIC_ROUND roundeven=INTRINSIC_ROUNDEVEN minnum=FMINNUM maxnum=FMAXNUM "
    "minimum=FMINIMUM maximum=FMAXIMUM fptosi.sat=FPTOSI_SAT fptoui.sat=FPTOUI_SAT"
)
LIBM: Final = frozenset(
    "sin cos tan asin acos atan atan2 sinh cosh tanh pow powi exp exp2 exp10 log log2 log10 ldexp".split()
)
TO_INTEGER: Final = {"lround": G.INTRINSIC_ROUND, "llround": G.INTRINSIC_ROUND, "lrint": G.FRINT, "llrint": G.FRINT}
# These give their first operand, and these a constant.
FIRST_OPERAND: Final = frozenset(
    "expect expect.with.probability annotation ptr.annotation ssa.copy launder.invariant.group strip.invariant.group "
    "threadlocal.address arithmetic.fence".split()
)
CONSTANTS: Final = {
    "is.constant": 0, "invariant.start": 0, "allow.runtime.check": 1, "allow.ubsan.check": 1,
    "experimental.widenable.condition": 1,
}  # fmt: skip
PLAIN_HANDLERS: Final = {**ARITHMETIC_HANDLERS, **VECTOR_HANDLERS, **LOOP_HANDLERS}  # These need only the builder.
# LLVM's verifier lets these take and give vectors, to which the language reference gives no meaning.
SCALAR_ONLY: Final = ("memcpy", "memmove", "memset", "convert.to.fp16", "convert.from.fp16")
TRANSFERS: Final = {"memcpy": G.MEMCPY, "memmove": G.MEMMOVE, "memset": G.MEMSET}


def is_ignored(i: ir.Instruction) -> bool:
    """Whether it is a hint, with no effect on what the program does."""
    callee = i.operands[0] if i.signature is not None else None
    return isinstance(callee, ir.Address) and callee.name.startswith(IGNORED)


def _has_vector(call: ir.Instruction) -> bool:
    return call.type.kind == types.VECTOR or any(operand.type.kind == types.VECTOR for operand in call.operands[1:])


class Intrinsics:
    """Each handler gets the call and its arguments' values, and gives its result's. `name` is the intrinsic's."""

    def __init__(self, values: Values, calls: Calls) -> None:
        self.values = values
        self.calls = calls
        self.b = values.b
        self.name = ""
        self._area_offsets: list[Reg] = []

    def translate(self, full_name: str, i: ir.Instruction) -> list[Reg]:
        values = self.values
        own = values.target.intrinsic(full_name)
        if own is None and is_ignored(i):
            return []
        name = self.name = re.sub(TYPE_SUFFIXES, "", full_name)
        if own is None and is_predicated(name):
            return translate_predicated(values, name, i, self.translate)
        if own is None and name not in HANDLERS and name not in PLAIN_HANDLERS:
            raise unsupported(f"the intrinsic llvm.{full_name}")
        if name.startswith(SCALAR_ONLY) and _has_vector(i):
            raise unsupported(f"llvm.{name} with a vector")
        args = [
            reg for operand in i.operands[1:] if not isinstance(operand, ir.Metadata) for reg in values.all(operand)
        ]
        if own is not None:
            return own(self.b, i, args)
        if name in HANDLERS:
            return HANDLERS[name](self, i, args)
        return PLAIN_HANDLERS[name](self.b, name, i, args)

    def finish(self) -> None:
        """Once all calls are translated, the room for their arguments is known."""
        for placeholder in self._area_offsets:
            placeholder.replace_with(self.b.const(placeholder.ty, self.b.fn.frame.outgoing_size))

    def integer(self, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
        op = INTEGER[self.name]
        if op is G.BSWAP and args[0].ty.lane_bits % 16:  # LLVM's verifier lets llvm.vp.bswap have such lanes.
            raise unsupported("llvm.bswap of an odd number of bytes")
        return [self.b.make(op, args[0].ty, [*args[: len(op.arguments)]])]

    def floating(self, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
        if self.name in LIBM:
            return [self.values.floating(G.LIBM, i, [self.name], i.operands[1:])]
        return [self.values.floating(FLOAT[self.name], i, [], i.operands[1:])]

    def to_integer(self, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
        if i.operands[1].type.element is types.BFLOAT:
            raise unsupported(f"llvm.{self.name} of bfloat")
        return [self.b.make(G.FPTOSI, self.values.low(i.type), [self.b.unary(TO_INTEGER[self.name], args[0])])]

    def multiply_add(self, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
        """`fmuladd` is fused only where that is fast, and `-fp-contract` allows it."""
        values = self.values
        may_fuse = self.b.machine.options.fp_contract != "off"
        if i.type.element is types.BFLOAT or (may_fuse and values.target.is_fast(G.FMA, args[0].ty)):
            return [values.floating(G.FMA, i, [], i.operands[1:])]
        return [self.b.binary(G.FADD, self.b.binary(G.FMUL, args[0], args[1]), args[2])]

    def canonicalize(self, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
        """The minimum of a number and itself is that number, with a NaN made quiet."""
        return [self.values.floating(G.FMINIMUM, i, [], [i.operands[1]] * 2)]

    def two_results(self, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
        """frexp and modf, whose C functions give their second result through a pointer; and sincos."""
        b, ty, other = self.b, i.type.fields[0], i.type.fields[1]
        if self.name == "sincos" and ty.element is not types.BFLOAT:
            return [b.make(G.LIBM, args[0].ty, [name, args[0]]) for name in ("sin", "cos")]
        suffix = FORMATS_BY_NAME[ty.text].c_suffix if ty.text in FORMATS_BY_NAME else None
        if suffix is None:
            raise unsupported(f"llvm.{self.name} of {ty.text}")
        low = self.values.low(types.I32 if self.name == "frexp" else other)
        size = low.bits // 8
        address = b.frame_address(b.fn.new_stack_object("local", size, size))
        first = self.calls.library(self.name + suffix, ty, [ty, types.PTR], [args[0], address])
        return [first[0], b.sext(b.load(low, address, Memory(size, size)), self.values.low(other))]

    def transfer(self, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
        assert i.signature is not None
        dest, source = [int(attributes.get("align") or "1") for attributes in i.signature.attributes[:2]]
        mem = Memory(0, dest, args[0].ty.space, bool(args[3].value))
        op = TRANSFERS[self.name.partition(".")[0]]
        inst = self.b.emit(op, [], [args[0], args[1], self.b.zext(args[2], self.b.fn.word), source], mem)
        if self.name.endswith(".inline"):
            inst.flags |= INLINE
        return []

    def va_start(self, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
        offset = 0
        for field in self.calls.va_list:
            size = field.ty.bits // 8
            offset = align_up(offset, size)
            self.b.store(field, self.b.offset(args[0], offset), Memory(size, size))
            offset += size
        return []

    def va_copy(self, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
        copy_memory(self.b, args[0], args[1], self.calls.convention.va_list_size(), self.b.fn.word.bits // 8)
        return []

    def stack_save(self, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
        self.b.fn.frame.dynamic = True
        return [self.b.read(self.calls.convention.stack_pointer, self.b.fn.pointer)]

    def stack_restore(self, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
        self.b.fn.frame.dynamic = True
        self.b.copy(self.calls.convention.stack_pointer, args[0])
        return []

    def area_offset(self, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
        """Dynamic allocations lie above the stack arguments of calls. `finish` fills in how far."""
        placeholder = self.b.emit(G.UNDEF, [self.b.fn.new_reg(self.values.low(i.type))], []).dest
        self._area_offsets.append(placeholder)
        hidden = self.b.fn.new_reg(placeholder.ty)  # From the builder, which would fold an undefined value.
        return [self.b.emit(G.FREEZE, [hidden], [placeholder]).dest]

    def stack_guard(self, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
        return [self.b.zext(load_guard(self.b, self.values.target), self.values.low(i.type))]

    def stack_protector(self, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
        """Stores the guard in its variable, which then goes above the other locals."""
        variable = i.operands[2]
        size = args[0].ty.bits // 8
        if isinstance(variable, ir.Local) and variable.name in self.values.slots:
            self.values.slots[variable.name].kind = "guard"
        self.b.store(args[0], args[1], Memory(size, size, args[1].ty.space, True))
        return []

    def half_conversion(self, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
        ty = self.values.low(i.type)
        if types.BFLOAT in (i.type, i.operands[1].type):
            raise unsupported(f"llvm.{self.name} of bfloat")
        if ty is args[0].ty:
            return args
        return [self.b.make(G.FPTRUNC if self.name == "convert.to.fp16" else G.FPEXT, ty, [args[0]])]

    def vector_length(self, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
        if args[2].value:
            raise unsupported(f"llvm.{self.name} for a scalable vector")
        count = self.b.zext(args[0], scalar(max(args[0].ty.bits, S32.bits)))
        return [self.b.zext(self.b.binary(G.UMIN, count, args[1].value), S32)]

    def clear_cache(self, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
        return self.calls.library("__clear_cache", types.VOID, [types.PTR, types.PTR], args)

    def trap(self, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
        assert i.signature is not None
        if handler := i.signature.function_attributes.get('"trap-func-name"'):
            codes = [self.b.zext(code, S32) for code in args]
            return self.calls.library(handler, types.VOID, [types.I32] * len(codes), codes)
        self.b.emit(G.DEBUGTRAP if self.name == "debugtrap" else G.TRAP, [], [])
        return []

    def constant(self, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
        # An unknown size is 0 where the least is asked for, and else -1.
        value = args[1].value - 1 if self.name == "objectsize" else CONSTANTS[self.name]
        return [self.b.const(self.values.low(i.type), value)]

    def type_id(self, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
        caught = i.operands[1]
        number = self.b.fn.type_id(self.values.symbol(caught) if isinstance(caught, ir.Address) else 0)
        return [self.b.const(self.values.low(i.type), number)]

    def pointer_mask(self, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
        return [self.b.zext(self.b.and_(self.b.to_int(args[0]), args[1]), args[0].ty)]

    def load_relative(self, i: ir.Instruction, args: list[Reg]) -> list[Reg]:
        b, word = self.b, self.b.fn.word
        distance = b.load(
            self.values.low(types.I32), b.offset(args[0], b.sext(args[1], word)), Memory(4, 4, args[0].ty.space)
        )
        return [b.offset(args[0], b.sext(distance, word))]


Handler = Callable[[Intrinsics, ir.Instruction, list[Reg]], list[Reg]]
_GROUPS: Final[list[tuple[list[str], Handler]]] = [
    (list(INTEGER), Intrinsics.integer),
    ([*FLOAT, *LIBM], Intrinsics.floating),
    (list(TO_INTEGER), Intrinsics.to_integer),
    (["fmuladd"], Intrinsics.multiply_add),
    (["canonicalize"], Intrinsics.canonicalize),
    (["frexp", "modf", "sincos"], Intrinsics.two_results),
    ([*TRANSFERS, "memcpy.inline", "memset.inline"], Intrinsics.transfer),
    (["va_start"], Intrinsics.va_start),
    (["va_copy"], Intrinsics.va_copy),
    (["va_end"], lambda self, i, args: []),
    (["stacksave"], Intrinsics.stack_save),
    (["stackrestore"], Intrinsics.stack_restore),
    (["get.dynamic.area.offset"], Intrinsics.area_offset),
    (["stackguard"], Intrinsics.stack_guard),
    (["stackprotector"], Intrinsics.stack_protector),
    (["convert.to.fp16", "convert.from.fp16"], Intrinsics.half_conversion),
    (["experimental.get.vector.length"], Intrinsics.vector_length),
    (["clear_cache"], Intrinsics.clear_cache),
    (["trap", "debugtrap", "ubsantrap"], Intrinsics.trap),
    ([*CONSTANTS, "objectsize"], Intrinsics.constant),
    (list(FIRST_OPERAND), lambda self, i, args: args[:1]),
    (["eh.typeid.for"], Intrinsics.type_id),
    (["ptrmask"], Intrinsics.pointer_mask),
    (["load.relative"], Intrinsics.load_relative),
]
HANDLERS: Final = {name: handler for names, handler in _GROUPS for name in names}
