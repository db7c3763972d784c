"""What a compilation is asked to do."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any


class Options:
    """The attributes are named after llc's flags, and any may be given as a keyword. Lists are between commas."""

    def __init__(self, **given: Any) -> None:
        self.march = ""
        self.mtriple = ""
        self.mcpu = ""
        self.mattr = ""
        self.level = 2
        self.relocation_model = ""
        self.code_model = ""  # By default, the module's.
        self.frame_pointer = ""
        self.fp_contract = ""
        self.own_flags: dict[str, str] = {}  # The values of the flags that only one target has, by name.
        self.steering: Sequence[str] = ()  # The flags of `support.steering`, each as `name=value`.
        self.function_sections = False
        self.data_sections = False
        self.stack_size_section = False
        self.use_ctors = False
        self.dwarf_version = 0  # 0 is the module's.
        self.split_dwarf_file = ""
        self.generate_type_units = False
        self.filetype = "asm"
        self.assembler = ""
        self.no_integrated_as = False
        self.show_mc_encoding = False
        self.asm_verbose = True
        self.explain = False
        self.language = ""  # `ir` or `mir`; by default, the input shows which.
        self.start_before = ""
        self.start_after = ""
        self.stop_before = ""
        self.stop_after = ""
        self.run_pass = ""
        self.only_function = ""
        self.verify_machineinstrs = False
        self.validate = False
        self.rules: Sequence[str] = ()  # The names of files, which may have commas.
        self.disable_pass = ""
        self.opt_bisect_limit: int | None = None
        self.print_changed = False
        self.print_before = ""
        self.print_after = ""
        self.print_before_all = False
        self.print_after_all = False
        self.time_passes = False
        self.stats = False
        self.html = ""
        self.report = ""  # `table` or `json`.
        self.report_file = ""
        self.jobs = 0  # 0 is the number of usable cores.
        for name, value in given.items():
            if name not in vars(self):
                raise TypeError(f"unknown option '{name}'")
            setattr(self, name, value)

    @property
    def pic(self) -> bool:
        return self.relocation_model == "pic"

    @property
    def stops_early(self) -> bool:
        """Whether the output is machine IR."""
        return bool(self.stop_before or self.stop_after or self.run_pass)
