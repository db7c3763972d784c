"""What the passes find out about a kernel, for the emitter to declare in `.AMDGPU.config`."""

from __future__ import annotations

from pyllc.mir.function import Function
from pyllc.mir.machine import TargetInfo


class KernelInfo(TargetInfo):
    def __init__(self) -> None:
        self.lds_bytes = 0
        self.gprs = 0
        self.stack_entries = 0  # Of the control-flow stack.
        self.saved_as_virtual = False  # Whether a version 1 file said `fact variables`; only `upgrade` reads it.

    def facts(self) -> dict[str, int]:
        return {"lds": self.lds_bytes, "gprs": self.gprs, "stack": self.stack_entries}

    def restore(self, name: str, value: int) -> bool:
        if name == "lds":
            self.lds_bytes = value
        elif name == "gprs":
            self.gprs = value
        elif name == "stack":
            self.stack_entries = value
        elif name == "variables":
            self.saved_as_virtual = bool(value)
        else:
            return False
        return True


def kernel_info(fn: Function) -> KernelInfo:
    info = fn.target_info
    assert isinstance(info, KernelInfo)
    return info
