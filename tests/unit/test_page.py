"""The page of `-html`, in headless Chromium."""

import re

import pytest

from harness.browser import Browser
from harness.samples import ADD, KERNEL, output
from harness.tools import ROOT

TARGETS = ["aarch64", "xtensa", "r600"]
SUM = (ROOT / "examples/sum.ll").read_text()
BYTE = """define i32 @byte(ptr %p) {
  %narrow = load i8, ptr %p
  %wide = zext i8 %narrow to i32
  ret i32 %wide
}
"""
WIDTHS = """define amdgpu_kernel void @widths(ptr addrspace(1) %p, ptr addrspace(1) %q, i8 %a, i8 %b, i128 %c) {
  %byte = sub i8 %a, %b
  store i8 %byte, ptr addrspace(1) %p
  %old = load i128, ptr addrspace(1) %q
  %long = xor i128 %old, %c
  store i128 %long, ptr addrspace(1) %q
  ret void
}
"""
SCALE = """define amdgpu_kernel void @scale(ptr addrspace(1) %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %place = getelementptr i32, ptr addrspace(1) %p, i32 %i
  %x = load i32, ptr addrspace(1) %place
  %mixed = xor i32 %x, %n
  %y = sub i32 %mixed, %i
  store i32 %y, ptr addrspace(1) %place
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
"""


def crowded(count=40):
    """More values live across a call than there are registers."""
    loads = "".join(f"  %v{n} = load volatile i32, ptr %p\n" for n in range(count))
    stores = "".join(f"  store volatile i32 %v{n}, ptr %p\n" for n in range(count))
    return f"declare void @g()\ndefine void @crowded(ptr %p) {{\n{loads}  call void @g()\n{stores}  ret void\n}}\n"


def tangle(count=30):
    """Each block goes on to the next, or far ahead or back."""
    text = "define void @tangle(ptr %p) {\n  br label %b0\n"
    for n in range(count):
        text += f"b{n}:\n  %v{n} = load volatile i32, ptr %p\n  %c{n} = icmp eq i32 %v{n}, {n}\n"
        text += f"  br i1 %c{n}, label %b{(7 * n + 5) % count}, label %b{n + 1}\n"
    return text + f"b{count}:\n  ret void\n}}\n"


def as_function(kernel):
    return kernel.replace("amdgpu_kernel ", "").replace(" addrspace(1)", "")


