"""Compiles the core with mypyc, unless there is no C compiler. PYLLC_PURE=1 never does, and PYLLC_PURE=0 always."""

import os
import shutil
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from setuptools import setup
from setuptools.command.build_ext import build_ext
from setuptools.command.build_py import build_py

COMPILED = ["ir", "mc", "mir", "rules", "isel", "codegen", "emit", "pipeline", "targets"]
# These load before the core does, need numpy, or compute with any `Number`.
PLAIN = {"llvm.py", "library.py", "saved.py", "simulator", "meanings.py", "meanings", "toolchain.py"}
EARLY_PACKAGES = {"ir", "mir", "text", "targets"}  # Importing one of those modules must not load the core.
# The core calls its own functions directly, and the loader has no symbols to look up for them.
DIRECT_CALLS = ["-fvisibility=hidden", "-fno-semantic-interposition", "-fno-plt"]
# pip runs this file three times, and mypyc takes half a minute. These commands build nothing.
METADATA_COMMANDS = {"egg_info", "dist_info", "sdist"}


class ParallelBuild(build_ext):
    """One extension has the code, in many C files. Each module has another, which only loads that one."""

    def build_extensions(self):
        self.parallel = os.cpu_count()
        if self.compiler.compiler_type == "msvc":  # It would do so in several threads at once.
            self.compiler.initialize()
        compile_files = self.compiler.compile

        def compile_each(sources, **options):
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                return [
                    file
                    for files in pool.map(lambda source: compile_files([source], **options), sources)
                    for file in files
                ]

        self.compiler.compile = compile_each
        super().build_extensions()


class BuildWithRules(build_py):
    """It expands the templates of the rules, which each run would else do. An editable install has no copy for that."""

    def run(self):
        super().run()
        if not self.editable_mode:
            subprocess.run([sys.executable, "-BE", "-m", "pyllc.driver.prepare"], cwd=self.build_lib, check=True)


def compiles():
    if os.environ.get("PYLLC_PURE") in ("0", "1"):
        return os.environ["PYLLC_PURE"] == "0"
    compiler = os.environ.get("CC") or sysconfig.get_config_var("CC") or "cl"  # On Windows, Python names none.
    return shutil.which(compiler.split()[0]) is not None


def is_compiled(file):
    is_early = file.name == "__init__.py" and file.parent.name in EARLY_PACKAGES
    return PLAIN.isdisjoint(file.parts) and not is_early


def extensions():
    if not compiles() or METADATA_COMMANDS.intersection(sys.argv):
        return []
    from mypyc.build import mypycify

    roots = [Path("pyllc", name) for name in COMPILED]
    files = [str(file) for root in roots for file in sorted(root.rglob("*.py")) if is_compiled(file)]
    modules = mypycify(
        files, opt_level=os.environ.get("PYLLC_OPT", "1"), debug_level="0", multi_file=True, group_name="pyllc_core"
    )
    if sys.platform == "linux":
        for module in modules:
            module.extra_compile_args = [*module.extra_compile_args, *DIRECT_CALLS]
    return modules


setup(ext_modules=extensions(), cmdclass={"build_ext": ParallelBuild, "build_py": BuildWithRules})
