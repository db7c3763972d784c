"""Turns any control-flow graph into ifs and loops. Needs variables in place of SSA form; leaves one marked block.

The cycles become loops, whatever their entries, and what is left within each has no cycle. A block with one
predecessor goes in an arm of that one's `if`. Any other follows its dominator's code; lanes that pass it on their way
elsewhere are kept out by a variable, `next`, that says where each is going. No block is copied.

    A: if a goto B else C           A; if a { B; if b { next = C } else { next = D } } else { next = C }
    B: if b goto C else D     =>    if next == C { C }
    C: goto D                       D
"""

from __future__ import annotations

from typing import Final

from pyllc.mir import predicates
from pyllc.mir.code import Block, Instr, Operand, Reg
from pyllc.mir.function import Function
from pyllc.support.errors import unsupported
from pyllc.targets.r600.codegen.cycles import live_variables
from pyllc.targets.r600.codegen.regions import Node, Region
from pyllc.targets.r600.codegen.structured import Code, Goto
from pyllc.targets.r600.machine import CONDITION, PUSH, opposite
from pyllc.targets.r600.registers import R

DEEPEST_LOOP: Final = 16  # It bounds both the control-flow stack and the structurizer's recursion.
# The other predicates are these with their operands swapped.
SETTERS: Final = {
    "eq": "PRED_SETE_INT",
    "ne": "PRED_SETNE_INT",
    "sgt": "PRED_SETGT_INT",
    "sge": "PRED_SETGE_INT",
    "ugt": "PRED_SETGT_UINT",
    "uge": "PRED_SETGE_UINT",
    "oeq": "PRED_SETE",
    "une": "PRED_SETNE",
}


class Condition:
    def __init__(self, predicate: str, left: Operand, right: Operand) -> None:
        self.predicate = predicate
        self.left = left
        self.right = right

    def inverted(self) -> Condition:
        return Condition(opposite(self.predicate), self.left, self.right)

    def swapped(self) -> Condition:
        return Condition(predicates.swapped(self.predicate), self.right, self.left)


def structurize(fn: Function) -> None:
    for block, following in zip(fn.blocks, fn.blocks[1:], strict=False):
        if block.falls_through:
            block.insert(fn.machine.jump(block, following))
    fn.update_edges()
    Structurizer(fn).run()


