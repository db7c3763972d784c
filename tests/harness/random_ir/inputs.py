"""The memory that each function is given: integers and floats to read, scratch to change, and room for results."""

import struct
from random import Random

from harness.random_ir.values import FLOATS, edge_number

ROUNDS = 32  # How many times each function runs, with other inputs each time.
SLOTS, SLOT_SIZE = 5, 32  # A slot holds one integer, which is read at any width.
FLOATS_AT, DOUBLES_AT, SCRATCH_AT, RESULTS_AT, MEMORY_SIZE = 160, 176, 192, 256, 512
SCRATCH_SIZE = RESULTS_AT - SCRATCH_AT


def slot(random: Random) -> bytes:
    if random.random() < 0.15:
        return random.randbytes(SLOT_SIZE)
    if random.random() < 0.15:
        return bytes(random.choices([0, 0, 0, 1, 3, 0x7F, 0x80, 0xFF, 0xFF], k=SLOT_SIZE))
    number = edge_number(random, random.choice([4, 8, 8, 16, 32, 32, 64, 129]))
    return number.to_bytes(SLOT_SIZE, "little", signed=True)


def memories(seed: int) -> list[bytes]:
    """What the memory holds at the start of each round."""
    random, rounds = Random(seed), []
    for _ in range(ROUNDS):
        integers = b"".join(slot(random) for _ in range(SLOTS))
        floats = [random.choice([random.choice(FLOATS), random.uniform(-300, 300)]) for _ in range(6)]
        start = integers + struct.pack("<4f2d", *floats) + random.randbytes(SCRATCH_SIZE)
        rounds.append(start.ljust(MEMORY_SIZE, b"\0"))
    return rounds
