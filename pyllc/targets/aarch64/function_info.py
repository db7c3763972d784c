"""What the passes of AArch64 leave for one another about one function."""

from __future__ import annotations

from typing import Final

from pyllc.mir.function import Function
from pyllc.mir.machine import TargetInfo

TABLE_FACT: Final = "table"  # Followed by the number of a jump table.


class AArch64FunctionInfo(TargetInfo):
    def __init__(self) -> None:
        self.needs_frame_pointer = False  # Whether the code itself relies on x29, as `llvm.frameaddress` does.
        self.table_entry_sizes: dict[int, int] = {}  # In bytes, by the number of each compressed jump table.

    def facts(self) -> dict[str, int]:
        facts = {"frame_pointer": int(self.needs_frame_pointer)}
        for number, size in self.table_entry_sizes.items():
            facts[f"{TABLE_FACT}{number}"] = size
        return facts

    def restore(self, name: str, value: int) -> bool:
        if name == "frame_pointer":
            self.needs_frame_pointer = bool(value)
            return True
        number = name.removeprefix(TABLE_FACT)
        if name.startswith(TABLE_FACT) and number.isdecimal():
            self.table_entry_sizes[int(number)] = value
            return True
        return False


def function_info(fn: Function) -> AArch64FunctionInfo:
    info = fn.target_info
    assert isinstance(info, AArch64FunctionInfo)
    return info
