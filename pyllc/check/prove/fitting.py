"""What a rule's output must be besides right in its values: well typed, encodable, and there on the machine."""

from __future__ import annotations

from pyllc.check.prove import terms
from pyllc.check.prove.forms import Constant, Spec
from pyllc.check.prove.graph import Graph
from pyllc.mc.kinds import Choice, Kind
from pyllc.mir.code import Instr, Operand, Reg
from pyllc.mir.numbers import Number
from pyllc.mir.opcodes import RegClass
from pyllc.mir.operands import StackObject
from pyllc.mir.types import LLT
from pyllc.mir.verifier import type_fault


def misfit(graph: Graph, inst: Instr) -> str:
    """What is wrong with a new instruction in this case, if anything."""
    op = inst.op
    if not op.generic:
        return _operand_misfit(inst) or _missing_feature(graph, inst)
    if not op.name.startswith("G_"):
        return ""
    if fault := type_fault(inst):
        return f"its {op.name} is malformed: {fault}"
    forms = graph.subject.own_forms(op, inst.ty) if inst.defs else None
    if forms is not None and not any(
        [len(form) == len(inst.args) and all(map(_is, inst.args, form)) for form in forms]
    ):
        return f"its {op.name} has operands that it cannot have"
    return ""


def _is(operand: Operand, spec: Spec) -> bool:
    if isinstance(spec, LLT | RegClass):
        return isinstance(operand, Reg) and spec in (operand.ty, operand.cls)
    if isinstance(spec, Constant):
        return isinstance(operand, Reg) and bool(operand.constant) and _is(operand.value, spec.values)
    if isinstance(spec, range):
        return isinstance(operand, int) and spec.start <= operand <= spec[-1] and not (operand - spec.start) % spec.step
    return operand in spec if isinstance(spec, tuple) else isinstance(operand, spec)


def _accepts(kind: Kind, value: Number) -> bool:
    if isinstance(kind, Choice) and isinstance(value, int):  # It would look the value up, and so try each.
        return bool(terms.any_of([value == code for code in kind.codes if isinstance(code, int)]))
    return kind.accepts(value)


def _operand_misfit(inst: Instr) -> str:
    op, form = inst.op, inst.op.form
    if any([isinstance(arg, StackObject) for arg in inst.args]):  # Frame layout will make its offset fit.
        return ""
    for arg, role in zip(inst.args, op.uses, strict=False):
        if role.cls is not None and not isinstance(arg, Reg | int):
            return f"the operand '{role.name}' of {op.name} is no register"
        if role.cls is None and role.kind is not None:
            if isinstance(arg, Reg):
                return f"the operand '{role.name}' of {op.name} cannot be a register"
            if not (_accepts(role.kind, arg) if isinstance(arg, int | str) else role.kind.modifiers):
                return f"the operand '{role.name}' of {op.name} is out of range ({role.kind.name})"
    if form is None or form.guard is None:
        return ""
    known = {role.name: arg for arg, role in zip(inst.args, op.uses, strict=False) if role.cls is None}
    needs_registers = any([name in form.names and name not in known for name in form.guard.co_names])
    return "" if needs_registers or eval(form.guard, known) else f"the operands of {op.name} do not go together"


def _missing_feature(graph: Graph, inst: Instr) -> str:
    """A feature is there if the guard has asked for it, or if the pattern is not legal without it."""
    for need in [] if inst.op.form is None else inst.op.form.needs:
        features = need.split("|")
        if not any([graph.machine.asked.get(feature) for feature in features]) and _arises_without(graph, features):
            return f"{inst.op.name} needs the feature {' or '.join(features)}"
    return ""


def _arises_without(graph: Graph, features: list[str]) -> bool:
    subject = graph.subject
    subtarget = subject.without(features)
    if any([on and not subtarget.machine.has(name) for name, on in graph.machine.asked.items()]):
        return False
    banks = (subtarget.lowering.general_bank, subtarget.lowering.float_bank)
    if any([reg.cls is None and vars(reg).get("bank", banks[0]) not in banks for reg in graph.regs]):
        return False
    for inst in graph.instrs:
        if inst.op.name in subject.book.isa.declared:  # The target makes its own opcodes only where it can select them.
            return False
        action = subject.action(subtarget, inst.op, inst.subject_type, inst.shape)
        if graph.legal and not action.legal and (action.handler is None or action.handler is not inst.shape.handler):
            return False
    return True
