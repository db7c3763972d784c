"""What the benchmarks share, with one another and with the tests."""

import sys
from pathlib import Path

HERE = Path(__file__).parent
sys.path.append(str(HERE.parent / "tests"))
from harness.platforms import DARWIN, PLATFORMS, built  # noqa: E402
from harness.tools import packaged, run  # noqa: E402

__all__ = ["DARWIN", "HERE", "PLATFORMS", "built", "includes", "run"]


def includes(folder):
    """Only the libraries' headers and the tests' common.h: the host's C library must stay out of a cross build."""
    headers = [packaged("libxxhash-dev", "/xxhash.h"), packaged("libjsmn-dev", "/jsmn.h")]
    for header in [*headers, *packaged("uthash-dev", "/uthash.h").parent.glob("ut[hlrs]*.h")]:
        (folder / header.name).symlink_to(header)
    others = [packaged("libstb-dev", "/stb_image.h").parent, packaged("duktape-dev", "/duktape.c").parent]
    return [f"-I{each}" for each in [folder, HERE.parent / "tests/run/programs", *others]]
