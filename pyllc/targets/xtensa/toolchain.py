"""`pyllc-cc` for Xtensa. clang knows no core, so the headers, the assembler and the linker are those of its GCC."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
from typing import Final

from pyllc.support.errors import CompileError, unknown
from pyllc.support.toolchain import Toolchain, if_needed, last_value
from pyllc.support.triple import Triple
from pyllc.targets.xtensa import cpus

# The SDKs' flags that only GCC knows. pyllc's calls reach any distance, its literals have their sections, and its
# volatile accesses are serialized and as wide as they are declared.
FOR_GCC: Final = re.compile(
    r"-m(no-)?(longcalls|text-section-literals|auto-litpools|target-align)$|-mserialize-volatile$"
    r"|-fstrict-volatile-bitfields$|-fno-tree-switch-conversion$|-Wa,"
)
SPECS: Final = re.compile(r"--?specs=")
FINDS_HEADERS: Final = re.compile(r"--?specs=|--sysroot=|-B.")
GCC_OWN_HEADERS: Final = re.compile(r"/lib/gcc/[^/]+/[^/]+/include(-fixed)?$")  # clang has its own.
C_LANGUAGES: Final = ("c", "cpp-output")


class XtensaToolchain(Toolchain):
    def __init__(self, triple: Triple, args: list[str]) -> None:
        super().__init__(triple, args)
        chosen = last_value(args, "-mcpu=")
        if not chosen:
            cpus.check_triple(triple)
        self.cpu = chosen or cpus.core_in(triple) or "generic"
        if self.cpu not in cpus.CPUS:
            raise unknown("CPU", self.cpu, list(cpus.CPUS))
        self.features = frozenset(cpus.CPUS[self.cpu].split())
        usual = cpus.gnu_assemblers(self.cpu, self.features)[:1] or [f"xtensa-{self.cpu}-elf-as"]
        self.gcc_name = os.environ.get("PYLLC_GCC") or usual[0].removesuffix("as") + "gcc"
        self.gcc = shutil.which(self.gcc_name)

    def defaults(self) -> list[str]:
        """Those that make clang agree with GCC, and do without exceptions."""
        flags = ["-fno-exceptions", "-fshort-wchar", "-fomit-frame-pointer", "-nostdlibinc"]
        flags.append("-D__XTENSA_WINDOWED_ABI__" if "windowed" in self.features else "-D__XTENSA_CALL0_ABI__")
        if "fp" not in self.features:
            flags.append("-D__XTENSA_SOFT_FLOAT__")
        return flags

    def steered_args(self) -> list[str]:
        """GCC's folders of headers are searched after all of the user's."""
        args = [arg for arg in self.args if not arg.startswith("-mcpu=") and not FOR_GCC.match(arg)]
        specs = [arg for arg in args if SPECS.match(arg)]  # clang has a use for them only when it links.
        headers = []
        for folder in self._header_folders():
            headers += ["-cxx-isystem" if "/c++" in folder else "-idirafter", folder]
        return [*[arg for arg in args if arg not in specs], *if_needed(specs + headers)]

    def _header_folders(self) -> list[str]:
        if self.gcc is None or "-nostdinc" in self.args or "-nostdlibinc" in self.args:
            return []
        flags = [arg for arg in self.args if FINDS_HEADERS.match(arg)]
        for language in ("c++", "c"):  # A GCC may have been built without C++.
            command = [self.gcc, *flags, "-x", language, "-E", "-v", os.devnull]
            done = subprocess.run(command, capture_output=True, env={**os.environ, "LC_ALL": "C"})
            found = re.search(r"<\.\.\.> search starts here:(.*?)End of search list", os.fsdecode(done.stderr), re.S)
            if found is not None:
                folders = [line.strip().replace(os.sep, "/") for line in found[1].strip().splitlines()]
                return [folder for folder in folders if not GCC_OWN_HEADERS.search(folder)]
        reason = "\n".join([line for line in os.fsdecode(done.stderr).splitlines() if "error" in line])
        raise CompileError(f"{self.gcc} did not list its headers\n{reason}")

    def pyllc_flags(self, language: str) -> list[str]:
        """The IR of C++ does not say which of its small structs may be moved about, so they stay in memory."""
        return [f"-mcpu={self.cpu}", f"-xtensa-struct-return={'registers' if language in C_LANGUAGES else 'warn'}"]

    def _gcc_for(self, purpose: str) -> str:
        if self.gcc is None:
            raise CompileError(
                f"found no {self.gcc_name} to {purpose} with: install Espressif's toolchain "
                "(for the ESP8266 on Debian, gcc-xtensa-lx106), or name a GCC in PYLLC_GCC"
            )
        return self.gcc

    def assembler(self, planned: list[str], source: str, destination: str) -> list[str]:
        flags = [arg for arg in self.args if FOR_GCC.match(arg) or re.match(r"-I.|-g\d?$", arg)]
        return [self._gcc_for("assemble"), *flags, "-c", "-x", "assembler", source, "-o", destination]

    def linker(self, planned: list[str], for_cxx: bool) -> list[str]:
        """clang has planned to run the host's GCC. Without a g++ there is no library of C++ to link either."""
        gcc = self._gcc_for("link")
        gxx = shutil.which(re.sub(r"gcc(?=[^/\\]*$)", "g++", gcc)) if for_cxx else None
        return [gxx or gcc, *planned[1:]]


TOOLCHAIN: Final = XtensaToolchain
