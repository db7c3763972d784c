"""What differs between the GPUs."""

from typing import Final

ELEMENTS_IN_AN_ENTRY: Final = 4  # As a kernel declares its control-flow stack, whatever the GPU's rows hold.
HALF_WAVEFRONT: Final = 32  # Lanes. A row of the stack holds twice as many masks of this width.


class Gpu:
    """One GPU. Cayman has four slots in a group. All others have five, with the trans slot."""

    def __init__(self, name: str, features: str, lanes: int, machine: int) -> None:
        self.name = name
        self.features = features.split()
        self.cayman = "cayman" in self.features
        self.lanes = lanes  # The work-items in a wavefront.
        self.machine = machine  # Its number in an ELF header.
        self.stack_row = 8 if lanes == HALF_WAVEFRONT else 4  # The elements in a row of the stack. A loop takes a row.
        self.has_push_fault = "push-fault-4" in self.features or "push-fault-8" in self.features

    def stack_entries(self, loops: int, pushes: int) -> int:
        """The stack that these open loops and ifs need, as Mesa counts it, and never less than llc does."""
        if not loops and not pushes:
            return 0
        reserved = 2 if self.cayman else int(pushes > 0)
        elements = loops * self.stack_row + pushes + reserved + self._second_reserve(loops, pushes)
        return (elements + ELEMENTS_IN_AN_ENTRY - 1) // ELEMENTS_IN_AN_ENTRY

    def _second_reserve(self, loops: int, pushes: int) -> int:
        """On Northern Islands, llc reserves another element for a second if, when that is within a loop."""
        return int("northern-islands" in self.features and loops > 0 and pushes > 1)

    def needs_plain_push(self, loops: int, pushes: int) -> bool:
        """Whether ALU_PUSH_BEFORE may be faulty inside these loops and ifs, so that PUSH and ALU must stand for it.

        Mesa avoids the pushes that end or start a row, and llc all after the first row. This avoids both.
        """
        if self.cayman:
            return loops > 1
        elements = pushes + 2  # With the new push and the reserved element.
        elements += self._second_reserve(loops, pushes + 1)
        return self.has_push_fault and elements >= self.stack_row


GPUS: Final = {
    gpu.name: gpu
    for gpu in (
        Gpu("redwood", "push-fault-4", 64, 11),
        Gpu("cedar", "push-fault-8", 32, 8),
        Gpu("cypress", "fma", 64, 9),
        Gpu("cayman", "fma cayman", 64, 15),
        Gpu("juniper", "", 64, 10),
        Gpu("sumo", "push-fault-4", 64, 12),
        Gpu("barts", "push-fault-4 northern-islands", 64, 13),
        Gpu("caicos", "push-fault-4 northern-islands", 64, 14),
        Gpu("turks", "push-fault-4 northern-islands", 64, 16),
    )
}
# clang and libclc know these chips too, each as the same as another.
SAME_CHIPS: Final = {"palm": "cedar", "hemlock": "cypress", "sumo2": "sumo", "aruba": "cayman"}
GPUS.update({chip: GPUS[other] for chip, other in SAME_CHIPS.items()})
# By the first of these features that it has: a GPU with the same control flow.
CONTROL_FLOWS: Final = {
    "cayman": "cayman", "northern-islands": "barts", "push-fault-8": "cedar", "push-fault-4": "redwood",
}  # fmt: skip


def gpu_with(features: frozenset[str]) -> Gpu:
    """The GPU whose control flow these features describe. A function may name others too, which say nothing of that."""
    for feature, name in CONTROL_FLOWS.items():
        if feature in features:
            return GPUS[name]
    return GPUS["cypress"]
