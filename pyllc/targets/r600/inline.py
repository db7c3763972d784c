"""Inlines every call, as the hardware has none. It rewrites the IR of one kernel."""

from __future__ import annotations

from typing import Final

from pyllc.ir import module as ir
from pyllc.ir import types
from pyllc.ir.body import read_body
from pyllc.support.errors import unsupported
from pyllc.targets.r600.constants import evaluate, is_null_cast

MOST_INSTRUCTIONS: Final = 1_000_000
REFUSED: Final = ("indirectbr", "callbr", "va_arg", "invoke", "landingpad", "resume")


def _instruction(opcode: str, name: str, ty: types.Type, operands: list[ir.Value], labels: list[str]) -> ir.Instruction:
    made = ir.Instruction(opcode)
    made.name, made.type, made.operands, made.labels = name, ty, operands, labels
    return made


def _callee(module: ir.Module, i: ir.Instruction) -> ir.Function | None:
    """The function to inline, if the instruction is a call of anything but an intrinsic."""
    if i.signature is None:
        return None
    value: ir.Value | None = i.operands[0]
    if isinstance(value, ir.InlineAsm):
        raise unsupported("inline assembly on R600")
    while isinstance(value, ir.Address):
        target = module.globals[value.name]
        if isinstance(target, ir.Function):
            if target.name.startswith("llvm."):
                return None
            if not target.body:
                raise unsupported(f"a call to '{target.name}', which the module does not define,")
            if target.signature.types != i.signature.types or target.signature.result is not i.type:
                raise unsupported(f"a call to '{target.name}' with other types than it declares")
            return target
        value = target.value if target.kind == "alias" else None
    raise unsupported("an indirect call")


def callees(module: ir.Module, function: ir.Function) -> set[str]:
    """The names of what a function calls directly, or through aliases."""
    names = set()
    for block in read_body(module, function):
        for i in block.instructions:
            if i.signature is not None and isinstance(i.operands[0], ir.Address):
                names.update([item.name for item in evaluate(module, i.operands[0]).added])
    return names


def _has_fixed_size(alloca: ir.Instruction) -> bool:
    return not any([isinstance(count, ir.Local) for count in alloca.operands])


def _is_in_a_cycle(start: ir.BasicBlock, successors: dict[str, list[str]]) -> bool:
    reached = list(successors[start.name])
    seen = set(reached)
    for name in reached:
        for label in successors[name]:
            if label not in seen:
                seen.add(label)
                reached.append(label)
    return start.name in seen


def _allocating_once(blocks: list[ir.BasicBlock]) -> set[str]:
    """The blocks with allocas that run at most once in a call of their function."""
    successors = {block.name: block.instructions[-1].labels for block in blocks}
    allocating = [block for block in blocks if any([i.opcode == "alloca" for i in block.instructions])]
    return {block.name for block in allocating if block is blocks[0] or not _is_in_a_cycle(block, successors)}


class Site:
    """One copy of a function to make. Its names get a `prefix`, and its returns go to `join` and its phi."""

    def __init__(self, function: ir.Function, prefix: str, arguments: list[ir.Value], caller: Site | None) -> None:
        self.function = function
        self.prefix = prefix
        self.arguments = dict(zip(function.parameters, arguments, strict=False))
        self.caller = caller
        self.start: ir.BasicBlock | None = None  # The block that is to branch to it.
        self.join: ir.BasicBlock | None = None

    def renamed(self, value: ir.Value) -> ir.Value:
        if isinstance(value, ir.Local):
            return self.arguments.get(value.name) or ir.Local(value.type, self.prefix + value.name)
        return ir.Bits(value.type, (1 << 32) - 1) if is_null_cast(value) else value


