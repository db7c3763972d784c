"""What differs between the GPUs."""

from typing import Final


class Gpu:
    """Cayman has four slots in a group, and no trans slot. `machine` is the GPU's number in an ELF header."""

    def __init__(self, name: str, features: str, lanes: int, machine: int) -> None:
        self.name = name
        self.features = features
        self.cayman = name == "cayman"
        self.lanes = lanes
        self.machine = machine


GPUS: Final = {
    gpu.name: gpu
    for gpu in (
        Gpu("redwood", "push-fault-4", 64, 11),
        Gpu("cedar", "push-fault-8", 32, 8),
        Gpu("cypress", "fma", 64, 9),
        Gpu("cayman", "fma cayman", 64, 15),
    )
}
# With more sub-entries on the stack, an ALU clause that itself pushes is faulty.
SAFE_SUB_ENTRIES: Final = {"push-fault-4": 3, "push-fault-8": 7}
