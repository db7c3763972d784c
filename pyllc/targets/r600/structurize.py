"""Turns any control-flow graph into ifs and loops, in one block. Needs variables in place of SSA form.

The cycles become loops, whatever their entries, and what is left within each has no cycle. A block with one
predecessor goes in an arm of that one's `if`. Any other follows its dominator's code; lanes that pass it on their way
elsewhere are kept out by a variable, `next`, that says where each is going. No block is copied.
"""

from __future__ import annotations

from typing import Final

from pyllc.mir import predicates
from pyllc.mir.code import Block, Instr, Reg
from pyllc.mir.function import Function
from pyllc.support.errors import unsupported
from pyllc.targets.r600.cycles import components, live_variables
from pyllc.targets.r600.registers import R
from pyllc.targets.r600.text import Operand

DEEPEST_IF: Final = 48  # Within one loop; what would nest deeper is guarded by `next` instead.
DEEPEST_LOOP: Final = 16
SETTERS: Final = {
    "eq": "E_INT", "ne": "NE_INT", "sgt": "GT_INT", "sge": "GE_INT", "ugt": "GT_UINT", "uge": "GE_UINT", "oeq": "E",
    "une": "NE",
}  # fmt: skip


class Goto:
    """An edge. It sets `next` only if a guard will ask."""

    def __init__(self, target: Block) -> None:
        self.target = target
        self.announced = False


class Code:
    """Structured code, and where the lanes that fall out of its end are going."""

    def __init__(self) -> None:
        self.items: list[Instr | Goto] = []
        self.pending: dict[Block, list[Goto]] = {}

    def add(self, other: Code) -> None:
        self.items += other.items
        self.send(other.pending)

    def send(self, gotos: dict[Block, list[Goto]]) -> None:
        for target, each in gotos.items():
            self.pending.setdefault(target, []).extend(each)

    def announce(self) -> None:
        for gotos in self.pending.values():
            while gotos:
                gotos.pop().announced = True


class Node:
    """A block, or all the blocks of a loop."""

    def __init__(self, blocks: list[Block], place: int) -> None:
        self.blocks = blocks
        self.debug_loc = place
        self.preds: list[Node] = []
        self.entries: list[Block] = []
        self.parent: Node | None = None
        self.height = 0  # In the tree.
        self.depth = 0  # In ifs, at most.
        self.in_arm = False
        self.followers: list[Node] = []
        self.code = Code()


class Region:
    """The function, or the body of a loop: `leaving` has the edges that break out of it."""

    def __init__(self, blocks: list[Block], heads: list[Block], level: int) -> None:
        self.blocks = blocks
        self.heads = heads
        self.level = level
        self.nodes: dict[Block, Node] = {}
        self.leaving = Code()


def structurize(fn: Function) -> None:
    Structurizer(fn).run()


