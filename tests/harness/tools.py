"""Running other programs."""

import os
import shutil
import subprocess
import unittest
from pathlib import Path

ROOT = Path(__file__).parents[2]


def need(program):
    """A missing program skips a test, but fails it in CI."""
    if shutil.which(program) is None:
        raise (AssertionError if os.environ.get("CI") else unittest.SkipTest)(f"{program} is not installed")
    return program


def run(program, *args, timeout=300, **options):
    words = [str(program) if isinstance(program, Path) else need(program), *map(str, args)]
    done = subprocess.run(words, capture_output=True, text=True, errors="replace", timeout=timeout, **options)
    assert done.returncode == 0, (
        f"{' '.join(words)}: exit {done.returncode}\n{done.stdout[-2000:]}{done.stderr[-3000:]}"
    )
    return done


def packaged(package, ending):
    """A file or folder that a Debian package installed."""
    return Path(next(line for line in run("dpkg", "-L", package).stdout.splitlines() if line.endswith(ending)))
