"""Shuffle masks: those of one permute, their near misses, all of four lanes, and random ones."""

import random
from collections.abc import Iterator
from itertools import product

from harness.cases import Case
from harness.operations import Type, case

TYPES = [Type("i", bits, width // bits) for bits in (8, 16, 32, 64) for width in (64, 128) if width > bits]
TYPES += [Type("f", 32, 2), Type("f", 32, 4), Type("f", 64, 2)]
UNDEFINED = -1


def named_masks(t: Type) -> Iterator[tuple[str, list[int]]]:
    """The masks that one permute instruction performs."""
    n, lanes = t.lanes, range(t.lanes)
    for block in 16, 32, 64:
        if block > t.bits:
            yield f"rev{block}", [i ^ (block // t.bits - 1) for i in lanes]
    for half in 0, 1:
        yield f"zip{half + 1}", [half * n // 2 + i // 2 + i % 2 * n for i in lanes]
        yield f"uzp{half + 1}", [2 * i + half for i in lanes]
        yield f"trn{half + 1}", [i - i % 2 + half + i % 2 * n for i in lanes]
    for k in range(1, n):
        yield f"ext{k}", [i + k for i in lanes]
    for k in lanes:
        yield f"dup{k}", [k] * n
        yield f"ins{k}", [n + (k * 3 + 1) % n if i == k else i for i in lanes]


def masks(t: Type, rng: random.Random) -> Iterator[tuple[str, list[int]]]:
    n = t.lanes
    for name, mask in named_masks(t):
        yield f"named_{name}", mask
        yield f"named_{name}_swapped", [(i + n) % (2 * n) for i in mask]
        yield f"named_{name}_onesource", [i % n for i in mask]
        yield f"named_{name}_firstundefined", [UNDEFINED, *mask[1:]]
        yield f"named_{name}_holes", [UNDEFINED if rng.random() < 0.35 else i for i in mask]
        at = rng.randrange(n)
        yield f"near_{name}", [rng.randrange(2 * n) if i == at else lane for i, lane in enumerate(mask)]
    if (t.kind, t.bits, n) == ("i", 32, 4):
        yield from ((f"all4_{''.join(map(str, mask))}", list(mask)) for mask in product(range(8), repeat=4))
    for k in range(20):
        yield f"random{k}", [rng.randrange(-1, 2 * n) for _ in range(n)]
    for length in {max(1, n // 2), 3, 2 * n}:
        yield f"resize{length}_inorder", [i % (2 * n) for i in range(length)]
        yield f"resize{length}_random", [rng.randrange(2 * n) for _ in range(length)]


def shuffle(name: str, t: Type, mask: list[int]) -> Case:
    """The shuffle stands alone in a function, called by a case that clears its undefined lanes."""
    r, callee = Type(t.kind, t.bits, len(mask)), f"shuffle_{name}_{t.tag}"
    lanes = ", ".join("i32 poison" if i == UNDEFINED else f"i32 {i}" for i in mask)
    defined = ", ".join(f"i1 {int(i != UNDEFINED)}" for i in mask)
    body = f"%s = call {r} @{callee}({t} %a, {t} %b); %r = select {r.flag} <{defined}>, {r} %s, {r} zeroinitializer"
    caller = case(name, t, body, r)
    ir = (
        f"define {r} @{callee}({t} %a, {t} %b) nounwind noinline {{\n"
        f"  %r = shufflevector {t} %a, {t} %b, <{len(mask)} x i32> <{lanes}>\n  ret {r} %r\n}}\n"
    )
    return Case(caller.name, ir + caller.text, caller.reads, caller.writes)


def all_cases(rng: random.Random) -> list[Case]:
    return [shuffle(name, t, mask) for t in TYPES for name, mask in masks(t, rng)]
