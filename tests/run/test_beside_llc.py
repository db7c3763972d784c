"""Objects beside llc's: the same sections, groups, symbols and notes. They link with GNU ld and with lld, and run."""

import re
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from harness.elf import Elf
from harness.platforms import PLATFORMS
from harness.tools import need, run

MODULES = Path(__file__).with_name("modules")
AARCH64, ESP8266, ESP32 = PLATFORMS["aarch64"], PLATFORMS["esp8266"], PLATFORMS["esp32"]
LLVM_MC = ["llvm-mc-22", "-triple=aarch64-linux-gnu", "-filetype=obj"]
LINKERS = ["aarch64-linux-gnu-ld", "ld.lld-22"]
SEPARATE = "-function-sections -data-sections"

# For each kind of image: the flags of clang, of the back ends, and of the link.
IMAGES = {
    "pic": ("-fPIC", "-relocation-model=pic", "-shared"),
    "pie": ("-fPIE", "-relocation-model=pic", "-pie"),
    "static": ("-fno-pic", "-relocation-model=static", "-static"),
}
# What each module prints. All of them exit with 0.
PRINTS = {
    "linkage.c": "2 4 6 11 3 4 5 1 1 11 3\n",
    "threads.c": "37\n",
    "placement.c": "9 22\n",
    "constructors.c": "1 2 3 4 5 6 7 8\n",
    "classes.cpp": "3 unwound once 11\n",
    "checked.c": "one 8\n",
    "constants.ll": "abc 4 5\n",
    "relative.ll": "relative\n",
}
# The accepted differences: the module, a pattern for the line that only one object has, and the reason.
ACCEPTED = [
    ("*", r"(llc|pyllc): section \.rodata\.cst\d+ ", "code loads what constants it likes; variables have own lines"),
    ("*", r"(llc|pyllc): section \S*\.literal", "likewise on Xtensa; linking shows that the literals are in reach"),
    ("*", r"llc: symbol GCC_except_table\d+ local", "a label that nothing outside the object can name"),
    ("*", r"llc: symbol <stdin> local file", "the module does not name its source"),
    ("checked.c", r"pyllc: section \.rodata\.fill ", "the constants of a function in a group are in that group"),
    ("checked.c", r"llc: section \.ARM\.attributes", "it repeats the property note, and GNU as 2.40 cannot write it"),
    ("classes.cpp", r"pyllc: section \.rodata\._Z4pick", "pyllc makes a jump table for fewer cases"),
    (
        "classes.cpp",
        r"llc: section \.data |pyllc: section \.data\.rel\.ro(\.main)? ",
        "type slots are read-only",
    ),
    ("constants.ll", r"\w+: .*overaligned", "a linker that merges entries of 4 bytes may lose an alignment of 16"),
    ("constants.ll", r"\w+: section texts ", "the other items of a named section need not be strings"),
    ("groups.ll", r"\w+: symbol inside .* size=[48]", "an alias has the size of its own type, not that of its base"),
    ("metadata.ll", r"\w+: contents \.GCC\.command\.line b'(\\x00)?cc -O2 \"a b.c\"\\x00'", "llc starts with a zero"),
    ("names.ll", r"\w+: (section \.data\.|symbol )(\.L|__unnamed_)", "private and unnamed variables are numbered"),
    ("names.ll", r'\w+: .*\.data\.with\\?"quote', "llvm-mc keeps the backslash in a section's name; GNU as does not"),
    ("placement.c", r"\w+: section \.data\.rel\.ro\.mine ", "GNU as makes a section of that name writable anyway"),
]


@dataclass
class Case:
    source: str
    image: str = "pic"
    clang: str = ""
    flags: str = ""  # For pyllc and llc.
    runs: bool = True  # False if it needs a run-time library that the tests do not install.

    def __str__(self):
        return "".join([self.source, "-", self.image, *self.clang.split(), *self.flags.split()])

    def ir(self, platform, *flags):
        source = MODULES / self.source
        return source.read_text() if source.suffix == ".ll" else platform.to_ir(source, *flags, *self.clang.split())


def instrumented(clang, source="checked.c"):
    return Case(source, clang=clang, runs=False)


AARCH64_CASES = [
    *[Case(source, image) for source in ("linkage.c", "threads.c", "placement.c", "classes.cpp") for image in IMAGES],
    *[
        Case(source, flags=SEPARATE)
        for source in ("placement.c", "classes.cpp", "constants.ll", "groups.ll", "names.ll")
    ],
    *[Case(source) for source in ("constants.ll", "groups.ll", "names.ll", "metadata.ll", "relative.ll")],
    Case("constants.ll", "static"),
    Case("linkage.c", clang="-fno-semantic-interposition -fcommon"),
    Case("threads.c", clang="-fvisibility=protected -ftls-model=local-dynamic", flags=SEPARATE),
    Case("constructors.c", "pie"),
    Case("constructors.c", "pie", flags="-use-ctors"),
    Case("checked.c", "pie", "-mbranch-protection=standard -fstack-protector-all"),
    instrumented("-fsanitize=address"),
    instrumented("-fsanitize=address", "classes.cpp"),
    instrumented("-fsanitize=undefined"),
    instrumented("-fsanitize=thread"),
    instrumented("-fsanitize-coverage=trace-pc-guard,inline-8bit-counters,pc-table"),
    instrumented("-fprofile-instr-generate -fcoverage-mapping", "classes.cpp"),
    instrumented("-fprofile-generate"),
    instrumented("-fprofile-arcs"),
]
XTENSA_CASES = [
    *[Case(source, "static") for source in ("placement.c", "constants.ll", "groups.ll", "metadata.ll")],
    Case("placement.c", "static", flags=SEPARATE),
    Case("constructors.c", "static"),
    Case("constructors.c", "static", flags="-use-ctors"),
]


