"""How C becomes IR, and assembly becomes a running program, on each platform."""

import atexit
import shutil
import tempfile
from functools import cache
from pathlib import Path

import pyllc
from harness.tools import packaged, run

RUNTIME = Path(__file__).with_name("runtime")
C_FLAGS = ["-w", "-ffp-contract=off", "-fno-strict-aliasing", "-fwrapv"]
LX106 = "xtensa-lx106-elf-"


@cache
def built(source, suffix, *command):
    """Once for each process."""
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder)
    run(*command, source, "-o", Path(folder, source.stem + suffix))
    return Path(folder, source.stem + suffix)


class Platform:
    @property
    def flags(self):
        return [f"-{name.replace('_', '-')}={value}" for name, value in self.options.items()]

    def build(self, ir, folder, name="ours", **options):
        """From IR text to an object file, with the verifier on."""
        text = pyllc.compile_assembly(ir, **{"verify": True, **self.options, **options})
        (folder / f"{name}.s").write_text(text, errors="surrogateescape")
        return self.assemble(folder / f"{name}.s")

    def build_object(self, ir, folder, **options):
        """The same with no assembler."""
        (folder / "ours.o").write_bytes(pyllc.compile_object(ir, **{"verify": True, **self.options, **options}))
        return folder / "ours.o"

    def build_uncombined(self, ir, folder):
        """Without the combiner that runs before the legalizer."""
        mir = run("pyllc", *self.flags, "-stop-before=prelegalize-combiner", input=ir).stdout
        rest = ["-x", "mir", "-start-after=prelegalize-combiner", "-verify-machineinstrs"]
        run("pyllc", *self.flags, *rest, "-o", folder / "ours.s", input=mir)
        return self.assemble(folder / "ours.s")

    def build_with_llc(self, ir, folder, name="llc", *flags):
        text = run("llc-22", *self.flags, *flags, input=ir).stdout
        # llc leaves Xtensa literals in .rodata after a jump table.
        (folder / f"{name}.s").write_text(text.replace("\t.literal_position", "\t.text\n\t.literal_position"))
        return self.assemble(folder / f"{name}.s")

    def assemble(self, text):
        run(*self.assembler, text, "-o", text.with_suffix(".o"))
        return text.with_suffix(".o")

    def to_ir(self, source, *flags):
        return run(*self.clang(), *flags, "-S", "-emit-llvm", source, "-o", "-").stdout

    def build_with_gcc(self, source, folder, *flags):
        run(*self.gcc(), *flags, "-c", source, "-o", folder / f"{source.stem}.gcc.o")
        return folder / f"{source.stem}.gcc.o"

    def execute(self, objects, folder):
        return run(*self.emulator(), self.link(objects, folder), cwd=folder).stdout

    def count(self, objects, folder, *flags):
        """Its output, and the instructions that it executes, those of libraries too. The flags are for QEMU."""
        plugin = built(RUNTIME / "count_plugin.c", ".so", "gcc", "-O2", "-shared", "-fPIC")
        qemu, *arguments = self.emulator()
        done = run(qemu, "-plugin", plugin, *flags, *arguments, self.link(objects, folder), cwd=folder)
        return done.stdout, int(done.stderr.split()[-1])


class AArch64(Platform):
    """Linux, position-independent, dynamically linked against glibc and libstdc++."""

    options = {"mtriple": "aarch64-linux-gnu", "relocation_model": "pic"}
    assembler = ["aarch64-linux-gnu-as"]

    def clang(self):
        return ["clang-22", "--target=aarch64-linux-gnu", *C_FLAGS, "-O2"]

    def gcc(self):
        return ["aarch64-linux-gnu-gcc", *C_FLAGS, "-O2"]

    def build_with_llc(self, ir, folder, name="llc", *flags):
        """Its text does not say which extensions it uses."""
        run("llc-22", *self.flags, *flags, "-filetype=obj", "-o", folder / f"{name}.o", input=ir)
        return folder / f"{name}.o"

    def link(self, objects, folder):
        run("aarch64-linux-gnu-g++", "-pie", *objects, "-latomic", "-o", folder / "program")
        return folder / "program"

    def emulator(self):
        return ["qemu-aarch64", "-L", packaged("libc6-arm64-cross", "/aarch64-linux-gnu")]