class Inliner:
    def __init__(self, module: ir.Module) -> None:
        self.module = module
        self.sites: list[Site] = []
        self.blocks: list[ir.BasicBlock] = []
        self.allocas: list[ir.Instruction] = []

    def run(self, kernel: ir.Function, body: list[ir.BasicBlock]) -> list[ir.BasicBlock]:
        self.sites.append(Site(kernel, "", [], None))
        count = 0
        for site in self.sites:
            blocks = body if site.caller is None else read_body(self.module, site.function)
            count += sum([len(block.instructions) for block in blocks])
            if count > MOST_INSTRUCTIONS:
                raise unsupported(f"a kernel of more than {MOST_INSTRUCTIONS} instructions after inlining")
            self._copy(site, blocks)
        self.blocks[0].instructions[:0] = self.allocas
        return self.blocks

    def _copy(self, site: Site, blocks: list[ir.BasicBlock]) -> None:
        if site.start is not None:
            site.start.instructions.append(_instruction("br", "", types.VOID, [], [site.prefix + blocks[0].name]))
        ends: dict[str, str] = {}  # The last part of each block, which phis must name.
        phis, once = [], _allocating_once(blocks)
        for block in blocks:
            part = self._new_block(site.prefix + block.name)
            for i in block.instructions:
                i.name = i.name and site.prefix + i.name
                i.operands = [site.renamed(operand) for operand in i.operands]
                i.labels = [site.prefix + label for label in i.labels]
                if i.opcode in REFUSED:
                    raise unsupported(f"the instruction {i.opcode} on R600")
                callee = _callee(self.module, i)
                if callee is not None:
                    part = self._call(site, i, callee, part)
                elif i.opcode == "ret" and site.join is not None:
                    self._return(i, part, site.join)
                elif i.opcode == "alloca" and block.name in once and _has_fixed_size(i):
                    self.allocas.append(i)
                else:
                    part.instructions.append(i)
                    phis += [i] * (i.opcode == "phi")
            ends[site.prefix + block.name] = part.name
        for phi in phis:
            phi.labels = [ends[label] for label in phi.labels]

    def _new_block(self, name: str) -> ir.BasicBlock:
        self.blocks.append(ir.BasicBlock(name))
        return self.blocks[-1]

    def _call(self, caller: Site, call: ir.Instruction, callee: ir.Function, part: ir.BasicBlock) -> ir.BasicBlock:
        """Gives the block that the call returns to."""
        around: Site | None = caller
        while around is not None:
            if around.function is callee:
                raise unsupported(f"recursion (in '{callee.name}')")
            around = around.caller
        prefix = f"\0{len(self.sites)}."  # No name in a module has a NUL.
        arguments = call.operands[1:]
        for index, attributes in enumerate(callee.signature.attributes):
            if attributes.has("byval"):
                arguments[index] = self._private_copy(f"{prefix}\0{index}", arguments[index], attributes, part)
        site = Site(callee, prefix, arguments, caller)
        site.start, site.join = part, self._new_block(prefix + "\0")
        if call.name:
            site.join.instructions.append(_instruction("phi", call.name, call.type, [], []))
        self.sites.append(site)
        return site.join

    def _return(self, ret: ir.Instruction, part: ir.BasicBlock, join: ir.BasicBlock) -> None:
        if ret.operands:
            join.instructions[0].operands.append(ret.operands[0])
            join.instructions[0].labels.append(part.name)
        part.instructions.append(_instruction("br", "", types.VOID, [], [join.name]))

    def _private_copy(self, name: str, source: ir.Value, attributes: ir.Attributes, part: ir.BasicBlock) -> ir.Value:
        layout, copy = self.module.layout, ir.Local(source.type, name)
        alloca = _instruction("alloca", name, source.type, [], [])
        alloca.subject, alloca.align = attributes.type, int(attributes.get("align") or layout.align(attributes.type))
        self.allocas.append(alloca)
        size = ir.Bits(types.I32, layout.size(attributes.type))
        operands = [ir.Address(types.PTR, "llvm.memcpy"), copy, source, size, ir.Bits(types.I1, 0)]
        memcpy = _instruction("call", "", types.VOID, operands, [])
        memcpy.signature = ir.Signature(types.VOID)
        memcpy.signature.attributes = [attributes, attributes]
        part.instructions.append(memcpy)
        return copy
