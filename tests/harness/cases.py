"""Runs generated functions on edge and random inputs, and compares their results with those of llc's build."""

from dataclasses import dataclass

from harness.platforms import RUNTIME
from harness.tools import run

DRIVER = RUNTIME / "case_driver.c"


@dataclass(frozen=True)
class Case:
    """Text that defines `void name(out, pa, pb, pc)`, with the kind and bytes of the lanes that it reads and writes."""

    name: str
    text: str
    reads: tuple[str, int]
    writes: tuple[str, int]
    plain: str = ""  # Other text with the same meaning, for llc.


def module(cases):
    return "\n".join(case.text for case in cases)


def host_object(ir, folder):
    """At -O0 for the host, so that no fault of another back end of llc reaches the answers."""
    run("llc-22", "-O0", "-fast-isel=0", "-relocation-model=pic", "-filetype=obj", "-o", folder / "host.o", input=ir)
    return folder / "host.o"


def check(cases, platform, folder, ir=None, build=None, **options):
    """`ir` is the module of cases that only the platform can run."""
    rows = (f"X({c.name}, '{c.reads[0]}', {c.reads[1]}, '{c.writes[0]}', {c.writes[1]})" for c in cases)
    (folder / "cases.h").write_text("#define CASES " + " \\\n".join(rows) + "\n")
    driver = platform.build_with_gcc(DRIVER, folder, f"-I{folder}")
    if ir is None:
        inputs = [DRIVER, host_object("\n".join(c.plain or c.text for c in cases), folder), "-lm", "-latomic"]
        run("gcc", "-O1", f"-I{folder}", *inputs, "-o", folder / "host")
        right = run(folder / "host").stdout
    else:
        right = platform.execute([platform.build_with_llc(ir, folder), driver], folder)
    assert len(right.splitlines()) == len(cases)
    got = platform.execute([(build or platform.build)(ir or module(cases), folder, **options), driver], folder)
    wrong = [line.split()[0] for line in right.splitlines() if f"{line}\n" not in got]
    assert not wrong, f"wrong results: {' '.join(wrong)}"
