"""The two kinds of core that code is scheduled for. The figures are those of llvm-mca's Cortex-A55 and Neoverse N1."""

from __future__ import annotations

from typing import Final

from pyllc.codegen.timing import Core, Timing
from pyllc.mir.opcodes import Opcode
from pyllc.targets.aarch64.registers import FPR, Q

# The pipes of which a core has only one. A vector of 128 bits takes both halves of the in-order core's VECTOR.
LOAD: Final = 1
STORE: Final = 2
MULTIPLY: Final = 3
DIVIDE: Final = 4
VECTOR: Final = 5
FLOAT_DIVIDE: Final = 6


class AArch64Core(Core):
    """A class that starts with `whole_` is for an instruction with a register of 128 bits."""

    def class_of(self, op: Opcode) -> str:
        name = op.tags.get("timing") or _usual_class(op)
        is_whole = any([role.cls is not None and role.cls.size >= Q.size for role in op.defs + op.uses])
        return f"whole_{name}" if is_whole and f"whole_{name}" in self.classes else name


def _usual_class(op: Opcode) -> str:
    if op.stores:
        return "stepping_store" if op.defs else "store"
    if op.loads:
        return "load_pair" if len(op.defs) > 1 else "load"
    if any([role.cls is not None and role.cls.bank is FPR for role in op.defs + op.uses]):
        return "float"
    return "two_integers" if op.size > 4 else "integer"


IN_ORDER: Final = AArch64Core(
    width=2,
    in_order=True,
    classes={
        "integer": Timing(3, late=(2,), forwarded=True),
        "two_integers": Timing(3, slots=2, forwarded=True),
        "shifted": Timing(3, late=(2, 1), forwarded=True),
        "rotate": Timing(3),
        "multiply": Timing(4, MULTIPLY, late=(1, 1, 2), forwarded=True),
        "divide": Timing(8, DIVIDE, busy=8, late=(1,), forwarded=True),
        "load": Timing(3, LOAD),
        "indexed_load": Timing(4, LOAD, late=(1, 0)),
        "stepping_load": Timing(3, LOAD, slots=2, leads=True),
        "load_pair": Timing(4, LOAD, busy=2, slots=2, leads=True),
        "whole_load_pair": Timing(6, LOAD, busy=6, slots=2, leads=True),
        "store": Timing(1, STORE, unordered=True),
        "stepping_store": Timing(1, STORE, slots=2, leads=True, unordered=True),
        "transfer": Timing(3),
        "float": Timing(4),
        "whole_float": Timing(4, VECTOR, leads=True),
        "simple": Timing(2),
        "whole_simple": Timing(2, VECTOR, leads=True),
        "logic": Timing(1),
        "whole_logic": Timing(1, VECTOR, leads=True),
        "lengthening": Timing(3, VECTOR, leads=True),
        "fused": Timing(4),
        "float_divide": Timing(16, FLOAT_DIVIDE, busy=13, unordered=True),
    },
)
OUT_OF_ORDER: Final = AArch64Core(
    width=4,
    in_order=False,
    classes={
        "integer": Timing(1),
        "two_integers": Timing(2, slots=2),
        "shifted": Timing(1),
        "rotate": Timing(1),
        "multiply": Timing(3, MULTIPLY),
        "divide": Timing(14, DIVIDE, busy=5),
        "load": Timing(4),
        "indexed_load": Timing(4),
        "stepping_load": Timing(4, slots=2),
        "load_pair": Timing(5, LOAD, slots=2),
        "store": Timing(1),
        "stepping_store": Timing(1, slots=2),
        "transfer": Timing(3),
        "float": Timing(3),
        "simple": Timing(2),
        "logic": Timing(2),
        "lengthening": Timing(2),
        "fused": Timing(4),
        "float_divide": Timing(12, FLOAT_DIVIDE, busy=7),
    },
)
