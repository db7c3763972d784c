"""The API in the programs that host it, and the commands on a system that is not POSIX."""

import gc
import os
import signal
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import pyllc
from harness.samples import ADD, KERNEL, UNDOMINATED, command, many, output, refusal
from harness.tools import ROOT, need, run
from pyllc.support.servers import POOL

FATAL = UNDOMINATED + '!llvm.module.flags = !{!0}\n!0 = !{i32 2, !"Debug Info Version", i32 3}'  # LLVM aborts.
# Every Python that starts with this on its path lacks what Windows lacks, and must name the encoding of a text.
NOT_POSIX = """
import _posixsubprocess, os, signal, subprocess, sys, types, warnings
subprocess.os = types.SimpleNamespace(**vars(os))  # It has a way of its own there.
subprocess.signal = types.SimpleNamespace(**vars(signal))
for name in '''fork register_at_fork waitid wait WNOHANG sched_getaffinity set_blocking uname killpg getuid geteuid
        setsid mkfifo fchmod chown'''.split():
    delattr(os, name)
for name in "SIGCHLD SIGPIPE SIGKILL SIGALRM SIGHUP pthread_sigmask alarm setitimer SIG_BLOCK".split():
    delattr(signal, name)
for name in "resource termios pty".split():
    sys.modules[name] = None
warnings.filterwarnings("error", category=EncodingWarning, module="pyllc")
"""
AS_LINUX = {"NUMPY_MADVISE_HUGEPAGE": "0"}  # numpy knows that this is Linux, and would ask for its version.


def host(program, **options):
    head = f"import os, signal, pyllc\nADD, FATAL = {ADD!r}, {FATAL!r}\n"
    head += "def works(): assert 'add:' in pyllc.compile_assembly(ADD, march='aarch64')\n"
    done = run(sys.executable, "-W", "error", "-c", head + textwrap.dedent(program), timeout=120, **options)
    assert not done.stderr
    return done.stdout


def test_threads_get_their_own_answers():
    def compiled(n):
        try:
            text = FATAL if n % 16 == 5 else ADD.replace("@add", f"@f{n}")
            return pyllc.compile_assembly(text, march=["aarch64", "xtensa"][n % 2])
        except pyllc.CompileError as error:
            return error.message

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(compiled, range(32))) == [compiled(n) for n in range(32)]


@pytest.mark.parametrize(
    "setting",
    [
        "signal.signal(signal.SIGCHLD, signal.SIG_IGN)",
        "signal.signal(signal.SIGPIPE, signal.SIG_DFL); os.close(0)",
        "import sys; sys.addaudithook(lambda event, args: event == 'os.fork' and os._exit(9))",
        "import tempfile; os.chdir(tempfile.mkdtemp()); os.rmdir(os.getcwd())",
    ],
    ids=["daemon", "no-input", "may-not-fork", "deleted-folder"],
)
def test_llvm_cannot_end_the_caller(setting):
    program = f"""
        {setting}
        assert pyllc.compile_assembly({many(30)!r}, march="aarch64", jobs=2).count("ret") == 30
        try:
            pyllc.compile_assembly(FATAL, march="aarch64")
        except pyllc.CompileError as error:
            print(error)
        works()
    """
    assert "does not dominate" in host(program)


def test_a_forked_child_leaves_its_parent_the_servers():
    program = """
        works()
        child = os.fork()
        for _ in range(20):
            works()
        if child:
            print(os.waitpid(child, 0)[1])
            works()
    """
    assert host(program) == "0\n"


def test_an_interrupt_leaves_no_stale_answer():
    program = """
        works()
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        signal.setitimer(signal.ITIMER_REAL, 0.05)
        try:
            pyllc.compile_assembly("".join(ADD.replace("add(", f"f{n}(") for n in range(9000)), march="xtensa")
        except KeyboardInterrupt:
            print("interrupted")
        works()
    """
    assert host(program) == "interrupted\n"


def latest_server():
    return POOL._idle[-1]._process


