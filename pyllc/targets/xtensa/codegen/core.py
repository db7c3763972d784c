"""The pipeline that code is scheduled for: five stages, one instruction in a cycle.

An instruction waits a cycle for a load or a multiply just ahead of it, and three for the FPU's arithmetic.
"""

from typing import Final

from pyllc.codegen.timing import Core, Timing

CORE: Final = Core(
    width=1,
    in_order=True,
    classes={
        "integer": Timing(1, unordered=True),
        "load": Timing(2, unordered=True),
        "store": Timing(1, unordered=True),
        "multiply": Timing(2, unordered=True),
        "transfer": Timing(1, unordered=True),
        "float": Timing(4, unordered=True),
    },
)
