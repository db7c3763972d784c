"""An indirect function on Apple's systems, whose loader has none.

The symbol is a stub that jumps through a pointer. At first that leads to a helper, which calls the resolver with all
the registers of arguments saved, and puts the answer in the pointer.
"""

from __future__ import annotations

from typing import Final

from pyllc.ir import module as ir
from pyllc.mc import fragments as F
from pyllc.mc.expressions import Ref, Term
from pyllc.mc.format import ObjectFormat
from pyllc.mc.macho.section import DATA
from pyllc.targets.aarch64.registers import FP, LR, SCRATCH, SP

TARGET: Final = 16  # A `bti c` accepts a branch through x16.
# Each pair is the letter of a size, two registers and their bytes. x8 may have the address of a result.
SAVED_PAIRS: Final = [
    ("X", FP.unit, LR.unit, 16),
    *[("X", number, number + 1, 16) for number in range(0, 10, 2)],
    *[("Q", number, number + 1, 32) for number in range(0, 8, 2)],
]


def indirect_function(item: ir.Global, resolver: Term, format: ObjectFormat) -> list[F.Fragment]:
    pointer, helper = format.piece_label(f"stub{item.number}_pointer"), format.piece_label(f"stub{item.number}_helper")
    page, in_page = Ref(pointer, 0, "pg_hi21"), Ref(pointer, 0, "lo12")
    out: list[F.Fragment] = [DATA, F.Align(8), F.Label(pointer), F.Value(8, Ref(helper))]
    out += [format.default_section(), *format.binding(item), F.Align(4), *format.labels(item)]
    out += [F.Instruction("ADRP", [TARGET, page]), F.Instruction("LDRXui", [TARGET, TARGET, in_page])]
    out += [F.Instruction("BR", [TARGET]), F.Label(helper)]
    out += [
        F.Instruction(f"STP{size}pre", [first, second, SP.unit, -step]) for size, first, second, step in SAVED_PAIRS
    ]
    out += [F.Instruction("BL", [resolver]), F.Instruction("MOVXr", [TARGET, 0])]
    out += [F.Instruction("ADRP", [SCRATCH.unit, page]), F.Instruction("STRXui", [TARGET, SCRATCH.unit, in_page])]
    for size, first, second, step in reversed(SAVED_PAIRS):
        out.append(F.Instruction(f"LDP{size}post", [first, second, SP.unit, step]))
    return [*out, F.Instruction("BR", [TARGET])]
