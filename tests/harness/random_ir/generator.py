"""Makes a function from a seed and its number. Its text is portable: `dialects` spells it for a platform."""

from collections.abc import Collection
from random import Random

from harness.random_ir import arithmetic, assembly, calls, control, loops, memory, poison
from harness.random_ir.builder import Builder

LINES = 24  # A function takes steps until it has this many lines. The last step and the results add some more.
# Each kind of step, and its weight.
STEPS = {
    "integers": (arithmetic.integers, 12),
    "division": (arithmetic.division, 1),
    "overflow": (arithmetic.overflow, 1),
    "lanes": (arithmetic.lanes, 1),
    "floats": (arithmetic.floats, 2),
    "poison": (poison.poison, 12),
    "logical": (poison.logical, 2),
    "memory": (memory.memory, 2),
    "round-trip": (memory.round_trip, 1),
    "pressure": (memory.pressure, 0.5),
    "branch": (control.branch, 2),
    "switch": (control.switch, 1),
    "guarded": (control.guarded, 1),
    "loop": (loops.loop, 3),
    "asm": (assembly.assembly, 2),
    "call": (calls.call, 1),
    "half": (calls.call_with_halves, 1),
}


def function(seed: int, number: int, kinds: Collection[str] = STEPS, lines: int = LINES) -> str:
    """The text of `void @f<number>(ptr %m)` and of its callees, made of these kinds of step."""
    random = Random(f"{seed} {number}")
    steps, weights = zip(*(entry for kind, entry in STEPS.items() if kind in kinds), strict=True)
    # Each function draws a few kinds and keeps to them, so that a rare kind also meets itself ("swarm testing").
    b = Builder(f"f{number}", random, random.choices(steps, weights, k=5))
    with b.scope():
        while len(b.lines) < lines:
            b.step()
    b.emit("ret void")
    attributes = b.one_of("", "", "", "", " optsize", " minsize optsize", ' "frame-pointer"="all"')
    return b.text(f"define void @{b.name}(ptr %m) nounwind{attributes}")
