"""The structurizer's view of a function or of a loop's body: a tree of nodes, among which there is no cycle."""

from __future__ import annotations

from typing import Final

from pyllc.mir.code import Block
from pyllc.targets.r600.codegen.cycles import components
from pyllc.targets.r600.codegen.structured import Code

# Within one loop. Each open `if` takes room on the control-flow stack, so what would nest deeper starts at the top.
DEEPEST_IF: Final = 48


class Node:
    """A block, or all the blocks of an inner loop."""

    def __init__(self, blocks: list[Block]) -> None:
        self.blocks = blocks
        self.preds: list[Node] = []  # One for each edge into it.
        self.entries: list[Block] = []  # The blocks that those edges reach.
        self.parent: Node | None = None  # Its dominator, unless that lies too deep.
        self.tree_depth = 0
        self.if_depth = 0  # The most ifs that may be open around it.
        self.in_arm = False  # Whether its code takes the place of the one edge to it.
        self.followers: list[Node] = []  # Its other children, whose code comes after its own.
        self.code = Code()


class Region:
    """The function, or the body of a loop. It is entered at its `heads`; an edge back to one is a `continue`."""

    def __init__(self, blocks: list[Block], heads: list[Block], loop_depth: int) -> None:
        self.heads = heads
        self.loop_depth = loop_depth
        self.root = Node([])  # It stands for the region's entry.
        self.nodes = [Node(component) for component in components(blocks, set(heads))]  # In topological order.
        self.node_of = {block: node for node in self.nodes for block in node.blocks}
        self.breaks = Code()  # Its pending edges are those that leave the loop.
        for node in self.nodes:
            self._find_entries(node)
            self._attach(node)

    def is_loop(self, node: Node) -> bool:
        block = node.blocks[0]
        return len(node.blocks) > 1 or (block in block.succs and block not in self.heads)

    def _find_entries(self, node: Node) -> None:
        for block in node.blocks:
            if block in self.heads:
                preds = [self.root]
            else:
                inside = [self.node_of[pred] for pred in block.preds if pred in self.node_of]
                preds = [pred for pred in inside if pred is not node]
            if preds:
                node.preds += preds
                node.entries.append(block)

    def _dominator(self, node: Node) -> Node:
        """The nearest common ancestor of a node's predecessors, which are in the tree already."""
        ancestor = node.preds[0]
        for pred in node.preds[1:]:
            other = pred
            while other is not ancestor:
                if other.tree_depth < ancestor.tree_depth:
                    other, ancestor = ancestor, other
                other = other.parent or self.root
        return ancestor

    def _attach(self, node: Node) -> None:
        """Hangs a node under its dominator, in an arm or as a follower."""
        parent = self._dominator(node)
        parent_is_block = len(parent.blocks) == 1 and parent.blocks[0] not in parent.blocks[0].succs
        node.in_arm = parent_is_block and len(node.preds) == 1
        unconditional = node.in_arm and len(parent.blocks[0].succs) == 1
        new_ifs = 0 if unconditional else 1
        if parent.if_depth + new_ifs > DEEPEST_IF:
            parent = self.root
            node.in_arm = False
        node.parent = parent
        node.tree_depth = parent.tree_depth + 1
        node.if_depth = parent.if_depth + new_ifs
        if not node.in_arm:
            parent.followers.append(node)
