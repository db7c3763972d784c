"""Random control flow with diverging lanes, as an R600 kernel. Python walks the same graph for the answer."""

import operator
import random
from dataclasses import dataclass, field

GROUP, ITEMS, SLOTS, TABLE = 72, 144, 16, 64  # Each work-item stores to its own slots, and all read one table.
DATA = ["a", "b", "c", "d"]
VARIABLES = [*DATA, "fuel"]
SHAPES = ["ifs", "deep", "loops", "gotos", "graph"]
ARITHMETIC = {name: getattr(operator, name) for name in ["add", "sub", "mul", "xor"]}
ARITHMETIC |= {"and": operator.and_, "lshr": operator.rshift}
COMPARISONS = {"eq": operator.eq, "ne": operator.ne, "ult": operator.lt, "ugt": operator.gt}
COMPARISONS |= {"sgt": lambda a, b: a ^ 2**31 > b ^ 2**31, "sle": lambda a, b: a ^ 2**31 <= b ^ 2**31}
Term = str | int  # A variable or a constant.


@dataclass(eq=False)
class Block:
    """No target returns. Two branch, to the first if all the tests hold. More switch on `t`, by default to the last."""

    targets: list["Block"] = field(default_factory=list)
    steps: list[tuple[str, str, Term, Term]] = field(default_factory=list)  # Operation, variable and two operands.
    tests: list[tuple[str, Term, Term]] = field(default_factory=list)