def test_a_server_that_was_killed_is_replaced():
    right = pyllc.compile_assembly(ADD, march="aarch64")
    latest_server().kill()
    latest_server().wait()
    assert pyllc.compile_assembly(ADD, march="aarch64") == right


def test_memory_is_flat_and_the_collector_is_left_alone():
    def megabytes_after(numbers):
        for n in numbers:
            fields = ", ".join(f"[{length} x %s{n}]" for length in range(30))
            text = f"%s{n} = type {{i32, i8}}\n@g = global {{{fields}}} zeroinitializer\n"
            pyllc.compile_object(text + ADD.replace("@add", f"@f{n}"), march="aarch64")
        pages = [int(Path(f"/proc/{each}/statm").read_text().split()[1]) for each in ("self", latest_server().pid)]
        return sum(pages) * os.sysconf("SC_PAGESIZE") / 2**20

    settings = gc.isenabled(), gc.get_threshold(), gc.get_freeze_count()
    warm = megabytes_after(range(100))
    assert megabytes_after(range(100, 600)) - warm < 3
    assert (gc.isenabled(), gc.get_threshold(), gc.get_freeze_count()) == settings


def test_the_command_under_a_daemon():
    def ignore_children():
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)

    flags, text = ["-march=aarch64", "-j2"], many(30)
    assert output(*flags, stdin=text, preexec_fn=ignore_children) == output(*flags, stdin=text)


@pytest.fixture
def elsewhere(tmp_path):
    """The environment of a system that is not POSIX."""
    (tmp_path / "sitecustomize.py").write_text(NOT_POSIX)
    return {**os.environ, "PYTHONPATH": str(tmp_path), "PYTHONWARNDEFAULTENCODING": "1"} | AS_LINUX


@pytest.mark.parametrize(
    "flags, text",
    [
        (["-march=aarch64", "-j2", "-filetype=obj", "-report"], many(30)),
        (["-march=xtensa", "-validate", "-explain", "-html=/dev/stdout"], ADD),
        (["-march=aarch64", "-filetype=obj", "-no-integrated-as"], ADD),
        (["-march=r600", "-enable-ipra"], KERNEL),
    ],
    ids=["report", "page", "assembler", "warning"],
)
def test_the_command_elsewhere(flags, text, elsewhere):
    here, there = (command(*flags, stdin=text, env=environment) for environment in (os.environ, elsewhere))
    assert (there.returncode, there.stdout, there.stderr) == (0, here.stdout, here.stderr)


def test_endings_elsewhere(elsewhere):
    assert "<stdin>: error: Instruction does not dominate" in refusal("-march=aarch64", stdin=FATAL, env=elsewhere)
    reader, writer = os.pipe()
    os.close(reader)
    done = command("-march=aarch64", stdout=writer, env=elsewhere)
    assert (done.returncode, done.stderr) == (1, "")


def test_the_api_and_the_other_commands_elsewhere(elsewhere, tmp_path):
    def printed(*words):
        return run(*words, cwd=tmp_path, env=elsewhere).stdout

    assert host("works(); print(hasattr(os, 'fork'))", env=elsewhere) == "False\n"
    (tmp_path / "add.ll").write_text("; RUN: pyllc -march=aarch64 < %s | FileCheck %s\n" + ADD)
    printed("pyllc-update-checks", "add.ll")
    assert "add w0, w0, w1" in (tmp_path / "add.ll").read_text()
    need("clang-22")
    printed("pyllc-cc", "--target=r600", "-nogpulib", "-S", ROOT / "examples/r600/scale.cl")
    assert printed("pyllc-run-kernel", "-grid=2", "scale.s", "f32[]=1,2", "f32=3") == "0: 3 7\n"


@pytest.mark.skipif(sys.version_info >= (3, 15), reason="the solver has no build for this Python")
def test_the_prover_elsewhere(elsewhere, tmp_path):
    (tmp_path / "own.rules").write_text("stage prelegalize\ns32 (G_SUB x (G_SUB x y)) => y\ns32 (G_OR x x) => x\n")
    assert "2 proved" in run("pyllc-prove", "-march=xtensa", "-j2", tmp_path / "own.rules", env=elsewhere).stdout
