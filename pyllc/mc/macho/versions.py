"""Which of Apple's systems a triple names, and from which version on."""

from __future__ import annotations

import re
from typing import Final

from pyllc.mc.macho.fragments import BuildVersion
from pyllc.support.errors import CompileError
from pyllc.support.triple import Triple

PLATFORMS: Final = {
    "macos": 1, "ios": 2, "tvos": 3, "watchos": 4, "bridgeos": 5, "macCatalyst": 6, "iossimulator": 7,
    "tvossimulator": 8, "watchossimulator": 9, "driverkit": 10, "xros": 11, "xrsimulator": 12,
}  # fmt: skip
OTHER_NAMES: Final = {"darwin": "macos", "macosx": "macos", "visionos": "xros", "xrossimulator": "xrsimulator"}
# The first version of each that ran on a processor of Apple's own, where an earlier one can be asked for.
FIRST_VERSIONS: Final = {
    "macos": 11, "macCatalyst": 14, "iossimulator": 14, "tvossimulator": 14, "watchossimulator": 7, "driverkit": 20,
}  # fmt: skip
SYSTEM: Final = re.compile(r"-([a-z]+)(\d+(?:\.\d+){0,2})\b", re.ASCII)
LIMITS: Final = (1 << 16, 1 << 8, 1 << 8)  # Of the numbers of a version.


def _macos_of(darwin: int) -> int:
    """Darwin 20 is macOS 11, and the count skipped from 15 to 26."""
    return darwin - 9 if darwin < 25 else darwin + 1


def build_version(triple: Triple, sdk: list[int]) -> BuildVersion | None:
    """None for a triple without a version, which leaves that to the linker."""
    system = SYSTEM.search(triple.text)
    if system is None:
        return None
    name, version = system[1], [int(number) for number in system[2].split(".")]
    if name == "darwin":
        version = [_macos_of(version[0])]
    name = OTHER_NAMES.get(name, name)
    if triple.has("macabi"):
        name = "macCatalyst"
    elif triple.has("simulator"):
        name = OTHER_NAMES.get(f"{name}simulator", f"{name}simulator")
    if name not in PLATFORMS or not version[0]:
        return None
    if any([number >= limit for each in (version, sdk) for number, limit in zip(each, LIMITS, strict=False)]):
        raise CompileError(f"the version of the system or of its SDK is out of range (the triple {triple.text})")
    return BuildVersion(name, max(version, [FIRST_VERSIONS.get(name, 0)]), sdk)


def packed(version: list[int]) -> int:
    major, minor, patch = [*version, 0, 0, 0][:3]
    return major << 16 | minor << 8 | patch
