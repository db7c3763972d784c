"""Small programs that once gave a wrong answer, and their relatives. Each file of `answers` states the right one."""

import re
from pathlib import Path

import pytest

from harness.platforms import PLATFORMS

MAIN = '#include <stdio.h>\nint answer(void);\nint main(void) { printf("%d", answer()); return 0; }\n'
CASES = [
    pytest.param(path, name, right, id=f"{path.stem}-{name}")
    for path in sorted(Path(__file__).with_name("answers").iterdir())
    for right, names in re.findall(r"ANSWER (\S+) ON (.*)", path.read_text())
    for name in names.split()
]


@pytest.mark.parametrize("path, name, right", CASES)
def test_answer(path, name, right, tmp_path):
    platform = PLATFORMS[name]
    (tmp_path / "main.c").write_text(MAIN)
    main = platform.build_with_gcc(tmp_path / "main.c", tmp_path)
    ir = path.read_text() if path.suffix == ".ll" else platform.to_ir(path)
    for level in (0, 2):
        assert platform.execute([platform.build(ir, tmp_path, level=level), main], tmp_path) == right
