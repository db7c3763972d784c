"""The hardware's rules that can be checked without running a kernel."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from pyllc.support.errors import CompileError
from pyllc.targets.r600.gpus import Gpu
from pyllc.targets.r600.limits import TRANS_CYCLES, VECTOR_CYCLES
from pyllc.targets.r600.mc.codes import MULTIPLIES, TRANSCENDENTALS, VECTOR_ONLY
from pyllc.targets.r600.mc.instructions import Alu, Fetch, Flow
from pyllc.targets.r600.memories import MOST_LDS_BYTES
from pyllc.targets.r600.registers import MOST_GPRS, TRANS
from pyllc.targets.r600.simulator.opcodes import ALU, LDS
from pyllc.targets.r600.simulator.reader import Group, Kernel, Program

REGISTERS: Final = ("T", "relative")
CONSTANTS: Final = ("KC0", "KC1", "literal", "inline")
NEEDS: Final = {"FMA": "fma", "MUL_INT24": "cayman", "MULADD_INT24": "cayman"}
PUSHED: Final = -1  # On the stack, where a loop has its address.
Faults = Iterator[str]


def check(program: Program) -> None:
    for name, kernel in program.kernels.items():
        for fault in _kernel_faults(kernel, program.gpu):
            raise CompileError(f"kernel '{name}' breaks a rule of {program.gpu.name}: {fault}")


def _kernel_faults(kernel: Kernel, gpu: Gpu) -> Faults:
    yield from _layout_faults(kernel)
    yield from _resource_faults(kernel)
    yield from _stack_faults(kernel, gpu)
    for flow in kernel.flow:
        if flow.op == "TEX":
            yield from _fetch_faults(kernel.fetches[flow.target])
        elif flow.op.startswith("ALU"):
            yield from _clause_faults(flow, kernel.alu[flow.target], gpu)


def _layout_faults(kernel: Kernel) -> Faults:
    alu = {start: sum([group.words for group in clause]) for start, clause in kernel.alu.items()}
    fetches = {start: len(clause) for start, clause in kernel.fetches.items()}
    place = len(kernel.flow)
    for start in kernel.clause_order:
        if start != place or (start in fetches and start % 2):
            yield f"the clause labelled {start} is at {place}, or fetches at an odd address"
        place += alu[start] if start in alu else 2 * fetches[start]
    ops = [flow.op for flow in kernel.flow]
    if "CF_END" not in ops or set(ops[ops.index("CF_END") + 1 :]) - {"PAD"} or "PAD" in ops[: ops.index("CF_END")]:
        yield "the control flow does not end in one CF_END and its padding"
    for address, flow in enumerate(kernel.flow):
        sizes, most = (fetches, 16) if flow.op == "TEX" else (alu, 128)
        if flow.count and (sizes.get(flow.target) != flow.count or flow.count > most):
            yield f"no clause of that size at that address, or one longer than {most}: {flow.text}"
        if any([lock.start % 16 or len(lock) not in (0, 16, 32) for lock in flow.locks.values()]):
            yield f"a lock is not one or two lines of 16 constants: {flow.text}"
        if flow.ends and set(ops[address + 1 :]) - {"POP", "CF_END", "PAD"}:
            yield f"the end-of-program bit stops the lanes that have more to do: {flow.text}"


def _resource_faults(kernel: Kernel) -> Faults:
    operands = [operand for flow in kernel.flow for operand in [*flow.data, flow.address]]
    for fetch in [fetch for clause in kernel.fetches.values() for fetch in clause]:
        operands += [*fetch.destinations, fetch.address]
    for alu in [alu for clause in kernel.alu.values() for group in clause for alu in group.instructions]:
        operands += [*alu.sources, None if alu.masked else alu.destination]
    highest = max([operand.index for operand in operands if operand and operand.kind in REGISTERS], default=-1)
    if highest >= kernel.gprs:
        yield f"uses T{highest} but declares {kernel.gprs} GPRs"
    if kernel.gprs > MOST_GPRS or kernel.lds_bytes > MOST_LDS_BYTES:
        yield f"declares {kernel.gprs} GPRs and {kernel.lds_bytes} bytes of LDS"


def _popped(stack: list[int], count: int) -> list[int] | None:
    return stack[: len(stack) - count] if stack[len(stack) - count :] == [PUSHED] * count else None


def _stack_faults(kernel: Kernel, gpu: Gpu) -> Faults:
    """Every instruction can fall through, so each address has one stack."""
    stacks: list[list[int]] = [[]]
    for address, flow in enumerate(kernel.flow):
        stack, op = stacks[-1], flow.op
        loops = [entry for entry in stack if entry != PUSHED]
        too_deep = gpu.needs_plain_push(len(loops), stack.count(PUSHED))
        breaks = op in ("LOOP_BREAK", "CONTINUE")
        faults = {
            "needs PUSH and a plain ALU at this depth": op == "ALU_PUSH_BEFORE" and too_deep,
            "does not name its END_LOOP": breaks and (not loops or flow.target != kernel.flow[loops[-1]].target - 1),
            "does not name the next instruction": op in ("PUSH", "POP") and flow.target != address + 1,
            "has no push to invert against": op == "ELSE" and _popped(stack, 1) is None,
            "leaves something on the stack": op == "CF_END" and bool(stack),
            "does not match the top of the stack": op == "END_LOOP"
            and (stack[-1:] != [flow.target - 1] or kernel.flow[flow.target - 1].target != address + 1),
        }
        after = _popped(stack, flow.pops if op == "POP" else int(op == "ALU_POP_AFTER"))
        faults["pops what was not pushed"] = after is None
        after = after or []
        if op in ("PUSH", "ALU_PUSH_BEFORE", "LOOP_START_DX10"):
            after = [*after, address if op == "LOOP_START_DX10" else PUSHED]
        needed = gpu.stack_entries(len(after) - after.count(PUSHED), after.count(PUSHED))
        faults[f"needs a stack of {needed}"] = needed > kernel.stack
        yield from [f"{flow.text} (at {address}) {fault}" for fault, found in faults.items() if found]
        stacks.append(after[:-1] if op == "END_LOOP" else after)
    for address, flow in enumerate(kernel.flow):
        if flow.op in ("JUMP", "ELSE"):
            if not address < flow.target < len(kernel.flow) or kernel.flow[flow.target].op == "PAD":
                yield f"{flow.text} (at {address}) does not jump forward to an instruction"
            elif _popped(stacks[address], flow.pops) != stacks[flow.target]:
                yield f"{flow.text} (at {address}) arrives with the wrong stack"


def _fetch_faults(clause: list[Fetch]) -> Faults:
    for at, fetch in enumerate(clause):
        if any([fetch.address in earlier.destinations for earlier in clause[:at]]):
            yield f"the address is fetched in the same clause: {fetch.text}"
        if fetch.offset > 0xFFFF:
            yield f"the offset has more than 16 bits: {fetch.text}"


def _clause_faults(flow: Flow, clause: list[Group], gpu: Gpu) -> Faults:
    """PV, PS, AR and the LDS queue all start a clause undefined."""
    previous: list[int] = []
    has_address, queued, mask_updates = False, 0, 0
    for group in clause:
        faults = list(_group_faults(group, gpu))
        instructions = group.instructions
        sources = [source for alu in instructions for source in alu.sources]
        operands = sources + [alu.destination for alu in instructions if alu.destination]
        loads_address = any([alu.op == "MOVA_INT" for alu in instructions])
        if any([source.kind == "previous" and source.channel not in previous for source in sources]):
            faults.append("reads a PV or PS that the group before does not make")
        if any([source.kind in flow.locks and source.index >= len(flow.locks[source.kind]) for source in sources]):
            faults.append("reads a constant that the clause does not lock")
        if any([operand.kind == "relative" for operand in operands]) and (loads_address or not has_address):
            faults.append("AR is not set by an earlier group of the clause, or is set in this one")
        reads = sum([source.kind == "OQAP" for source in sources])
        if reads > min(queued, 1):
            faults.append("reads OQAP twice, or with nothing queued")
        mask_updates += sum([alu.sets_mask for alu in instructions])
        if mask_updates > 1:
            faults.append("a second update of the mask in one clause")
        yield from [f"{fault}: {' | '.join([alu.text for alu in instructions])}" for fault in faults]
        previous = [alu.slot for alu in instructions if alu.op in ALU]
        has_address = has_address or loads_address
        queued += sum([alu.op.endswith("_RET") for alu in instructions]) - reads
    if queued:
        yield f"leaves a value in the LDS queue: {flow.text}"


def _group_faults(group: Group, gpu: Gpu) -> Faults:
    instructions = group.instructions
    slots = [alu.slot for alu in instructions]
    sources = [source for alu in instructions for source in alu.sources]
    if not instructions[-1].last:
        yield "the clause ends inside a group"
    if slots != sorted(set(slots)):
        yield "the slots are not distinct and in the order x, y, z, w, trans"
    used = max([source.channel + 1 for source in sources if source.kind == "literal"], default=0)
    if len(group.literals) != used + used % 2:
        yield f"{len(group.literals)} literals follow a group that takes {used + used % 2}"
    if len({(each.kind, each.index, each.channel // 2) for each in sources if each.kind in ("KC0", "KC1")}) > 2:
        yield "reads more than two halves of constants"
    if sum([alu.op.startswith(("PRED_SET", "LDS_", "GROUP_BARRIER")) for alu in instructions]) > 1:
        yield "more than one PRED_SET, LDS operation or barrier"
    written = [alu.destination for alu in instructions if alu.destination and not alu.masked]
    if len(written) != len(set(written)):
        yield "writes a register twice"
    for alu in instructions:
        yield from _instruction_faults(alu, gpu)
        if gpu.cayman and (alu.op in MULTIPLIES or alu.op in TRANSCENDENTALS):
            copies = {other.slot for other in instructions if other.op == alu.op and other.sources == alu.sources}
            if not copies >= set(range(4 if alu.op in MULTIPLIES else 3)):
                yield f"{alu.op} is not repeated in the slots that it takes"
    yield from _port_faults(instructions)


def _instruction_faults(alu: Alu, gpu: Gpu) -> Faults:
    expected = _source_count(alu.op)
    if (alu.op in NEEDS and NEEDS[alu.op] not in gpu.features) or (alu.op == "RECIP_UINT" and gpu.cayman):
        yield f"there is no {alu.op}"
    if len(alu.sources) != expected or any([source.kind in ("AR.x", "PredicateBit") for source in alu.sources]):
        yield f"{alu.op} takes {expected} sources"
    if alu.destination is not None and not alu.masked and alu.destination.kind not in REGISTERS:
        yield "not a destination"
    if alu.slot == TRANS and (alu.op in VECTOR_ONLY or alu.op in LDS):
        yield f"{alu.op} cannot run in the trans slot"
    if expected == 3 and (alu.masked or any([source.absolute for source in alu.sources])):
        yield "an opcode with three sources has no write mask or absolute value"
    if alu.op in LDS and any([source.negated or source.absolute for source in alu.sources]):
        yield "an LDS operation has no source modifiers"
    if alu.swizzle > 1 and any([source.kind == "OQAP" for source in alu.sources]):
        yield "OQAP with a swizzle other than 012 and 021"


def _port_faults(instructions: list[Alu]) -> Faults:
    """In each of three cycles, each channel delivers one register. The trans slot reads its constants first."""
    ports: dict[tuple[int, int], tuple[str, int]] = {}
    for alu in instructions:
        trans = alu.slot == TRANS
        places = [(each.kind, each.index, each.channel) for each in alu.sources]
        constants = sum([kind in CONSTANTS for kind, _, _ in places])
        if trans and (constants > 2 or alu.swizzle >= len(TRANS_CYCLES)):
            yield "three constants or a vector swizzle in the trans slot"
            return
        for n, (kind, index, channel) in enumerate(places[:3]):
            cycle = (TRANS_CYCLES if trans else VECTOR_CYCLES)[alu.swizzle][n]
            if trans and kind in (*REGISTERS, "previous") and cycle < constants:
                yield "the trans slot reads a register in a cycle that its constants take"
            shared = not trans and n == 1 and places[1] == places[0]
            if kind in REGISTERS and not shared and ports.setdefault((cycle, channel), (kind, index)) != (kind, index):
                yield "two registers need the same read port"


def _source_count(op: str) -> int:
    if op in ALU:
        return len(ALU[op].sources)
    if op not in LDS:
        return 0
    if "READ" in op:
        return 1
    return 3 if "CMPST" in op else 2