class Generator:
    """Builds from the end backwards. Every cycle burns fuel, and has a way out that is taken when none is left."""

    def __init__(self, seed: int) -> None:
        self.random, self.shape = random.Random(seed), SHAPES[seed % len(SHAPES)]
        self.blocks: list[Block] = []

    def graph(self) -> Block:
        end = Block(steps=[("store", name, n, 0) for n, name in enumerate(DATA)])
        if self.shape == "graph":
            for _ in range(self.random.randint(3, 9)):
                end = self.work(end)
        else:
            end = self.region(self.random.randint(3, 12), end, [])
        plain = [block for block in self.blocks if len(block.targets) == 1]
        gotos = {"gotos": self.random.randint(1, 4), "graph": len(plain)}.get(self.shape, 0)
        for block in self.random.sample(plain, min(gotos, len(plain))):
            self.toll(self.branch(block, self.random.choice(self.blocks)))
        steps = [("mul", name, "id", self.random.getrandbits(32) | 1) for name in DATA]
        return Block([end], steps + [("and", "t", "id", 7), ("add", "fuel", "t", 16)])

    def work(self, *targets: Block) -> Block:
        block, pick = Block(list(targets)), self.random
        for _ in range(pick.choice([0, 1, 1, 2, 3])):
            name, other = pick.sample(DATA, 2)
            constant = pick.getrandbits(32) | 1
            mix = [("lshr", "t", other, 7), ("xor", name, name, "t")]
            load = [("and", "t", other, TABLE - 1), ("load", "t", "t", 0), ("add", name, name, "t")]
            swap = [("copy", "t", name, 0), ("copy", name, other, 0), ("copy", other, "t", 0)]
            simple = [(pick.choice(["add", "sub", "xor"]), name, name, pick.choice([other, constant]))]
            block.steps += pick.choice([mix, load, swap, simple, simple, [("mul", name, name, constant)]])
        if pick.random() < 0.5:
            block.steps.append(("store", pick.choice(DATA), pick.randrange(len(DATA), SLOTS), 0))
        self.blocks.append(block)
        return block

    def three_bits(self, block: Block) -> None:
        """Sets `t`, now and then to what all the lanes agree on."""
        name = self.random.choice([*DATA, *DATA, "id", "uniform"])
        block.steps += [("lshr", "t", name, self.random.randrange(5 if name == "id" else 29)), ("and", "t", "t", 7)]

    def branch(self, block: Block, target: Block, likely: bool = False) -> Block:
        """Gives a block with one target another, which comes first."""
        block.targets.insert(0, target)
        if likely or self.random.random() < 0.7:
            self.three_bits(block)
            block.tests.append(("ne" if likely else self.random.choice([*COMPARISONS]), "t", self.random.randint(1, 6)))
        else:
            block.tests.append((self.random.choice(["ult", "ugt", "sgt", "sle"]), *self.random.sample(DATA, 2)))
        return block

    def toll(self, block: Block) -> Block:
        block.steps.append(("sub", "fuel", "fuel", 1))
        block.tests.append(("sgt", "fuel", 0))
        return block

    def region(self, size: int, after: Block, exits: list[Block]) -> Block:
        """About `size` statements that lead to `after`. `exits` are where a break or a continue may go."""
        if size <= 0:
            return self.work(after)
        kinds = ["if", "else", "else", "switch", "leave"]
        if self.shape in ("loops", "gotos"):
            kinds += ["while", "do", "while", "do"] + ["leave"] * 3 * bool(exits)
        kind = "nest" if self.shape == "deep" else self.random.choice(kinds)
        inner = {"nest": size - 1, "leave": 0}.get(kind, self.random.randrange(size))
        after = self.region(size - 1 - inner, after, exits)
        if kind in ("if", "nest"):
            return self.branch(self.work(after), self.region(inner, after, exits), likely=kind == "nest")
        if kind == "else":
            return self.branch(self.work(self.region(inner // 2, after, exits)), self.region(inner // 2, after, exits))
        if kind == "leave":
            leave = self.work(self.random.choice(exits)) if exits and self.random.random() < 0.85 else self.finish()
            return self.branch(self.work(after), leave)
        if kind == "switch":
            arms = [after]
            for _ in range(3):  # An arm may fall through to the next.
                arms.append(self.region(inner // 3, self.random.choice([after, arms[-1]]), exits))
            block = self.work(*self.random.choices(arms, k=self.random.randint(3, 7)))
            self.three_bits(block)
            return block
        test = self.work(after)
        body = self.region(inner, test, [after, test] * 3 + exits[:2])  # Sometimes out of two loops at once.
        self.toll(self.branch(test, body, likely=self.random.random() < 0.6))
        return test if kind == "while" else body

    def finish(self) -> Block:
        return Block(steps=[("store", self.random.choice(DATA), 0, 0)])


def walk(block: Block, values: dict[str, int], table: list[int]) -> list[int]:
    """The slots of one work-item."""
    slots = [0] * SLOTS
    while True:
        for operation, name, a, b in block.steps:
            a, b = values.get(a, a), values.get(b, b)
            if operation == "store":
                slots[a] = values[name]
            elif operation in ARITHMETIC:
                values[name] = ARITHMETIC[operation](a, b) % 2**32
            else:
                values[name] = table[a] if operation == "load" else a
        if not block.targets:
            return slots
        if len(block.targets) > 2:
            block = block.targets[min(values["t"], len(block.targets) - 1)]
        else:
            block = block.targets[not all(COMPARISONS[test](values[a], values.get(b, b)) for test, a, b in block.tests)]


def block_ir(block: Block, labels: dict[Block, str]) -> tuple[list[str], dict[str, str]]:
    """The lines after the phis, and the value that each variable has at the end."""
    lines, label = [], labels[block]
    values = {"id": "%id", "uniform": "%uniform"} | {name: f"%{label}.{name}" for name in VARIABLES}

    def emit(instruction: str) -> str:
        lines.append(f"%{label}.{len(lines)} = {instruction}")
        return lines[-1].split()[0]

    for operation, name, a, b in block.steps:
        a, b = values.get(a, a), values.get(b, b)
        if operation == "store":
            address = emit(f"getelementptr i32, ptr addrspace(1) %slots, i32 {a}")
            lines.append(f"store volatile i32 {values[name]}, ptr addrspace(1) {address}")
        elif operation == "load":
            address = emit(f"getelementptr i32, ptr addrspace(1) %table, i32 {a}")
            values[name] = emit(f"load i32, ptr addrspace(1) {address}")
        else:
            values[name] = a if operation == "copy" else emit(f"{operation} i32 {a}, {b}")
    targets = [f"label %{labels[target]}" for target in block.targets]
    if len(targets) > 2:
        cases = " ".join(f"i32 {n}, {target}" for n, target in enumerate(targets[:-1]))
        lines.append(f"switch i32 {values['t']}, {targets[-1]} [{cases}]")
    elif len(targets) == 2:
        tests = [emit(f"icmp {test} i32 {values[a]}, {values.get(b, b)}") for test, a, b in block.tests]
        lines.append(f"br i1 {emit('and i1 ' + ', '.join(tests)) if tests[1:] else tests[0]}, {', '.join(targets)}")
    else:
        lines.append(f"br {targets[0]}" if targets else "ret void")
    return lines, values


def kernel_ir(entry: Block) -> str:
    blocks = [entry]
    for block in blocks:
        blocks += [target for target in dict.fromkeys(block.targets) if target not in blocks]
    labels = {block: f"b{n}" for n, block in enumerate(blocks)}
    bodies = {block: block_ir(block, labels) for block in blocks}
    lines = [
        'target triple = "r600--"',
        "define amdgpu_kernel void @flow(ptr addrspace(1) %out, ptr addrspace(1) %table, i32 %uniform) {",
        "  %item = call i32 @llvm.r600.read.tidig.x()",
        "  %group = call i32 @llvm.r600.read.tgid.x()",
        f"  %first = mul i32 %group, {GROUP}",
        "  %id = add i32 %first, %item",
        f"  %slots = getelementptr [{SLOTS} x i32], ptr addrspace(1) %out, i32 %id",
        "  br label %b0",
    ]
    for block in blocks:
        lines.append(f"{labels[block]}:")
        edges = [source for source in blocks for target in source.targets if target is block]
        for name in VARIABLES if edges else []:
            incoming = ", ".join(f"[{bodies[source][1][name]}, %{labels[source]}]" for source in edges)
            lines.append(f"  %{labels[block]}.{name} = phi i32 {incoming}")
        lines += [f"  {line}" for line in bodies[block][0]]
    return "\n".join([*lines, "}", "declare i32 @llvm.r600.read.tidig.x()", "declare i32 @llvm.r600.read.tgid.x()", ""])
