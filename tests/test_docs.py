"""The commands and the Python in the README and the docs, run on a copy of the examples outside the checkout.

A `console` block has commands after `$`, each followed by what it prints; `...` stands for any text.
"""

import re
import shutil
import sys

import pytest

from harness.tools import ROOT, need, run
from pyllc.driver.arguments import FLAGS

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "console")], ids=lambda page: page.name)
def test_commands(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    for block in blocks(page, "console"):
        for command, printed in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
            if "/" not in command.split()[0]:
                need(command.split()[0])
            got = " ".join(run("sh", "-c", f"({command}) 2>&1", cwd=tmp_path).stdout.split())
            assert re.fullmatch(
                ".*".join(re.escape(part.strip()) for part in " ".join(printed.split()).split("...")), got
            )
    for program in blocks(page, "python"):
        run(sys.executable, "-c", program, cwd=tmp_path)


def test_every_flag_is_documented():
    words = set(re.findall(r"`(-[\w-]+)", (ROOT / "docs/command-line.md").read_text()))
    assert [flag.spelling for flag in FLAGS if flag.spelling not in words] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https:)([^)#]+)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []
