"""Inlines every call, as the hardware has none. It rewrites the IR of one kernel."""

from __future__ import annotations

from typing import Final

from pyllc.errors import unsupported
from pyllc.ir import module as ir
from pyllc.ir import types
from pyllc.ir.body import read_body
from pyllc.targets.r600.registers import LDS, PRIVATE

MOST_INSTRUCTIONS: Final = 1_000_000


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
            if (
                i.opcode != "call"
                or target.signature.types != i.signature.types
                or target.signature.result is not i.type
            ):
                raise unsupported(f"this kind of call to '{target.name}'")
            return target
        value = target.value if target.kind == "alias" else None
    raise unsupported("an indirect call")


def _is_null_cast(value: ir.Value) -> bool:
    """Zero is an address in LDS and private memory, whose null pointer is -1."""
    if not isinstance(value, ir.Expression) or value.instruction.opcode != "addrspacecast":
        return False
    source = value.instruction.operands[0]
    return value.type.space in (LDS, PRIVATE) and isinstance(source, ir.Bits) and not source.bits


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
        return ir.Bits(value.type, (1 << 32) - 1) if _is_null_cast(value) else value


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
        phis = []
        for block in blocks:
            part = self._new_block(site.prefix + block.name)
            for i in block.instructions:
                i.name = i.name and site.prefix + i.name
                i.operands = [site.renamed(operand) for operand in i.operands]
                i.labels = [site.prefix + label for label in i.labels]
                callee = _callee(self.module, i)
                if callee is not None:
                    part = self._call(site, i, callee, part)
                elif i.opcode == "ret" and site.join is not None:
                    self._return(i, part, site.join)
                elif (
                    i.opcode == "alloca"
                    and block is blocks[0]
                    and not any([isinstance(n, ir.Local) for n in i.operands])
                ):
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
