"""What `pyllc-prove` says of users' rules, right and wrong, and its exit status."""

import re
import subprocess
import sys

import pytest

from harness.prover import prove
from harness.tools import run


@pytest.fixture
def proving(tmp_path):
    def of(text, *flags, march="xtensa"):
        (tmp_path / "my.rules").write_text(text)
        return prove(*([f"-march={march}"] if march else []), *flags, "my.rules", cwd=tmp_path)

    return of


def verdicts(done):
    """By line of the file, the verdicts of `-list`, each with its reason."""
    found = {}
    for line, verdict in re.findall(r"^my\.rules:(\d+): (.*?): (?:_|s\d+|<.*?>): ", done.stdout, re.MULTILINE):
        found.setdefault(int(line), set()).add(verdict)
    return [found[line] for line in sorted(found)]


def test_a_right_rule_is_proved(proving):
    done = proving("s32 (G_SUB (G_ADD x y) y) => x\n")
    assert (done.returncode, done.stdout, done.stderr) == (
        0,
        "xtensa: 1 proved, 0 only tested, 0 opaque, 0 wrong\n",
        "",
    )


def test_a_counterexample_is_one(proving):
    done = proving("; One constant in four billion.\ns32 (G_ADD x (const k)) if k in (0, 0x12345678) => x\n")
    assert done.returncode == 1
    assert done.stderr.startswith("my.rules:2: error: this rule is wrong for s32 on xtensa: it changes the result\n")
    k, x, should, has = [
        int(re.search(rf"\b{words} (\w+)", done.stderr)[1], 0) for words in ("k =", "x =", "should be", "result is")
    ]
    assert (k, should, has) == (0x12345678, (x + k) % 2**32, x)
    assert "or else" not in done.stderr
    assert done.stdout == "xtensa: 0 proved, 0 only tested, 0 opaque, 1 wrong\n"


WRONG = {
    "xtensa": [
        ("s32 (G_ADD x (signed k)) if -128 <= k <= 128 => (ADDI x k)", "the operand 'k' of ADDI is out of range (s8)"),
        (
            "s32 (G_AND (G_LSHR x (const n)) 255) if n < 32 => (EXTUI x n 8)",
            "the operands of EXTUI do not go together",
        ),
        ("s32 (G_SEXT_INREG x 8) => (SEXT x 7)", "SEXT needs the feature sext"),
        ("s32 (G_MUL x (const k)) worth k == 2 => (G_ADD x x)", "it changes the result"),
        ("s32 (G_MUL x (const k)) if 64 // k == 32 => (G_ADD x x)", "it raises ZeroDivisionError: division by zero"),
        ("s32 (G_AND x y) if x is y or y.constant and y.value == 7 => x", "it changes the result"),
        ("s32 (G_OR x y) if x is y => 0", "it changes the result"),
        ("s32 (G_AND x 255) if possible_bits(x, M) <= 256 => x", "it changes the result"),
        ("s32 (G_SUB x x) => (G_UREM 0 x)", "its output has undefined behaviour"),
        ("s32 (G_AND x 1) => (G_SELECT x (G_AND x 1) 0)", "its output gets an operand that it does not expect"),
        ("s32 (G_ZEXTLOAD.1 p) => (EXTUI (L32I p 0) 0 8)", "it reads memory that the pattern does not"),
        ("s32 (G_STORE.2 v p) => (S16I v p 2)", "it changes the address of the store"),
        ("s32 (G_STORE.2 v p) => (S8I v p 0)", "it changes whether a byte is stored"),
        ("_ (G_BRCOND c t) => (BEQZ c t)", "it changes whether it jumps"),
        ("_ (G_TRAP) => (NOP)", "it adds or drops a trap"),
        ("s32 (G_FSUB x y) => (SUB_S y x)", "it changes the result"),
        ("s32 (G_FADD z (G_FMUL! x y)) => (MADD_S z x y)", "it changes the result"),
        ("s32 (G_SHL x n) => (G_SELECT (G_ICMP 'ult n 32) (G_SHL x n) 1)", "it changes the result"),
    ],
    "aarch64": [
        ("s32 (G_LSHR s@(G_SHL x 3) 3) if s.inst.flags & 2 => x", "it changes the result"),  # A flag is no fact.
        ("s64 (G_ZEXT x:s32) => (G_ANYEXT x)", "it changes the result"),
        ("s64 (G_SEXT x) => x", "its result has the type s32"),
        ("s64 (G_ZEXT x) => (INSERT_SUBREG (IMPLICIT_DEF) x sub_32)", "it changes the result"),
        ("v4s32 (G_ZIP1 x y) => (ZIP1v8s16 x y)", "it changes the result"),
        ("v4s32 (G_DUPLANE x i) => (G_DUPLANE x {i + 4})", "its G_DUPLANE has operands that it cannot have"),
        ("s32 (G_SELECT c x y) => (CSELW x y {false_code(c)} (flags_of c))", "it changes the result"),
    ],
    "r600": [
        (
            "s32 (G_ATOMICRMW 'add p x) => (lds_update I 'LDS_ADD p x)",
            "its output gets an operand that it does not expect",
        ),
        ("s32 (G_ATOMICRMW 'add p x) if MEM.space == LDS => (LDS_ADD p x)", "it gives no result"),
    ],
}  # fmt: skip


