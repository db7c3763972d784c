"""Runs a program under QEMU one instruction at a time, through gdb's remote protocol."""

import re
import socket
import subprocess
import time
from contextlib import contextmanager

from harness.tools import need

THREAD_POINTER_IN_DWARF = 0x3E7  # On Xtensa.


@contextmanager
def waiting_qemu(emulator, program):
    """QEMU, stopped at a program's first instruction, with a debugger's socket in the program's folder."""
    path = program.with_name("socket")
    path.unlink(missing_ok=True)
    command = [need(emulator[0]), *emulator[1:], "-g", path.name, program]
    with subprocess.Popen(command, cwd=program.parent, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as qemu:
        try:
            while not path.exists() and qemu.poll() is None:
                time.sleep(0.02)
            time.sleep(0.05)  # It listens just after it has made the socket.
            yield path
        finally:
            qemu.kill()


class Stub:
    def __init__(self, path):
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.settimeout(60)
        self.socket.connect(str(path))
        self.ask("qXfer:features:read:target.xml:0,100")  # QEMU gives single registers only to one who has asked this.

    def ask(self, request):
        self.socket.sendall(f"+${request}#{sum(request.encode()) % 256:02x}".encode())
        reply = b""
        while reply[-3:-2] != b"#":
            received = self.socket.recv(65536)
            assert received, "QEMU has gone"
            reply += received
        return re.search(r"\$(.*)#", reply.decode(), re.DOTALL)[1]

    def resume(self, request):
        """Gives whether the program still runs."""
        reply = self.ask(request)
        assert reply.startswith(("T05", "S05", "W00")), f"the program has ended with {reply}"
        return not reply.startswith("W")

    def run_to(self, addresses):
        for address in addresses:
            self.ask(f"Z0,{address:x},1")
        alive = self.resume("c")
        for address in addresses if alive else []:
            self.ask(f"z0,{address:x},1")
        return alive

    def memory(self, address, size):
        return bytes.fromhex(self.ask(f"m{address:x},{size:x}"))


def number(data):
    return int.from_bytes(data, "little")


class AArch64State:
    """The registers at one stop, by DWARF's numbers. On entry, `link` has the return address."""

    word, stack_pointer, link, preserved = 8, 31, 30, [*range(19, 30), *range(72, 80)]

    def __init__(self, stub):
        self.stub, self.general = stub, bytes.fromhex(stub.ask("g"))
        self.pc = number(self.general[256:264])

    def register(self, n):
        return self.general[8 * n : 8 * n + 8] if n < 32 else bytes.fromhex(self.stub.ask(f"p{n - 64 + 34:x}"))

    def value(self, n):
        return number(self.register(n)[: self.word])

    def code_address(self, value):
        return value


class Call0State(AArch64State):
    """For QEMU's lx106 core."""

    word, stack_pointer, link, preserved = 4, 1, 0, [12, 13, 14, 15]
    PC = 16  # Among the words that the stub gives.

    def __init__(self, stub):
        self.stub, self.general = stub, bytes.fromhex(stub.ask("g"))
        self.pc = number(self.word_at(self.PC))

    def word_at(self, index):
        return self.general[4 * index : 4 * index + 4]

    def register(self, n):
        return self.word_at(n)


class WindowedState(Call0State):
    """For QEMU's de233_fpu core, which has 32 address registers, and float registers of two words."""

    link, preserved = 8, []
    PC, FIRST_ADDRESS, WINDOW_BASE, THREAD_POINTER, FIRST_FLOAT = 0, 1, 37, 42, 52

    def register(self, n):
        if n == THREAD_POINTER_IN_DWARF:
            return self.word_at(self.THREAD_POINTER)
        if n >= 48:
            return self.word_at(self.FIRST_FLOAT + 2 * (n - 48))
        return self.word_at(self.FIRST_ADDRESS + (n + 4 * number(self.word_at(self.WINDOW_BASE))) % 32)

    def code_address(self, value):
        return value & 0x3FFFFFFF


STATES = {"aarch64": AArch64State, "esp8266": Call0State, "esp32": WindowedState}


class Activation:
    """What a function was given when it was called, and so what unwinding from within it must find."""

    def __init__(self, state):
        self.entry = {n: state.value(n) for n in [*range(16 if state.word == 4 else 32), *state.preserved]}
        self.cfa = state.value(state.stack_pointer)
        self.return_address = state.code_address(state.value(state.link))


def steps(emulator, name, program, ranges):
    """Yields the state and the activation at each instruction that the program executes within these ranges.

    Each range is a function. The last field says whether a call has just returned.
    """
    starts = {start for start, _ in ranges}
    addresses = {address for start, end in ranges for address in range(start, end)}
    with waiting_qemu(emulator, program) as path:
        stub, stack = Stub(path), []
        alive, outside = stub.run_to(starts), False
        while alive:
            state, returned = STATES[name](stub), outside
            while stack and (state.pc, state.value(state.stack_pointer)) == (stack[-1].return_address, stack[-1].cfa):
                stack.pop()
                returned = True
            outside = state.pc not in addresses
            if outside:
                back = {state.code_address(state.value(state.link))} & addresses
                alive = stub.run_to(starts | back)
                continue
            if state.pc in starts and not is_loop_back(state, stack):
                stack.append(Activation(state))
                returned = False
            yield state, stack[-1], returned
            alive = stub.resume("s")


def is_loop_back(state, stack):
    """Whether a function's first instruction has been reached by a jump, which leaves the activation as it is."""
    now = state.code_address(state.value(state.link)), state.value(state.stack_pointer)
    return bool(stack) and now == (stack[-1].return_address, stack[-1].cfa)