class Darwin(AArch64):
    """Apple's ABI and Mach-O. ld64.lld links, and a loader of the tests' own runs the result against glibc."""

    triple = "arm64-apple-macos13"
    options = {"mtriple": triple}
    assembler = ["llvm-mc-22", f"-triple={triple}", "-filetype=obj"]

    def clang(self):
        """There is no SDK, so the headers are those of glibc and libstdc++, and C++ keeps the latter's ABI."""
        libc = packaged("libc6-dev-arm64-cross", "/aarch64-linux-gnu/include")
        (cxx,) = (libc / "c++").iterdir()
        headers = [f"-isystem{folder}" for folder in (cxx, cxx / "aarch64-linux-gnu")] + [f"-idirafter{libc}"]
        as_on_linux = ["-U__APPLE__", "-U__MACH__", "-U__nonnull", "-D__linux__", "-D_GNU_SOURCE", "-fc++-abi=itanium"]
        return ["clang-22", f"--target={self.triple}", "-nostdlibinc", *headers, *as_on_linux, *C_FLAGS, "-O2"]

    def build_with_gcc(self, source, folder, *flags):
        """No GCC here has this ABI."""
        return self.build_with_llc(self.to_ir(source, *flags), folder, source.stem)

    def link(self, objects, folder, *flags):
        system = ["-arch", "arm64", "-platform_version", "macos", "13.0", "13.0", "-undefined", "dynamic_lookup"]
        run("ld64.lld-22", *system, "-fixup_chains", "-fatal_warnings", *flags, *objects, "-o", folder / "program")
        return folder / "program"

    def emulator(self):
        libraries = ["-Wl,--no-as-needed", "-lstdc++", "-latomic", "-lm", "-lgcc_s"]
        return [*super().emulator(), built(RUNTIME / "macho_loader.c", "", "aarch64-linux-gnu-gcc", "-O1", *libraries)]


@cache
def picolibc():
    return packaged("picolibc-xtensa-lx106-elf", "/include").parent


class Esp8266(Platform):
    """Xtensa with the call0 ABI, GNU as and picolibc, on QEMU's lx106 core."""

    options = {"mtriple": "xtensa", "mcpu": "esp8266"}
    assembler = [LX106 + "as"]

    def clang(self):
        return [
            "clang-22",
            "--target=xtensa",
            "-fomit-frame-pointer",
            *C_FLAGS,
            "-Os",
            "-isystem",
            picolibc() / "include",
        ]

    def gcc(self):
        return [
            LX106 + "gcc",
            "-mlongcalls",
            "-ffunction-sections",
            *C_FLAGS,
            "-Os",
            "-isystem",
            picolibc() / "include",
        ]

    def runtime(self):
        return [
            built(RUNTIME / "xtensa/start.s", ".glue.o", LX106 + "as"),
            built(RUNTIME / "xtensa/system.c", ".glue.o", *self.gcc(), "-O2", "-c"),
            built(RUNTIME / "xtensa/libgcc_gaps.c", ".o", *self.gcc(), "-O2", "-c"),
            built(RUNTIME / "xtensa/atomics.c", ".o", *self.gcc(), "-c"),
            picolibc() / "lib/libc.a",
            picolibc() / "lib/libm.a",
            run(LX106 + "gcc", "-print-libgcc-file-name").stdout.strip(),
        ]

    def link(self, objects, folder, relax=False):
        command = [LX106 + "ld", "-T", RUNTIME / "xtensa/link.ld", "--gc-sections", "-z", "noexecstack"]
        command += [] if relax else ["--no-relax"]
        run(*command, *objects, "--start-group", *self.runtime(), "--end-group", "-o", folder / "program")
        return folder / "program"

    def emulator(self):
        return ["qemu-xtensa", "-cpu", "lx106"]


class Generic(Esp8266):
    options = {"mtriple": "xtensa", "mcpu": "generic"}


def symbols(kinds, *files):
    rows = (line.split() for line in run(LX106 + "nm", "-gP", *files).stdout.splitlines())
    return {row[0] for row in rows if len(row) > 1 and row[1] in kinds}


class Esp32(Esp8266):
    """Xtensa with the windowed ABI and an FPU. Its calls into the call0 C library go through thunks."""

    options = {"mtriple": "xtensa", "mcpu": "esp32"}
    assembler = ["llvm-mc-22", "-triple=xtensa", "-mcpu=esp32", "-filetype=obj"]

    def build_with_gcc(self, source, folder, *flags):
        """Debian has no GCC for this ABI. QEMU has no high multiplies, and is slow to trap them."""
        return self.build_with_llc(
            self.to_ir(source, "-fno-jump-tables", *flags), folder, source.stem, "-mattr=-mul32high"
        )

    def link(self, objects, folder, relax=False):
        bridged = sorted((symbols("U", *objects) - symbols("TW", *objects)) & symbols("TW", *self.runtime()))
        thunk = ".literal .L{0}, {0}\n.global __w_{0}\n.p2align 2\n__w_{0}:\nentry a1, 32\nl32r a8, .L{0}\nj __w2c\n"
        (folder / "thunks.glue.s").write_text("".join(".text\n" + thunk.format(name) for name in bridged))
        renames = [f"--redefine-sym={name}=__w_{name}" for name in [*bridged, "main"]]
        for code in objects:
            run(LX106 + "objcopy", *renames, code, f"{code}.w")
        glue = [
            built(RUNTIME / "xtensa/windowed.s", ".glue.o", *self.assembler),
            self.assemble(folder / "thunks.glue.s"),
        ]
        return super().link(["-u", "__sigill", *glue, *(f"{code}.w" for code in objects)], folder, relax)

    def emulator(self):
        return ["qemu-xtensa", "-cpu", "de233_fpu"]


PLATFORMS = {"aarch64": AArch64(), "esp8266": Esp8266(), "esp32": Esp32(), "generic": Generic()}
DARWIN = Darwin()
