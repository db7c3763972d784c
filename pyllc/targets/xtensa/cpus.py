"""The CPUs and their features, as front ends and assemblers name them."""

from __future__ import annotations

from typing import Final

from pyllc.support.errors import CompileError
from pyllc.support.triple import Triple

# Each has the options that the compiler uses, and then those that only inline assembly does.
ESP8266: Final = (
    "density nsa mul16 mul32 "
    "extendedl32r debug exception interrupt highpriinterrupts highpriinterrupts-level3 prid regprotect rvector timers1"
)
ESP32_FAMILY: Final = (
    "density windowed sext nsa mul16 mul32 mul32high div32 minmax clamps threadptr "
    "coprocessor dcache debug exception interrupt highpriinterrupts highpriinterrupts-level7 miscsr prid regprotect "
    "rvector timers3"
)
CORES: Final = {
    "generic": "",
    "esp8266": ESP8266,
    "esp32": f"{ESP32_FAMILY} fp bool loop s32c1i mac16 dfpaccel expstate",
    "esp32s2": f"{ESP32_FAMILY} esp32s2ops",
    "esp32s3": f"{ESP32_FAMILY} fp bool loop s32c1i mac16 esp32s3ops",
    "cnl": (
        "density windowed sext nsa mul32 mul32high div32 threadptr fp bool loop s32c1i "
        "coprocessor dcache debug exception interrupt highpriinterrupts miscsr prid regprotect rvector timers1 hifi3"
    ),
}
OTHER_SPELLINGS: Final = {"esp32-s2": "esp32s2", "esp32-s3": "esp32s3", "lx106": "esp8266"}
CPUS: Final = CORES | {spelling: CORES[core] for spelling, core in OTHER_SPELLINGS.items()}

# Older releases of Espressif's LLVM have these names, and Rust and TinyGo with them. Each has the nearest of LLVM 22's.
OLDER_FEATURES: Final = {
    "atomctl": "", "memctl": "dcache", "timerint": "timers3", "esp32s2": "esp32s2ops", "esp32s3": "esp32s3ops",
}  # fmt: skip
COMPILER_FEATURES: Final = frozenset(("forced-atomics", "qr-lowering"))  # They are no part of a core.
UNKNOWN_TO_LLVM_MC: Final = frozenset(("expstate", "esp32s2ops", "esp32s3ops", "hifi3"))
LEVELS: Final = [f"highpriinterrupts-level{level}" for level in range(3, 8)]
TIMERS: Final = ["timers1", "timers2", "timers3"]
FEATURES: Final = frozenset([*" ".join(CORES.values()).split(), *OLDER_FEATURES, *COMPILER_FEATURES, *LEVELS, *TIMERS])

# What may stand after `xtensa-` in a triple that says nothing of the core.
NEUTRAL_VENDORS: Final = ("", "unknown", "none", "elf", "pc", "linux", "buildroot", "esp", "espidf", "nuttx", "zephyr")
GNU_ASSEMBLERS: Final = {
    "esp8266": "xtensa-lx106-elf-as",
    "esp32": "xtensa-esp32-elf-as",
    "esp32s2": "xtensa-esp32s2-elf-as",
    "esp32s3": "xtensa-esp32s3-elf-as",
}


def core_in(triple: Triple) -> str:
    """The CPU that a triple names, as `xtensa-esp32-s3-elf` and `xtensa-espressif_esp32_zephyr-elf` do; or ""."""
    words = triple.text.replace("_", "-").replace("-s2", "s2").replace("-s3", "s3").split("-")
    for word in words:
        if word in CPUS:
            return OTHER_SPELLINGS.get(word, word)
    return ""


def check_triple(triple: Triple) -> None:
    """Refuses a triple that names an unknown core, whose ABI would be a guess."""
    vendor = triple.parts[1] if len(triple.parts) > 1 else ""
    if triple.architecture == "xtensa" and vendor not in NEUTRAL_VENDORS and not core_in(triple):
        choices = "|".join(CORES)
        raise CompileError(f"the triple '{triple.text}' names the unknown core '{vendor}': give -mcpu={choices}")


def _options(features: frozenset[str]) -> set[str]:
    """The options of the core among the features, by their newest names."""
    renamed = {OLDER_FEATURES.get(name, name) for name in features & FEATURES}
    if "highpriinterrupts" in renamed and renamed.isdisjoint(LEVELS):  # Older lists do not say how many levels.
        renamed.add(LEVELS[-1])
    return renamed - COMPILER_FEATURES - {""}


def gnu_assemblers(cpu: str, features: frozenset[str]) -> list[str]:
    """Each GNU as is built for one core. Gives the CPU's own if that has all the features, or else any that has."""
    own = OTHER_SPELLINGS.get(cpu, cpu)
    wanted = _options(features) - {*LEVELS, *TIMERS}
    fitting = [core for core in GNU_ASSEMBLERS if wanted <= set(CORES[core].split())]
    if own in fitting:
        return [GNU_ASSEMBLERS[own]]
    return [GNU_ASSEMBLERS[core] for core in fitting]


def llvm_mc_flags(features: frozenset[str]) -> list[str]:
    """`debug` is always among them, for the `break` that llvm.debugtrap asks for."""
    names = sorted((_options(features) | {"debug"}) - UNKNOWN_TO_LLVM_MC)
    return ["-triple=xtensa", "-mattr=" + ",".join([f"+{name}" for name in names])]
