"""Runs `pyllc-prove`. It needs a process of its own, in which the core is not the compiled one."""

import subprocess
import sys


def prove(*args, **options):
    command = [sys.executable, "-m", "pyllc.driver.prove", "-j1", *map(str, args)]
    return subprocess.run(command, capture_output=True, text=True, timeout=1200, **options)
