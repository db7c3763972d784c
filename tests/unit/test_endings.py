"""Output is whole or absent, and the command ends cleanly whatever happens to it."""

import os
import pty
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest

import pyllc
from harness.samples import ADD, UNDOMINATED, command, many, output, refusal
from pyllc.driver.compile import compile_input
from pyllc.driver.progress import QUIET_SECONDS, Progress
from pyllc.pipeline import passes as pipeline
from pyllc.support.options import Options

A64 = "-march=aarch64"


def test_failure_keeps_the_old_output(tmp_path):
    (tmp_path / "out.s").write_text("old")
    refusal(A64, "-o", tmp_path / "out.s", stdin=UNDOMINATED)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_full_disk_keeps_the_old_output(tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (64, 64))

    (tmp_path / "out.s").write_text("old")
    assert "cannot write the output" in refusal(A64, "-o", tmp_path / "out.s", preexec_fn=limit)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_full_device():
    assert "No space left" in refusal(A64, "-o", "/dev/full")


def test_symbolic_link_and_mode_stay(tmp_path):
    (tmp_path / "real.s").touch(0o640)
    (tmp_path / "link.s").symlink_to("real.s")
    output(A64, "-o", tmp_path / "link.s")
    assert (tmp_path / "link.s").is_symlink() and (tmp_path / "real.s").stat().st_mode & 0o777 == 0o640
    assert (tmp_path / "real.s").read_text() == output(A64)


def test_named_pipe(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    output(A64, "-o", tmp_path / "pipe")
    assert os.read(reader, 9999).decode() == output(A64)


def test_closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    done = command(A64, stdout=writer)
    assert (done.returncode, done.stderr) == (-signal.SIGPIPE, "")


def busy_command(tmp_path, on_interrupt=signal.SIG_DFL):
    """With the process number of a worker, which is the second child that it starts."""
    (tmp_path / "in.ll").write_text(many(3000))
    process = subprocess.Popen(
        ["pyllc", A64, "-j2", "in.ll"],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, on_interrupt),
    )
    seen = {}
    while len(seen) < 2:
        assert process.poll() is None
        seen |= dict.fromkeys(Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split())
        time.sleep(0.005)
    return process, int(list(seen)[1])


@pytest.mark.parametrize(
    "stop, status, message",
    [
        (lambda process, worker: os.killpg(process.pid, signal.SIGINT), -signal.SIGINT, b""),
        (lambda process, worker: process.send_signal(signal.SIGINT), -signal.SIGINT, b""),
        (lambda process, worker: os.kill(worker, signal.SIGKILL), 1, b"in.ll: error: a worker process died (Killed)\n"),
    ],
    ids=["ctrl-c", "interrupt", "killed-worker"],
)
def test_stopped(stop, status, message, tmp_path):
    process, worker = busy_command(tmp_path)
    stop(process, worker)
    assert (process.communicate(timeout=120)[1], process.returncode) == (message, status)
    assert [path.name for path in tmp_path.iterdir()] == ["in.ll"] and not Path(f"/proc/{worker}").exists()


def test_a_background_job_outlives_ctrl_c(tmp_path):
    process, _ = busy_command(tmp_path, signal.SIG_IGN)
    os.killpg(process.pid, signal.SIGINT)
    assert (process.communicate(timeout=120)[1], process.returncode) == (b"", 0)
    assert (tmp_path / "in.s").exists()


@pytest.mark.parametrize("variables, coloured", [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_on_a_terminal(variables, coloured):
    screen, terminal = pty.openpty()
    command(A64, stdin=UNDOMINATED, stderr=terminal, env={**os.environ, **variables})
    assert (b"\x1b[" in os.read(screen, 9999)) == coloured


def test_progress_bar(monkeypatch, capsys):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    progress = Progress("[odd] name.ll")
    progress.next_time -= QUIET_SECONDS
    progress.show(0.5)
    progress.close()
    shown = capsys.readouterr().err
    assert "[odd] name.ll" in shown and "50%" in shown


def test_internal_error_says_how_to_reproduce_it(monkeypatch):
    step = next(step for step in pipeline.PASSES if step.name == "regalloc")
    monkeypatch.delenv("PYLLC_TRACEBACK", raising=False)
    monkeypatch.setattr(step, "run", lambda fn, target: 1 // 0)
    with pytest.raises(pyllc.CompileError, match="internal error in function 'add', pass regalloc") as caught:
        compile_input(ADD.encode(), Options(march="aarch64"))
    flags = caught.value.message.partition("add the flags ")[2].split()
    assert flags[-2:] == ["-o", "bug.mir"]
    saved = output(A64, *flags[:-2], stdin=ADD + many(2))
    assert saved.count("\nfunction ") == 1 and "add\tw0, w0, w1" in output(stdin=saved)