def differences(case, ours, theirs):
    """The lines that only one of two objects has, but for the accepted ones."""
    ours, theirs = Elf(ours).facts(), Elf(theirs).facts()
    lines = [f"pyllc: {line}" for line in ours - theirs] + [f"llc: {line}" for line in theirs - ours]
    accepted = [pattern for source, pattern, _ in ACCEPTED if source in ("*", case.source)]
    return sorted(f"only {line}" for line in lines if not any(re.match(pattern, line) for pattern in accepted))


def compile_both(ir, flags, folder):
    """pyllc's assembly and object, and llc's object."""
    run("pyllc", *flags, "-o", folder / "ours.s", input=ir)
    run("pyllc", *flags, "-filetype=obj", "-o", folder / "own.o", input=ir)
    run("llc-22", *flags, "-filetype=obj", "-o", folder / "llc.o", input=ir)
    return folder / "ours.s", folder / "own.o", folder / "llc.o"


def link(case, code, linker, folder):
    """A shared library holds all of the program, `main` too."""
    driver = [
        "clang-22",
        "--target=aarch64-linux-gnu",
        f"--ld-path={shutil.which(need(linker))}",
        "-Wl,-z,text,--fatal-warnings",
    ]
    libraries = ["-lstdc++"] if case.source.endswith(".cpp") else []
    image = folder / "image"
    run(*driver, IMAGES[case.image][2], code, *libraries, "-o", image)
    if case.image == "pic" and case.runs:
        run(*driver, image, "-o", folder / "program")
        return folder / "program"
    return image


@pytest.fixture(scope="module", params=AARCH64_CASES, ids=str)
def compiled(request, tmp_path_factory):
    """An AArch64 case, with pyllc's assembly and object, and llc's object."""
    case = request.param
    for_clang, model, _ = IMAGES[case.image]
    flags = ["-mtriple=aarch64-linux-gnu", model, *case.flags.split()]
    return case, *compile_both(case.ir(AARCH64, for_clang), flags, tmp_path_factory.mktemp("beside"))


def test_aarch64_object(compiled, tmp_path):
    case, text, own, theirs = compiled
    run(*LLVM_MC, text, "-o", tmp_path / "mc.o")
    for ours in (own, tmp_path / "mc.o", AARCH64.assemble(text)):
        found = differences(case, ours, theirs)
        assert not found, "\n".join([ours.name, *found])


@pytest.mark.parametrize("linker", LINKERS)
def test_aarch64_links_and_runs(compiled, linker, tmp_path):
    case, text, own, _ = compiled
    expected = PRINTS.get(case.source, "")
    if "-use-ctors" in case.flags and "lld" in linker:
        expected = "5 "  # Only GNU ld moves .ctors to .init_array, and glibc runs nothing else. So it is with llc.
    for code in (own, AARCH64.assemble(text)):
        program = link(case, code, linker, tmp_path)
        if case.runs:
            assert run(*AARCH64.emulator(), program).stdout == expected


@pytest.mark.parametrize("case", XTENSA_CASES, ids=str)
def test_xtensa_object(case, tmp_path):
    """llc's own objects have no literal sections, so its text goes through the same assembler as pyllc's."""
    ir, flags = case.ir(ESP32), [*ESP32.flags, *case.flags.split()]
    for compiler in ("pyllc", "llc-22"):
        run(compiler, *flags, "-o", tmp_path / f"{compiler}.s", input=ir)
    found = differences(case, ESP32.assemble(tmp_path / "pyllc.s"), ESP32.assemble(tmp_path / "llc-22.s"))
    assert not found, "\n".join(found)


@pytest.mark.parametrize("flags", ["", SEPARATE])
@pytest.mark.parametrize("source", ["placement.c", "constants.ll", "names.ll", "metadata.ll"])
def test_xtensa_links_and_runs(source, flags, tmp_path):
    """With GNU ld, as lld has no Xtensa."""
    command, ir = ["pyllc", *ESP8266.flags, *flags.split()], Case(source).ir(ESP8266)
    run(*command, "-o", tmp_path / "ours.s", input=ir)
    run(*command, "-filetype=obj", "-o", tmp_path / "own.o", input=ir)
    for code in (tmp_path / "own.o", ESP8266.assemble(tmp_path / "ours.s")):
        assert ESP8266.execute([code], tmp_path) == PRINTS.get(source, "")
