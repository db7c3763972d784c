"""What differs between the GPUs."""

from typing import Final

ELEMENTS_IN_AN_ENTRY: Final = 4  # As a kernel declares its control-flow stack, whatever the GPU's rows hold.


class Gpu:
    """Cayman has four slots in a group, and no trans slot. `machine` is the GPU's number in an ELF header."""

    def __init__(self, name: str, features: str, lanes: int, machine: int) -> None:
        self.name = name
        self.features = features
        self.cayman = name == "cayman"
        self.lanes = lanes
        self.machine = machine
        self.stack_row = 8 if lanes == 32 else 4  # The elements in a row of the stack. A loop takes a whole one.

    def stack_entries(self, loops: int, pushes: int) -> int:
        """The stack that these open loops and ifs need, as Mesa counts it. That is never less than llc's count."""
        if not loops and not pushes:
            return 0
        reserved = 2 if self.cayman else int(pushes > 0)
        elements = loops * self.stack_row + pushes + reserved
        return (elements + ELEMENTS_IN_AN_ENTRY - 1) // ELEMENTS_IN_AN_ENTRY

    def needs_plain_push(self, loops: int, pushes: int) -> bool:
        """Whether ALU_PUSH_BEFORE may be faulty inside these loops and ifs, so that PUSH and ALU must stand for it.

        Mesa avoids the pushes that end or start a row, and llc all after the first row. This avoids both.
        """
        if self.cayman:
            return loops > 1
        elements = pushes + 2  # With the new push and the reserved element.
        return "push-fault" in self.features and elements >= self.stack_row


GPUS: Final = {
    gpu.name: gpu
    for gpu in (
        Gpu("redwood", "push-fault-4", 64, 11),
        Gpu("cedar", "push-fault-8", 32, 8),
        Gpu("cypress", "fma", 64, 9),
        Gpu("cayman", "fma cayman", 64, 15),
    )
}


def gpu_with(features: frozenset[str]) -> Gpu:
    """The GPU whose control flow these features describe."""
    for feature, name in (("cayman", "cayman"), ("push-fault-8", "cedar"), ("push-fault-4", "redwood")):
        if feature in features:
            return GPUS[name]
    return GPUS["cypress"]
