"""Runs gdb on a program for AArch64. Each function gives what gdb has printed, with no addresses in it."""

import json
import re

from harness.debugging.stepper import waiting_qemu
from harness.platforms import PLATFORMS
from harness.tools import run

# At each call of `stop`: every caller, and those of its variables that have been declared by then.
AT_STOPS = """
seen = {}
gdb.Breakpoint("stop", internal=True)
for stop in range(100):
    gdb.execute("continue", to_string=True)
    if not gdb.selected_inferior().pid:
        break
    frame = gdb.newest_frame().older()
    while frame is not None and frame.find_sal().symtab is not None:
        frame.select()
        where, line = f"{stop} {frame.level()}", frame.find_sal().line
        seen[where] = f"{frame.name()} {frame.find_sal().symtab.filename}:{line}"
        block, depth = frame.block(), 0
        while block is not None:
            for symbol in block:
                if symbol.is_argument or ((symbol.is_variable or symbol.is_constant) and 0 < symbol.line < line):
                    seen.setdefault(f"{where} {symbol.name}", shown(lambda: symbol.value(frame)))
            block = block.superblock if block.function is None else None
        frame = frame.older()
    gdb.newest_frame().older().select()
    for command in COMMANDS:
        seen[f"{stop} {command}"] = shown(lambda: gdb.execute(command, to_string=True))
"""
# Where `step` stops, from `main` to its end.
STEPS = """
seen = []
gdb.execute("break main", to_string=True)
gdb.execute("continue", to_string=True)
while gdb.selected_inferior().pid and gdb.newest_frame().find_sal().symtab is not None and len(seen) < 1000:
    seen.append(f"{gdb.newest_frame().name()}:{gdb.newest_frame().find_sal().line}")
    gdb.execute("step", to_string=True)
"""
PRELUDE = """
import json
def shown(look):
    try:
        found = look()
        return found.strip() if isinstance(found, str) else found.format_string(deref_refs=True)
    except gdb.error as error:
        return f"error: {error}"
"""


def _session(program, script):
    emulator = [*PLATFORMS["aarch64"].emulator(), "-cpu", "neoverse-n1"]
    program.with_name("script.py").write_text(f"{PRELUDE}{script}\nprint('SEEN', json.dumps(seen))")
    with waiting_qemu(emulator, program) as socket:
        commands = [f"set sysroot {emulator[2]}", f"target remote {socket.name}", "source script.py"]
        options = [f"-ex={command}" for command in commands]
        done = run("gdb-multiarch", "-batch", "-nx", *options, program, cwd=program.parent, timeout=120)
    assert "SEEN" in done.stdout, done.stderr[-2000:]
    return json.loads(re.sub(r"0x[0-9a-f]{6,}|\$\d+ = ", "", done.stdout.partition("SEEN")[2]))


def at_stops(program, commands=()):
    """Keys are the number of the stop, and then the level of a frame with a variable's name, or a command."""
    return _session(program, f"COMMANDS = {list(commands)!r}{AT_STOPS}")


def stepped_lines(program):
    return _session(program, STEPS)
