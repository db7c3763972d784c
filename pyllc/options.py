"""What a compilation is asked to do. The fields are named after llc's flags."""

from dataclasses import dataclass


@dataclass
class Options:
    march: str = ""
    mtriple: str = ""
    mcpu: str = ""
    mattr: str = ""
    level: int = 2
    relocation_model: str = "static"
    function_sections: bool = False
    data_sections: bool = False
    verify_machineinstrs: bool = False
    stop_before: str = ""
    stop_after: str = ""
    print_after_all: bool = False
    explain: bool = False
    jobs: int = 0  # 0 is the number of usable cores.

    @property
    def pic(self) -> bool:
        return self.relocation_model == "pic"