def column(title):
    return f'[data-title="{title}"]'


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    browser = Browser(tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


@pytest.fixture
def show(browser, tmp_path):
    """Compiles a module and opens its page."""

    def show(text, march, *flags, file="input.ll", **size):
        (tmp_path / file).write_text(text)
        output(f"-march={march}", file, "-o", "-", "-html", "page.html", *flags, cwd=tmp_path)
        browser.open((tmp_path / "page.html").as_uri(), **size)

    return show


def pick(browser, value):
    browser.click(f'{column("input")} b[data-v="{value}"]')


def marked(browser, title):
    """The lines of a column that have a picked word, which is put in angle brackets."""
    lines = browser.evaluate(f"""
        const text = node => node.matches?.(".picked") ? `<${{node.textContent}}>` : node.textContent;
        $$('{column(title)} p:has(.picked)').map(line => [...line.childNodes].map(text).join(""))""")
    return [" ".join(line.split()) for line in lines]


def titles(browser, having):
    return browser.evaluate(f"$$('section:has({having})').map(each => each.dataset.title)")


def assert_lines(lines, *patterns):
    assert re.fullmatch("\n".join(patterns), "\n".join(lines)), lines


# Values.


@pytest.mark.parametrize("march", TARGETS)
def test_a_value_in_a_loop_is_followed_through_every_column(browser, show, march):
    show(SCALE if march == "r600" else as_function(SCALE), march)
    pick(browser, "%mixed")
    assert titles(browser, ".picked.result") == titles(browser, "h2")
    made, used = marked(browser, "assembly")
    assert re.fullmatch(r"(eor|xor|XOR_INT)[ *]+<[\w.]+>[^<]*", made)
    assert re.fullmatch(r"(sub|SUB_INT)[^<,]*, <[\w.]+>[^<]*", used)


def test_a_result_and_an_argument_in_one_register_are_two_values(browser, show):
    show(BYTE, "xtensa")
    pick(browser, "%wide")
    assert marked(browser, "assembly") == ["l8ui <a2>, a2, 0"]
    pick(browser, "%p")
    assert marked(browser, "assembly") == ["l8ui a2, <a2>, 0"]
    pick(browser, "%narrow")
    assert marked(browser, "assembly") == ["l8ui <a2>, a2, 0"]
    browser.click(f"{column('assembly')} b.picked")  # A second click lets it go.
    assert titles(browser, ".picked") == []


@pytest.mark.parametrize(("march", "store", "load"), [("aarch64", "st[rp]", "ld[rp]"), ("xtensa", "s32i", "l32i")])
def test_a_value_is_followed_through_its_spill(browser, show, march, store, load):
    show(crowded(), march)
    pick(browser, "%v20")
    spill, reload = r"SPILL <\$\w+>, <(stack\.\d+)>", r"<\$\w+> = RELOAD <\1>"
    assert_lines(marked(browser, "regalloc"), r"<\$\w+> = L.*", spill, reload, r"S\w+ <\$\w+>.*")
    assert_lines(marked(browser, "assembly"), *[rf"{name} [^<]*<\w+>[^<]*" for name in (load, store, load, store)])


@pytest.mark.parametrize(("march", "parts"), [("aarch64", 2), ("xtensa", 4), ("r600", 4)])
def test_a_value_is_followed_when_it_is_widened_or_split(browser, show, march, parts):
    show(WIDTHS if march == "r600" else as_function(WIDTHS), march)
    pick(browser, "%byte")
    assert re.match(r"<%\d+>:_\(s32\) = G_SUB", marked(browser, "legalizer")[0])
    assert re.match(r"sub\w*[ *]+<", marked(browser, "assembly")[0], re.IGNORECASE)
    pick(browser, "%long")
    assert len([line for line in marked(browser, "assembly") if re.match(r"(eor|xor|XOR_INT)[ *]+<", line)]) == parts


def test_a_part_leads_back_to_the_whole_but_not_to_the_other_parts(browser, show):
    show(as_function(WIDTHS), "xtensa")
    pick(browser, "%long")
    browser.evaluate(f"$('{column('assembly')} .picked.result').id = 'part'")
    browser.press("Escape")
    browser.click("#part")
    assert marked(browser, "input")[0] == "<%long> = xor i128 %old, %c"
    assert len(browser.texts(f"{column('assembly')} .picked.result")) == 1


def test_groups_are_a_grid_that_has_values(browser, show):
    show(KERNEL, "r600")
    assert browser.texts("th") == ["x", "y", "z", "w", "trans"]
    assert [bool(cell) for cell in browser.texts("td")] == [True, False, False, False, True]
    pick(browser, "%a")
    assert_lines(marked(browser, "groups"), r"MOV <T\d\.X>, KC0\[2\]\.Z")


# Changes and rules.


def test_removed_instructions_are_under_their_own_block(browser, show):
    show(SUM, "xtensa")
    lines = f"$$('{column('regalloc')} p').filter(line => line.offsetParent).map(line => line.textContent)"
    assert not any("PHI" in line for line in browser.evaluate(lines))
    browser.click("#removed")
    shown = browser.evaluate(lines)
    assert "PHI" in shown[shown.index("bb.1:") + 1] and "PHI" in shown[shown.index("bb.2:") + 1]


def test_moved_instructions_and_blocks_are_marked(browser, show):
    show(SUM, "xtensa")
    moved = browser.texts(f'{column("machine-sink")} .moved[data-left="bb.0"]')
    assert any("ADDX4" in line for line in moved)
    assert not any("L32I" in line for line in browser.texts(".moved"))
    assert browser.texts(f"{column('block-placement')} .label.moved")


def test_an_instruction_shows_its_rule(browser, show):
    show(SUM, "xtensa")
    browser.click(f"{column('assembly')} p", "addx4")
    file, line = re.search(r"xtensa/(\S+):(\d+)", browser.texts("#origin")[0]).groups()
    source = (ROOT / "pyllc/targets/xtensa/rules" / file).read_text().split("\n")[int(line) - 1]
    assert "G_SHL" in source and browser.texts("#rule")[0].startswith(" ".join(source.split()))
    browser.click(f"{column('frame')} p", "MOV ")
    assert browser.texts("#origin, #rule") == ["Made by frame, with no rule.", ""]


# Graphs.


def test_each_column_that_changes_the_control_flow_has_its_graph(browser, show):
    show(SUM, "xtensa")
    drawn = titles(browser, "svg")
    assert {"irtranslator", "block-placement"} <= set(drawn) and "legalizer" not in drawn
    for title in drawn:
        blocks = [label.split()[0].rstrip(":") for label in browser.texts(f"{column(title)} p[data-block]")]
        assert sorted(browser.texts(f"{column(title)} svg text")) == sorted(blocks)
    assert len(browser.texts(f"{column('irtranslator')} path.arrow")) == 4
    assert browser.texts(f"{column('irtranslator')} .returns") == ["bb.2"]
    assert "bb.1" in browser.texts(f"{column('block-placement')} .returns")  # The loop has its own `ret`.


def test_no_edge_runs_behind_a_block(browser, show):
    show(tangle(), "aarch64")
    hidden = browser.evaluate("""
        const boxes = [...$("section svg").querySelectorAll("rect")].map(rect => rect.getBBox());
        const inside = ({x, y}) => box =>
            x > box.x + 1 && x < box.x + box.width - 1 && y > box.y + 1 && y < box.y + box.height - 1;
        [...$("section svg").querySelectorAll("path")].filter(path => {
            for (let at = 0; at < path.getTotalLength(); at += 4) {
                if (boxes.some(inside(path.getPointAtLength(at)))) return true;
            }
        }).length""")
    assert hidden == 0 and len(browser.texts(f"{column('irtranslator')} path")) > 100
    browser.click(f'{column("irtranslator")} g[data-block="bb.25"]')
    assert browser.evaluate("document.activeElement.textContent").startswith("bb.25")


# Getting about.

OUT_OF_VIEW = """
    const inView = word => {
        const box = word.getBoundingClientRect(), pane = word.closest(".code").getBoundingClientRect();
        return box.top >= pane.top - 1 && box.bottom <= pane.bottom + 1; // Scrolling is by whole pixels.
    };
    $$("section").filter(each => ![...each.querySelectorAll(".picked")].some(inView)).map(each => each.dataset.title)"""


def test_picking_a_value_scrolls_the_other_columns_to_it(browser, show):
    show(crowded(), "xtensa", height=500)
    pick(browser, "%v35")
    assert browser.evaluate(OUT_OF_VIEW) == []
    browser.click(f"{column('regalloc')} button")
    pick(browser, "%v1")
    browser.click(f"{column('regalloc')} button")
    assert browser.evaluate(OUT_OF_VIEW) == []


def test_the_keyboard_picks_a_value_and_folds_a_column(browser, show):
    show(ADD, "aarch64")
    browser.press(*["Tab"] * 5)  # The menu, two boxes, a heading and the code.
    browser.press("ArrowDown", "ArrowRight", "ArrowRight", "ArrowRight", "Enter")
    assert marked(browser, "assembly") == ["add w0, w0, <w1>"]
    browser.press("ArrowLeft", "ArrowLeft", "ArrowLeft", "Enter")
    assert marked(browser, "assembly") == ["add <w0>, w0, w1"]
    browser.press("Tab", "Tab")  # The next column's stop is at the value.
    assert "G_ADD" in browser.evaluate("document.activeElement.textContent")
    browser.press("Escape", "Tab", "Enter")
    assert titles(browser, ".picked") == [] and len(browser.texts(".folded")) == 1


def test_the_address_names_the_function_and_the_value(browser, show):
    def state():
        first_line = browser.texts("section p")[0]
        return browser.evaluate("[location.hash, $('select').value]") + [first_line, marked(browser, "input")]

    show(ADD + BYTE, "xtensa")
    first = state()
    browser.press("Tab", "ArrowDown")
    second = state()
    pick(browser, "%wide")
    third = state()
    assert first == ["#function=add", "add", "define @add(%a, %b) {", []]
    assert second == ["#function=byte", "byte", "define @byte(%p) {", []]
    assert third[0] == "#function=byte&column=input&value=%25wide"
    link = browser.evaluate("location.href")
    for earlier in (second, first):
        browser.back()
        assert state() == earlier
    browser.open(link)
    assert state() == third
    browser.open(link.replace("=byte", "=missing"))
    assert state() == first
    browser.open(link.replace("%25wide", "constructor"))
    assert browser.texts("#following") == ["There is no constructor of input."]


def test_a_narrow_window_clips_no_heading(browser, show):
    steps = "".join(f"  %v{n + 1} = mul i32 %v{n}, %v{n}\n" for n in range(60))
    kernel = KERNEL.replace("%a) {\n", "%v0) {\n" + steps).replace("%a", "%v60").replace("@k", f"@{'long' * 30}")
    show(kernel, "r600", file=f"{'long' * 30}.ll", width=400, height=600)
    clipped = browser.evaluate("""
        $("main").scrollLeft = 1e6;
        $("section:last-child .code").scrollTo(1e6, 1e6);
        $$("header, header *:not(option), footer, section:last-child h2, th:last-child").filter(each => {
            const box = each.getBoundingClientRect(), top = each.closest(".code")?.getBoundingClientRect().top ?? 0;
            return box.left < -1 || box.right > 401 || box.top < top - 1 || box.bottom > 601;
        }).map(each => each.outerHTML)""")
    assert clipped == [] and browser.evaluate("$('section:last-child .code').scrollTop") > 0


# The file.


def test_names_stay_text(browser, show, tmp_path):
    name = "</template></title><script>document.body.remove()</script>&amp;' $style #+"
    file = "<img onerror='x'>&amp;$script.ll"
    odd = ADD.replace("@add", f'@"{name}"').replace("%r", '%"<i> \\22"').replace("%a", '%"a b"')
    show(ADD + odd, "xtensa", "-mcpu=esp32", file=file)
    assert browser.texts("option") == ["add", name] and browser.texts("h1") == [f"{file} for xtensa esp32"]
    browser.press("Tab", "ArrowDown")
    browser.click("b", "<i>")
    browser.open(browser.evaluate("location.href"))
    assert browser.evaluate("document.title") == f"{name} · {file} for xtensa esp32"
    assert marked(browser, "assembly") == ["add.n <a2>, a2, a3"]
    assert browser.texts("section p")[0] == f'define @"{name}"(%"a b", %b) {{'
    assert browser.texts("img, i") == [] and len(browser.texts("script")) == 1
    assert not re.search(r"\b(src|href)=", (tmp_path / "page.html").read_text())


def test_a_run_that_starts_or_stops_midway_or_has_no_code(browser, show):
    show(SUM, "xtensa", "-stop-after=legalizer")
    assert titles(browser, "h2")[-1] == "legalizer"
    saved = output("-march=xtensa", "-stop-after=instruction-select", stdin=SUM)
    show(saved, "xtensa", file="sum.mir")
    browser.click(f"{column('machine-licm')} p[data-maker] b")
    assert "assembly" in titles(browser, ".picked")
    show("@g = global i32 0\n", "xtensa")
    assert browser.texts("main") == ["The module has no function with code."]


@pytest.mark.parametrize("march", TARGETS)
def test_the_page_leaves_the_output_alone(march, tmp_path):
    text = SCALE if march == "r600" else as_function(SCALE)
    plain = output(f"-march={march}", stdin=text)
    assert output(f"-march={march}", "-html", tmp_path / "page.html", stdin=text) == plain