class Structurizer:
    def __init__(self, fn: Function) -> None:
        self.fn = fn
        self.exit = Block(fn.block_count)  # Where returns go.
        self.next = fn.new_in_class(R)  # The number of the block that a lane is going to.
        self.live_in = live_variables(fn)

    def run(self) -> None:
        fn = self.fn
        block = Block(0)
        for item in self._region(Region(fn.blocks, [fn.entry], 0)).items:
            if isinstance(item, Instr):
                block.insert(item)
            elif item.announced:
                block.insert(Instr(fn.machine.isa["MOV"], [self.next], [item.target.number], block))
        for inst in block.instrs():
            _tidy(inst)
        fn.blocks = [block]

    def _emit(self, code: Code, name: str, args: list[Operand] | None = None) -> None:
        """Appends an instruction with no result."""
        code.items.append(Instr(self.fn.machine.isa[name], [], args or [], self.exit))

    def _compute(self, code: Code, name: str, x: Operand, y: Operand) -> Reg:
        result = self.fn.new_in_class(R)
        code.items.append(Instr(self.fn.machine.isa[name], [result], [x, y], self.exit))
        return result

    def _if(self, code: Code, condition: Condition, then: Code, otherwise: Code | None = None) -> None:
        if condition.predicate not in SETTERS:
            condition = condition.swapped()
        self._emit(code, SETTERS[condition.predicate], [condition.left, condition.right])
        self._emit(code, "IF")
        code.append(then)
        if otherwise is not None:
            self._emit(code, "ELSE")
            code.append(otherwise)
        self._emit(code, "ENDIF")

    def _going_to(self, code: Code, targets: list[Block]) -> Condition:
        """The condition that `next` names one of these blocks."""
        if len(targets) == 1:
            return Condition("eq", self.next, targets[0].number)
        tests = [self._compute(code, "SETE_INT", self.next, target.number) for target in targets]
        found = tests.pop()
        while tests:
            found = self._compute(code, "OR_INT", found, tests.pop())
        return Condition("ne", found, 0)

    def _region(self, region: Region) -> Code:
        """The code of a region. It is built from the leaves of the tree up."""
        for head in region.heads:
            region.root.code.pending[head] = []
        for node in reversed(region.nodes):
            node.code = self._loop(node, region) if region.is_loop(node) else self._block(node.blocks[0], region)
            self._append_followers(node)
        self._append_followers(region.root)
        return region.root.code

    def _append_followers(self, node: Node) -> None:
        """Each follower needs a guard if some lanes that get this far are going elsewhere."""
        code = node.code
        for follower in node.followers:
            entries = follower.entries
            needs_guard = len(code.pending) > len(entries)
            if needs_guard or len(entries) > 1:
                code.announce()
            for entry in entries:
                del code.pending[entry]
            if needs_guard:
                self._if(code, self._going_to(code, entries), follower.code)
            else:
                code.append(follower.code)

    def _edge(self, target: Block, region: Region) -> Code:
        """The code for an edge: the target's own, a `continue`, a `break`, or falling out towards a follower."""
        node = region.node_of.get(target)
        if node is not None and node.in_arm:
            return node.code
        code = Code()
        goto = Goto(target)
        code.items.append(goto)
        if region.loop_depth and target in region.heads:
            goto.announced = len(region.heads) > 1
            self._emit(code, "CONTINUE")
        elif region.loop_depth and node is None:
            region.breaks.add_pending({target: [goto]})
            self._emit(code, "BREAK")
        else:
            code.pending[target] = [goto]
        return code

    def _block(self, block: Block, region: Region) -> Code:
        code = Code()
        code.items += [inst for inst in block.instrs() if not inst.terminator]
        arms = [self._edge(succ, region) for succ in block.succs or [self.exit]]
        if len(arms) == 1:
            code.append(arms[0])
            return code
        first, second = arms
        condition = _branch_condition(block)
        if _goes_before(second, first):
            first, second = second, first
            condition = condition.inverted()
        if first.pending:
            self._if(code, condition, first, second)
        else:  # No lane falls out of the first arm, so the second needs no `else`.
            self._if(code, condition, first)
            code.append(second)
        return code

    def _loop(self, node: Node, outer: Region) -> Code:
        if outer.loop_depth == DEEPEST_LOOP:
            raise unsupported(f"a nest of more than {DEEPEST_LOOP} loops")
        region = Region(node.blocks, node.entries, outer.loop_depth + 1)
        body = self._region(region)
        self._end_iteration(body, region.heads)

        carried: dict[Operand, None] = {reg: None for head in region.heads for reg in self.live_in[head]}
        if len(region.heads) > 1:
            carried[self.next] = None
        code = Code()
        self._emit(code, "LOOP", list(carried))
        code.items += body.items
        self._emit(code, "ENDLOOP", list(carried))
        code.add_pending(region.breaks.pending)
        code.add_pending({target: gotos for target, gotos in body.pending.items() if target not in region.heads})
        return code

    def _end_iteration(self, body: Code, heads: list[Block]) -> None:
        """Lanes that broke out of inner loops fall out of the body. Those bound for a head go on; the rest break."""
        repeated = [head for head in heads if head in body.pending]
        some_leave = len(body.pending) > len(repeated)
        if repeated and (some_leave or len(heads) > 1):
            body.announce()
        if some_leave:
            for head in repeated:
                arm = Code()
                self._emit(arm, "CONTINUE")
                self._if(body, self._going_to(body, [head]), arm)
            self._emit(body, "BREAK")


def _branch_condition(block: Block) -> Condition:
    """The condition under which a block goes to its first successor. It skips a PRED_X whose branch is gone."""
    setter = block.first_terminator()
    while setter is not None and not setter.imm(PUSH):
        setter = setter.next
    assert setter is not None
    return Condition(setter.word(CONDITION), setter.args[0], setter.args[1])


def _goes_before(arm: Code, other: Code) -> bool:
    """Whether an arm makes a better `then` than the other."""
    if bool(arm.pending) != bool(other.pending):  # One that no lane falls out of saves the `else`.
        return not arm.pending
    if (len(arm.items) == 1) != (len(other.items) == 1):  # A bare edge as the `else` mostly comes to nothing.
        return len(other.items) == 1
    return arm.ends_in_break and not other.ends_in_break


def _tidy(inst: Instr) -> None:
    """Drops an empty `else`, and a `continue` at the end of its loop."""
    name, after = inst.op.name, inst.next
    if name == "CONTINUE":
        while after is not None and after.op.name == "ENDIF":
            after = after.next
        if after is not None and after.op.name == "ENDLOOP":
            inst.erase()
    elif name == "ENDIF" and inst.prev is not None and inst.prev.op.name == "ELSE":
        inst.prev.erase()