class Structurizer:
    def __init__(self, fn: Function) -> None:
        self.fn = fn
        self.end = Block(fn.block_count)  # Where returns go.
        for block, following in zip(fn.blocks, fn.blocks[1:], strict=False):
            if block.falls_through:
                block.insert(fn.machine.jump(block, following))
        fn.update_edges()
        self.next = fn.new_in_class(R)
        self.live = live_variables(fn)

    def run(self) -> None:
        fn, block = self.fn, Block(0)
        for item in self._region(Region(fn.blocks, [fn.entry], 0)).items:
            if isinstance(item, Instr):
                block.insert(item)
            elif item.announced:
                block.insert(Instr(fn.machine.isa["MOV"], [self.next], [item.target.number], block))
        for inst in block.instrs():
            _tidy(inst)
        fn.blocks = [block]

    def _mark(self, name: str, args: list[Operand] | None = None) -> Instr:
        return Instr(self.fn.machine.isa[name], [], args or [], self.end)

    def _if(self, code: Code, predicate: str, x: object, y: object, arms: list[Code]) -> None:
        if predicate not in SETTERS:
            predicate, x, y = predicates.swapped(predicate), y, x
        code.items += [self._mark(f"PRED_SET{SETTERS[predicate]}", [x, y]), self._mark("IF")]
        for arm, end in zip(arms, ["ELSE", "ENDIF"][-len(arms) :], strict=True):
            code.add(arm)
            code.items.append(self._mark(end))

    def _region(self, region: Region) -> Code:
        root = Node([], -1)
        nodes = [Node(blocks, place) for place, blocks in enumerate(components(region.blocks, set(region.heads)))]
        region.nodes = {block: node for node in nodes for block in node.blocks}
        for node in nodes:
            for block in node.blocks:
                outside = [
                    region.nodes[pred]
                    for pred in block.preds
                    if pred in region.nodes and region.nodes[pred] is not node
                ]
                node.preds += [root] if block in region.heads else outside
                node.entries += [block] * (block in region.heads or bool(outside))
            _adopt(node, root)
        for head in region.heads:
            root.code.pending[head] = []
        for node in reversed(nodes):
            block = node.blocks[0]
            cyclic = len(node.blocks) > 1 or (block in block.succs and block not in region.heads)
            node.code = self._loop(node, region) if cyclic else self._block(block, region)
            self._follow(node)
        self._follow(root)
        return root.code

    def _follow(self, node: Node) -> None:
        code = node.code
        for follower in node.followers:
            entries = follower.entries
            passing = len(code.pending) > len(entries)
            if passing or len(entries) > 1:
                code.announce()
            for entry in entries:
                del code.pending[entry]
            if not passing:
                code.add(follower.code)
                continue
            if len(entries) == 1:
                self._if(code, "eq", self.next, entries[0].number, [follower.code])
                continue
            tests = [self._compute(code, "SETE_INT", self.next, entry.number) for entry in entries]
            while len(tests) > 1:
                tests.append(self._compute(code, "OR_INT", tests.pop(), tests.pop()))
            self._if(code, "ne", tests[0], 0, [follower.code])

    def _compute(self, code: Code, name: str, x: object, y: object) -> Reg:
        result = self.fn.new_in_class(R)
        code.items.append(Instr(self.fn.machine.isa[name], [result], [x, y], self.end))
        return result

    def _edge(self, target: Block, region: Region) -> Code:
        node = region.nodes.get(target)
        if node is not None and node.in_arm:
            return node.code
        code, goto = Code(), Goto(target)
        code.items.append(goto)
        if region.level and target in region.heads:
            goto.announced = len(region.heads) > 1
            code.items.append(self._mark("CONTINUE"))
        elif region.level and node is None:
            region.leaving.send({target: [goto]})
            code.items.append(self._mark("BREAK"))
        else:
            code.pending[target] = [goto]
        return code

    def _block(self, block: Block, region: Region) -> Code:
        code, setter = Code(), block.first_terminator()
        code.items += [inst for inst in block.instrs() if not inst.terminator]
        arms = [self._edge(succ, region) for succ in block.succs or [self.end]]
        if len(arms) == 2:
            while setter is not None and not setter.imm(3):
                setter = setter.next
            assert setter is not None
            # An arm that leaves needs no `else`; of two, the short one that breaks goes first.
            ranks = [(bool(arm.pending), len(arm.items) == 1, not _breaks(arm)) for arm in arms]
            predicate = setter.word(2)
            if ranks[1] < ranks[0]:
                arms, predicate = arms[::-1], opposite(predicate)
            leaves = not arms[0].pending
            self._if(
                code, predicate, setter.args[0], setter.args[1], [arms.pop(0)] if leaves else [arms.pop(0), arms.pop()]
            )
        for arm in arms:
            code.add(arm)
        return code

    def _loop(self, node: Node, outer: Region) -> Code:
        if outer.level == DEEPEST_LOOP:
            raise unsupported(f"a nest of more than {DEEPEST_LOOP} loops")
        region, code = Region(node.blocks, node.entries, outer.level + 1), Code()
        body = self._region(region)
        again = [head for head in region.heads if head in body.pending]  # Lanes that came out of inner loops.
        if again and (len(body.pending) > len(again) or len(region.heads) > 1):
            body.announce()
        if len(body.pending) > len(again):
            for head in again:
                arm = Code()
                arm.items.append(self._mark("CONTINUE"))
                self._if(body, "eq", self.next, head.number, [arm])
            body.items.append(self._mark("BREAK"))
        carried = dict.fromkeys(
            [reg for head in region.heads for reg in self.live[head]] + [self.next] * (len(region.heads) > 1)
        )
        code.items = [self._mark("LOOP", list(carried)), *body.items, self._mark("ENDLOOP", list(carried))]
        code.send(region.leaving.pending)
        code.send({target: gotos for target, gotos in body.pending.items() if target not in again})
        return code


def opposite(predicate: str) -> str:
    return predicates.INVERSE.get(predicate) or predicates.FLOAT_INVERSE[predicate]


def _breaks(code: Code) -> bool:
    last = code.items[-1]
    return isinstance(last, Instr) and last.op.name == "BREAK"


def _adopt(node: Node, root: Node) -> None:
    """Hangs a node under its dominator."""
    parent = node.preds[0]
    for pred in node.preds[1:]:
        while pred is not parent:
            if pred.height < parent.height:
                pred, parent = parent, pred
            pred = pred.parent or root
    lone = len(node.preds) == 1 and len(parent.blocks) == 1
    node.in_arm = lone and parent.blocks[0] not in parent.blocks[0].succs
    nests = not (node.in_arm and len(parent.blocks[0].succs) == 1)
    if parent.depth + nests > DEEPEST_IF:
        parent, node.in_arm = root, False
    node.parent, node.height, node.depth = parent, parent.height + 1, parent.depth + nests
    if not node.in_arm:
        parent.followers.append(node)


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