@pytest.mark.parametrize("march", WRONG)
def test_each_way_to_be_wrong(proving, march):
    done = proving("".join([f"{rule}\n" for rule, _ in WRONG[march]]), "-list", march=march)
    assert done.returncode == 1
    assert verdicts(done) == [{f"wrong ({reason})"} for _, reason in WRONG[march]]


RIGHT = [
    "s64 (G_ANYEXT x) => (G_SEXT x)",
    "s32 (G_SHL x (const n)) if n >= 32 => 0",
    "s32 (G_SHL x (const n)) if n >= 32 => x",
    "v4s32 (G_SHL x (const n)) if n >= 32 => 7",
    "s32 (G_UDIV x (const k)) if k <= 1 => x",
    "s32 (G_OR x y) if I.flags & 8 => (G_ADD x y)",
    "s32 (G_AND x y) if x is y => y",
    "s32 (G_AND x 255) if possible_bits(x, M) <= 255 => x",
    "s64 (G_SEXT x) if x.made_by(G.CTLZ) => (G_ZEXT x)",
    "s64 (G_MUL x (const k)) if is_power_of_two(k) => (G_SHL x {log2(k)})",
]


def test_what_is_open_or_known_may_be_relied_on(proving):
    done = proving("stage postlegalize\n" + "\n".join(RIGHT), "-list", march="aarch64")
    assert (done.returncode, verdicts(done)) == (0, [{"proved"}] * len(RIGHT))


def test_every_type_counts(proving):
    done = proving("stage prelegalize\nscalar (G_SHL x 1) => (G_ADD x x)\nscalar (G_LSHR x 31) => (G_UMIN x 0)\n")
    assert done.returncode == 1 and re.findall(r"my.rules:(\d+): error", done.stderr) == ["3"]
    assert re.fullmatch(r"xtensa: \d+ proved, 0 only tested, 0 opaque, [2-9] wrong\n", done.stdout)


@pytest.mark.parametrize(
    "rule, message",
    [
        ("s32 (G_ADD x (const k)) if k < 0 => x", "nothing satisfies the guard of this rule"),
        ("s32 (G_UDIV x 0) => x", "nothing satisfies the guard of this rule, or all that does is undefined"),
        ("s64 (G_ADD x 0) => x", "this rule matches nothing that can occur at its stage"),
    ],
)
def test_a_rule_that_never_applies_is_an_error(proving, rule, message):
    done = proving(rule)
    assert done.returncode == 1 and done.stderr.startswith(f"my.rules:1: error: {message}")
    assert done.stdout == "xtensa: 0 proved, 0 only tested, 0 opaque, 1 wrong\n"


def test_a_wide_division_is_only_tested_and_says_so(proving):
    done = proving("stage prelegalize\ns5|s64 (G_UDIV x (const k)) if k & k - 1 => (unsigned_quotient x k)\n")
    assert (done.returncode, done.stdout.splitlines()) == (
        0,
        [
            "xtensa: 1 only tested, as the solver cannot finish a wide multiply or divide",
            "  my.rules:2",
            "xtensa: 1 proved, 1 only tested, 0 opaque, 0 wrong",
        ],
    )


