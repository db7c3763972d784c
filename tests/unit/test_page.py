"""The page of `-html`, in headless Chromium."""

import html
import json
import os
import re

from harness.samples import ADD, KERNEL, output
from harness.tools import run

PROBE = """<script>
[...document.querySelectorAll(".shown .input b")].find(word => word.textContent == "%r")?.click();
const texts = query => [...document.querySelectorAll(query)].map(each => each.textContent);
document.title = JSON.stringify({
  picked: [...document.querySelectorAll(".picked")]
    .map(word => [word.closest("details").firstChild.textContent, word.textContent]),
  functions: texts("option"),
  changed: texts(".shown .new"), blocks: texts(".shown svg text"), slots: texts(".shown td"),
});
</script>"""


def browse(text, march, folder):
    output(f"-march={march}", "-html", folder / "page.html", stdin=text)
    page = (folder / "page.html").read_text()
    assert not re.search(r"\b(src|href)=", page)
    (folder / "page.html").write_text(page + PROBE)
    flags = "--headless --disable-gpu --no-first-run --disable-background-networking --disable-component-update".split()
    flags += [f"--user-data-dir={folder / 'profile'}", "--dump-dom"] + ["--no-sandbox"] * (os.geteuid() == 0)
    dom = run("chromium", *flags, (folder / "page.html").as_uri()).stdout
    return json.loads(html.unescape(re.search("<title>(.*?)</title>", dom)[1]))


def test_a_value_is_followed_through_every_column(tmp_path):
    name = "</section><script>document.body.remove()</script>"
    seen = browse(ADD + ADD.replace("@add", f'@"{name}"'), "aarch64", tmp_path)
    assert seen["functions"] == ["add", name] and seen["blocks"] == ["bb.0"]
    picked = dict(seen["picked"])
    assert (picked["input"], picked["irtranslator"], picked["regalloc"], picked["assembly"]) == (
        "%r",
        "%2",
        "$w0",
        "w0",
    )
    assert any("ADDWrr" in line for line in seen["changed"])


def test_groups_are_a_grid(tmp_path):
    slots = browse(KERNEL, "r600", tmp_path)["slots"]
    assert slots[:5] == ["x", "y", "z", "w", "trans"] and [bool(slot) for slot in slots[5:]] == [
        True,
        False,
        False,
        False,
        True,
    ]
