"""From the flags of `clang -cc1` to pyllc's. Only what the IR does not say itself is here."""

from __future__ import annotations

from typing import Final

from pyllc.driver.cc.plan import Job
from pyllc.support.errors import unsupported

SWITCHES: Final = {
    "-ffunction-sections": "-function-sections",
    "-fdata-sections": "-data-sections",
    "-fstack-size-section": "-stack-size-section",
    "-fno-use-init-array": "-use-ctors",
    "-fno-verbose-asm": "-asm-verbose=false",
    "-emit-obj": "-filetype=obj",
}
VALUED: Final = {
    "-triple": "-mtriple",
    "-target-cpu": "-mcpu",
    "-mrelocation-model": "-relocation-model",
    "-split-dwarf-file": "-split-dwarf-file",
}
LEVELS: Final = {"-O0": 0, "-O1": 1, "-Og": 1, "-O": 1, "-O2": 2, "-Os": 2, "-Oz": 2, "-O3": 3, "-Ofast": 3}
# These would change the code or the data, in a way that only LLVM's code generator gets to hear of.
REFUSED: Final = (
    "-fno-zero-initialized-in-bss", "-fbasic-block-sections=", "-fbasic-block-address-map", "-fsplit-machine-functions",
    "-fseparate-named-sections", "-mtls-size=", "-exception-model=sjlj",
)  # fmt: skip


def pyllc_flags(job: Job) -> list[str]:
    level = 2 if job.value("-x") in ("cl", "clcpp") else 0  # OpenCL is optimised unless the user says otherwise.
    flags = []
    for word in job.command:
        if word.startswith(REFUSED):
            raise unsupported(f"the flag {word}")
        if word in SWITCHES:
            flags.append(SWITCHES[word])
        level = LEVELS.get(word, level)
    flags += [f"{ours}={job.value(theirs)}" for theirs, ours in VALUED.items() if job.value(theirs)]
    return [f"-O{level}", *flags]


def front_end(job: Job, more: list[str], bitcode: str) -> list[str]:
    """The job's command, changed to stop at the IR. The last action and the last `-o` count."""
    return [*job.command, *more, "-emit-llvm-bc", "-o", bitcode]