def test_testing_finds_what_the_solver_gives_up_on(proving):
    done = proving("stage prelegalize\ns64 (G_UDIV x (const k)) if k & k - 1 => (G_UMULH x {(1 << 64) // k + 1})\n")
    assert done.returncode == 1 and "it changes the result" in done.stderr


def test_an_intrinsic_is_counted_apart(proving):
    done = proving("v4s32 (G_INTRINSIC 'aarch64.neon.smax x y) => (SMAXv4s32 x y)\n", march="aarch64")
    assert done.returncode == 0 and done.stdout.endswith("aarch64: 0 proved, 0 only tested, 1 opaque, 0 wrong\n")


HELPERS = """
from pyllc.mir import generic as G

def unmasked(x):
    while (mask := x.made_by(G.AND)) is not None and mask.reg(1).constant and mask.reg(1).value & {0} == {0}:
        x = mask.reg(0)
    return (x,)
"""
WITH_CONTRACT = """helpers mine
  extractor unmasked(reg) -> reg
    means x in [S32] -> bare in [S32]: value(bare) & 31 == value(x) & 31
s32 (G_ROTR x (unmasked n)) => (G_FSHR x x n)
"""


def test_a_contract_is_relied_on_and_checked(proving, tmp_path):
    (tmp_path / "mine.py").write_text(HELPERS.format(31))
    done = proving(WITH_CONTRACT, "-list")
    bounded = "tested (it walks the graph without bound, and is proved to a depth of 3)"
    assert (done.returncode, verdicts(done)) == (0, [{bounded}, {"proved"}])


def test_a_helper_that_breaks_its_contract_is_wrong(proving, tmp_path):
    (tmp_path / "mine.py").write_text(HELPERS.format(15))
    done = proving(WITH_CONTRACT)
    assert done.returncode == 1
    assert done.stderr.startswith("my.rules:2: error: this helper is wrong on xtensa: it breaks its contract")


def test_without_a_target_each_that_takes_the_file_is_used(proving):
    def targets(done):
        return done.returncode, [line.partition(":")[0] for line in done.stdout.splitlines()]

    assert targets(proving("s32 (G_ADD x 0) => x\n", march="")) == (0, ["aarch64", "r600", "xtensa"])
    assert targets(proving("s32 (G_ADD x x) => (SLLI x 1)\n", march="")) == (0, ["xtensa"])
    assert (
        "my.rules:1: error: unknown opcode 'NONESUCH'" in proving("s32 (G_ADD x y) => (NONESUCH x)\n", march="").stderr
    )


@pytest.mark.parametrize(
    "text, flags, message",
    [
        ("s32 (G_ADD x y) => z\n", [], "my.rules:1: error: 'z' is not bound"),
        ("; Nothing.\n", [], "pyllc: error: there is no rule to prove"),
        ("s32 (G_ADD x 0) => x\n", ["-only=G_SUB"], "pyllc: error: nothing to prove has 'G_SUB' in it"),
        ("", ["-march=mips"], "pyllc: error: unknown target 'mips'"),
        ("", ["absent.rules"], "absent.rules: error: No such file"),
        ("helpers os\n function abort(int) -> int\n  means 3\n", [], "my.rules:2: error: expected: means ARGUMENTS"),
    ],
)
def test_bad_input(proving, text, flags, message):
    done = proving(text, *flags)
    assert (done.returncode, done.stdout) == (1, "") and done.stderr.startswith(message)


def test_without_the_solver_it_says_what_to_install():
    program = "import sys; sys.modules['bitwuzla'] = None; from pyllc.driver.prove import main; main([])"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.returncode == 1 and "pip install '.[prove]'" in done.stderr


def test_workers_change_no_verdict():
    alone, shared = [prove("-march=xtensa", "-only=xtensa/float.rules", "-list", jobs) for jobs in ("-j1", "-j3")]
    assert alone.returncode == 0 and alone.stdout == shared.stdout


def test_the_core_comes_from_its_sources():
    program = "import pyllc.driver.prove as p; p.use_sources(); import pyllc.mir.code as code; print(code.__file__)"
    assert run(sys.executable, "-c", program).stdout.strip().endswith("code.py")
