"""Finds the kernels, and inlines every call in one, as the hardware has no calls. It rewrites IR, before translation.

%r = call @f(%x)      =>      br f.entry
                              ... a copy of @f, in which each `ret` is a `br join`
                            join:
                              %r = phi ...
"""

from __future__ import annotations

from typing import Final

from pyllc.ir import module as ir
from pyllc.ir import types
from pyllc.ir.body import read_body
from pyllc.mir.types import ones
from pyllc.support.errors import unsupported
from pyllc.targets.r600.isel.constants import evaluate, is_null_cast

MOST_INSTRUCTIONS: Final = 1_000_000  # Inlining can grow a kernel exponentially; this stops it before memory ends.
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


def _callees(module: ir.Module, function: ir.Function) -> set[str]:
    """The names of what a function calls directly, or through aliases."""
    names = set()
    for block in read_body(module, function).blocks:
        for i in block.instructions:
            if i.signature is not None and isinstance(i.operands[0], ir.Address):
                names.update([item.name for item in evaluate(module, i.operands[0]).added])
    return names


def _is_entry_point(function: ir.Function) -> bool:
    return any([word.startswith("amdgpu_") for word in function.attributes.words])


def kernels_of(module: ir.Module) -> list[ir.Function]:
    """The functions to compile. Where no function is marked as a kernel, each is one, unless another calls it."""
    defined = module.definitions()
    kernels = [function for function in defined if _is_entry_point(function)]
    if kernels:
        return kernels
    called: set[str] = set()
    for function in defined:
        called |= _callees(module, function) - {function.name}
    return [function for function in defined if function.name not in called]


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
        """What an operand of the function becomes in this copy."""
        if isinstance(value, ir.Local):
            return self.arguments.get(value.name) or ir.Local(value.type, self.prefix + value.name)
        if is_null_cast(value):
            return ir.Bits(value.type, ones(32))
        return value

    def rename(self, i: ir.Instruction) -> None:
        if i.name:
            i.name = self.prefix + i.name
        i.operands = [self.renamed(operand) for operand in i.operands]
        i.labels = [self.prefix + label for label in i.labels]

    def is_within(self, function: ir.Function) -> bool:
        """Whether this site, or one of those that lead to it, is a copy of the function."""
        site: Site | None = self
        while site is not None and site.function is not function:
            site = site.caller
        return site is not None


class Inliner:
    def __init__(self, module: ir.Module) -> None:
        self.module = module
        self.sites: list[Site] = []  # A worklist, which grows as calls are found.
        self.blocks: list[ir.BasicBlock] = []
        self.allocas: list[ir.Instruction] = []  # Those that move to the kernel's entry.

    def run(self, kernel: ir.Function, body: list[ir.BasicBlock]) -> list[ir.BasicBlock]:
        self.sites.append(Site(kernel, "", [], None))
        count = 0
        for site in self.sites:
            blocks = body if site.caller is None else read_body(self.module, site.function).blocks
            count += sum([len(block.instructions) for block in blocks])
            if count > MOST_INSTRUCTIONS:
                raise unsupported(f"a kernel of more than {MOST_INSTRUCTIONS} instructions after inlining")
            self._copy(site, blocks)
        self.blocks[0].instructions[:0] = self.allocas
        return self.blocks

    def _copy(self, site: Site, blocks: list[ir.BasicBlock]) -> None:
        """Adds a site's blocks to the kernel. Each call cuts its block into parts, and becomes a site in turn."""
        if site.start is not None:
            site.start.instructions.append(_instruction("br", "", types.VOID, [], [site.prefix + blocks[0].name]))
        ends: dict[str, str] = {}  # The last part of each block, which phis must name.
        phis = []
        once = _allocating_once(blocks)
        for block in blocks:
            part = self._new_block(site.prefix + block.name)
            for i in block.instructions:
                site.rename(i)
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
                    if i.opcode == "phi":
                        phis.append(i)
            ends[site.prefix + block.name] = part.name
        for phi in phis:
            phi.labels = [ends[label] for label in phi.labels]

    def _new_block(self, name: str) -> ir.BasicBlock:
        self.blocks.append(ir.BasicBlock(name))
        return self.blocks[-1]

    def _call(self, caller: Site, call: ir.Instruction, callee: ir.Function, part: ir.BasicBlock) -> ir.BasicBlock:
        """Makes a site for a call at the end of `part`. Gives the block that the call returns to."""
        if caller.is_within(callee):
            raise unsupported(f"recursion (in '{callee.name}')")
        prefix = f"\0{len(self.sites)}."  # No name in a module has a NUL.
        arguments = call.operands[1:]
        for index, attributes in enumerate(callee.signature.attributes):
            if attributes.has("byval"):
                arguments[index] = self._private_copy(f"{prefix}\0{index}", arguments[index], attributes, part)
        site = Site(callee, prefix, arguments, caller)
        site.start = part
        site.join = self._new_block(prefix + "\0")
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
        """The copy of a `byval` argument that the callee gets."""
        layout = self.module.layout
        copy = ir.Local(source.type, name)
        alloca = _instruction("alloca", name, source.type, [], [])
        alloca.subject = attributes.type
        alloca.align = int(attributes.get("align") or layout.align(attributes.type))
        self.allocas.append(alloca)
        size = ir.Bits(types.I32, layout.size(attributes.type))
        operands = [ir.Address(types.PTR, "llvm.memcpy"), copy, source, size, ir.Bits(types.I1, 0)]
        memcpy = _instruction("call", "", types.VOID, operands, [])
        memcpy.signature = ir.Signature(types.VOID)
        memcpy.signature.attributes = [attributes, attributes]
        part.instructions.append(memcpy)
        return copy
