"""Compiles the core with mypyc, unless PYLLC_PURE=1 or there is no C compiler."""

import os
import shutil
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from setuptools import setup
from setuptools.command.build_ext import build_ext

COMPILED = ["ir", "mc", "mir", "rules", "isel", "codegen", "emit", "pipeline", "targets"]
# These load before the core does, need numpy, or compute with any `Number`.
PLAIN = {"__init__.py", "llvm.py", "saved.py", "simulator", "meanings.py", "meanings", "toolchain.py"}


class ParallelBuild(build_ext):
    """Nearly all the C files belong to one extension, which setuptools would compile one file at a time."""

    def build_extensions(self):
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


def extensions():
    compiler = os.environ.get("CC") or sysconfig.get_config_var("CC") or "cc"
    if os.environ.get("PYLLC_PURE") == "1" or not shutil.which(compiler.split()[0]):
        return []
    from mypyc.build import mypycify

    roots = [Path("pyllc", name) for name in COMPILED]
    files = [
        str(file) for root in roots for file in sorted(root.rglob("*.py")) or [root] if PLAIN.isdisjoint(file.parts)
    ]
    return mypycify(
        files, opt_level=os.environ.get("PYLLC_OPT", "1"), debug_level="0", multi_file=True, group_name="pyllc_core"
    )


setup(ext_modules=extensions(), cmdclass={"build_ext": ParallelBuild})
