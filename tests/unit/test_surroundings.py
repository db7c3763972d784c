"""The commands with a standard stream closed, with too few descriptors, and in a folder that cannot be written to."""

import ctypes
import os
import resource

import pytest

from harness.samples import ADD, KERNEL, command, many, output, refusal

A64 = "-march=aarch64"
TEST = f"; RUN: pyllc {A64} < %s | FileCheck %s\n{ADD}"
# The arguments of each command, and the file that it writes; None is standard output.
COMMANDS = {
    "pyllc": ([A64, "in.ll"], "in.s"),
    "pyllc-update-checks": (["in.ll"], "in.ll"),
    "pyllc-run-kernel": (["kernel.s", "i32[1]", "i32=7"], None),
}
RESULTS = {"pyllc": "add\tw0, w0, w1", "pyllc-update-checks": "CHECK-NEXT:  add w0, w0, w1", "pyllc-run-kernel": "0: 7"}


@pytest.fixture(scope="module")
def kernel():
    return output("-march=r600", stdin=KERNEL)


@pytest.fixture
def folder(tmp_path, kernel):
    (tmp_path / "in.ll").write_text(TEST)
    (tmp_path / "kernel.s").write_text(kernel)
    return tmp_path


def closing(*numbers):
    return lambda: [os.close(number) for number in numbers]


def assert_worked(program, done, folder):
    file = COMMANDS[program][1]
    assert (done.returncode, done.stderr) == (0, "")
    assert RESULTS[program] in (done.stdout if file is None else (folder / file).read_text())


@pytest.mark.parametrize("closed", [[0], [1], [2], [0, 1, 2]], ids=str)
@pytest.mark.parametrize("program", COMMANDS)
def test_a_closed_stream_matters_only_if_it_is_needed(program, closed, folder):
    args, file = COMMANDS[program]
    done = command(*args, program=program, cwd=folder, preexec_fn=closing(*closed))
    if file is None and 1 in closed:
        assert done.returncode == 1 and (2 in closed or "error: Bad file descriptor" in done.stderr)
    else:
        assert_worked(program, done, folder)


def test_closed_input_is_an_error():
    assert "Bad file descriptor" in refusal(A64, preexec_fn=closing(0))


@pytest.mark.parametrize("flag", [A64, "-help", "-version"])
def test_closed_output_is_an_error(flag):
    message = refusal(flag, preexec_fn=closing(1))
    assert "Bad file descriptor" in message and message.count("\n") == 1


def test_messages_to_a_closed_stream_are_lost():
    assert output(A64, "-stats", preexec_fn=closing(2)) == output(A64)
    done = command("-march=mips", preexec_fn=closing(2))
    assert (done.returncode, done.stdout) == (1, "")


def limited_to(descriptors):
    return lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (descriptors, descriptors))


@pytest.mark.parametrize("program", COMMANDS)
def test_too_few_descriptors(program, folder):
    """From the fewest with which Python starts, up to the fewest with which the command works."""
    for descriptors in range(5, 32):
        done = command(*COMMANDS[program][0], program=program, cwd=folder, preexec_fn=limited_to(descriptors))
        if not done.returncode:
            break
        assert done.returncode == 1 and "Too many open files" in done.stderr and "internal" not in done.stderr
    assert_worked(program, done, folder)


def test_few_descriptors_mean_few_workers():
    source = many(40)
    assert output(A64, "-j40", stdin=source, preexec_fn=limited_to(12)) == output(A64, "-j1", stdin=source)


def without_privileges():
    """Root may write anywhere. This keeps its identity, so that it can still read the install, but drops that right."""
    pr_capbset_drop, cap_dac_override = 24, 1
    if os.geteuid() == 0 and ctypes.CDLL(None).prctl(pr_capbset_drop, cap_dac_override, 0, 0, 0):
        raise PermissionError("cannot drop CAP_DAC_OVERRIDE")


@pytest.mark.parametrize("program", COMMANDS)
def test_a_writable_file_in_a_read_only_folder(program, folder):
    (folder / "in.s").write_text("old\n" * 1000)
    folder.chmod(0o555)
    done = command(*COMMANDS[program][0], program=program, cwd=folder, preexec_fn=without_privileges)
    assert_worked(program, done, folder)
    assert program != "pyllc" or "old" not in (folder / "in.s").read_text()


def test_a_new_file_in_a_read_only_folder(folder):
    folder.chmod(0o555)
    message = refusal(A64, "in.ll", cwd=folder, preexec_fn=without_privileges)
    assert message == "in.s: error: cannot write the output: Permission denied\n"
