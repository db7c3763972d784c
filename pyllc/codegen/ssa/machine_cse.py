"""Machine CSE. Needs selected machine IR in SSA form; leaves no pure instruction that repeats one that dominates it."""

from __future__ import annotations

from pyllc.codegen.ssa.movable import is_movable, is_only_moved
from pyllc.mir.analysis.cfg import ControlFlow
from pyllc.mir.analysis.dominators import common_dominator
from pyllc.mir.code import Instr, Reg
from pyllc.mir.function import Function


def _key(inst: Instr) -> int:
    """A hash of the opcode and the operands that stays a small integer. `_repeats` sorts out collisions."""
    key = inst.op.index
    for arg in inst.args:
        key = (key * 8191 + (arg.number if isinstance(arg, Reg) else hash(arg) & 0xFFFFFFFFF)) & 0xFFFFFFFFFFF
    return key


def eliminate_common(fn: Function) -> None:
    """It walks the dominator tree. Flags are reused only within a block, and past no call or inline assembly."""
    seen: dict[int, Instr] = {}
    for block in sorted(ControlFlow(fn).order, key=lambda block: block.dfs_in):
        setters: dict[str, Instr] = {}  # For each class of flags, the instruction whose result it still holds.
        for inst in block.instrs():
            if inst.op.call or inst.op.inline:
                setters = {}
            if is_movable(inst) and not is_only_moved(inst, fn) and _reuse(fn, inst, seen, setters):
                continue
            for reg in inst.defs:
                if not reg.regclass.size:
                    setters[reg.regclass.name] = inst


def _reuse(fn: Function, inst: Instr, seen: dict[int, Instr], setters: dict[str, Instr]) -> bool:
    """Replaces an instruction by an earlier twin, or else remembers it. Gives whether it was replaced."""
    key = _key(inst)
    earlier = seen.get(key)
    if earlier is not None and inst.op.remat and (fn.for_size or inst.op.size > fn.machine.instruction_size):
        _share_constant(inst, earlier, fn.for_size)
    if earlier is None or not _repeats(inst, earlier, setters):
        seen[key] = inst
        return False
    for old, new in zip(inst.defs, earlier.defs, strict=True):
        old.replace_with(new)
    inst.erase()
    return True


def _share_constant(inst: Instr, earlier: Instr, for_size: bool) -> None:
    """Moves a constant of several instructions up to where it serves both, if it then runs no more often."""
    if earlier.op is inst.op and earlier.args == inst.args:
        home = common_dominator(inst.block, earlier.block)
        if home is not earlier.block and (for_size or home.frequency <= inst.block.frequency + earlier.block.frequency):
            earlier.move_away(home, home.first_terminator())


def _repeats(inst: Instr, earlier: Instr, setters: dict[str, Instr]) -> bool:
    if earlier.op is not inst.op or not earlier.block.dominates(inst.block) or earlier.args != inst.args:
        return False
    for old, new in zip(inst.defs, earlier.defs, strict=True):
        if old.cls is not new.cls or (not old.regclass.size and setters.get(old.regclass.name) is not earlier):
            return False
    return True
