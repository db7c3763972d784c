"""Steps that branch or switch, and join again with phis."""

from harness.random_ir.builder import Builder
from harness.random_ir.values import I1, I32, edge_number, signed


def join(b: Builder, arms: list[str], after: str, direct_edges: int, falls_through: bool = False) -> None:
    """Fills the arms of the terminator just written, which also has `direct_edges` edges to the block `after`."""
    types = [b.integer_type() if b.chance(0.9) else b.float_type() for _ in range(b.random.randint(1, 2))]
    old = [b.one_of(b.constant(ty), *(value for value in b.pool if value.type == ty)) for ty in types]
    edges = [(old, b.block)] * direct_edges
    for arm, following in zip(arms, [*arms[1:], after], strict=True):
        b.start(arm)
        with b.scope():
            b.maybe_step(1.2 / (len(arms) + 1))
            values = [b.constant(ty) if b.chance(0.4) else b.variable(ty) for ty in types]
        target = following if falls_through and b.chance(0.3) else after
        if target == after:
            edges.append((values, b.block))
        b.emit(f"br label %{target}")
    b.start(after)
    for index in range(len(types)):
        b.keep(b.phi([(values[index], block) for values, block in edges]))


def branch(b: Builder) -> None:
    condition = b.condition()
    if b.chance(0.2):
        condition = b.binary(b.one_of("and", "or", "xor"), condition, b.condition())
    elif b.chance(0.2):
        condition = b.select(condition, *b.random.sample([b.condition(), b.constant(I1)], 2))
    arms, after = [b.fresh("arm") for _ in range(b.random.randint(1, 2))], b.fresh("join")
    first, second = b.random.sample([*arms, after][:2], 2)
    b.emit(f"br {condition}, label %{first}, label %{second}")
    join(b, arms, after, direct_edges=2 - len(arms))


def switch(b: Builder) -> None:
    """Dense cases make tables and bit tests, sparse ones make trees, and a run may cross the sign's edge."""
    ty = b.scalar_type(at_least=2)
    value = b.variable(ty)
    first = b.one_of(0, 0, 1, -3, (1 << ty.bits - 1) - 3)
    numbers = [first + n for n in b.random.sample(range(12), b.one_of(0, 3, 6, 10))]
    numbers += [edge_number(b.random, ty.bits) for _ in range(b.one_of(0, 1, 4))]
    cases = sorted({signed(number, ty.bits) for number in numbers})
    arms, after = [b.fresh("case") for _ in range(b.random.randint(1, 4))], b.fresh("join")
    default, *targets = b.random.choices([*arms, after], k=len(cases) + 1)
    table = " ".join(f"{ty} {case}, label %{target}" for case, target in zip(cases, targets, strict=True))
    b.emit(f"switch {value}, label %{default} [{table}]")
    join(b, arms, after, direct_edges=[default, *targets].count(after), falls_through=True)


def guarded(b: Builder) -> None:
    """A division or a load that would trap if it were moved above its branch."""
    ty = b.one_of(I32, b.scalar_type(at_least=2, at_most=64))
    x, y, other = b.variable(ty), b.variable(ty), b.operand(ty)
    safe = b.compare("sgt", y, 0)
    pointer = b.define(f"select {safe}, ptr %m, ptr null") if b.chance(0.4) else ""
    before, taken, after = b.block, b.fresh("safe"), b.fresh("join")
    b.emit(f"br {safe}, label %{taken}, label %{after}")
    b.start(taken)
    if pointer:
        value = b.resize(b.load(I32, pointer, 4), ty.bits)
    else:
        value = b.binary(b.one_of("udiv", "sdiv", "urem", "srem"), x, y)
    b.emit(f"br label %{after}")
    b.start(after)
    b.keep(b.phi([(value, taken), (other, before)]))
