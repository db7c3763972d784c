"""The instructions as words of 32 bits."""

from __future__ import annotations

from typing import Final

from pyllc.targets.r600.gpus import Gpu
from pyllc.targets.r600.mc.codes import ALU_CODES, ALU_FLOW, FLOW_CODES, LDS_CODES, RAT_CODES, THREE_SOURCES
from pyllc.targets.r600.mc.instructions import INLINE, Alu, AsmOperand, Fetch, Flow
from pyllc.targets.r600.registers import TRANS

SELECTORS: Final = {"KC0": 128, "KC1": 160, "OQAP": 221, "literal": 253, "previous": 254}
FIRST_INLINE: Final = 248
LDS_OPERATION: Final = 0x11
BARRIER: Final = 1 << 31
UNUSED_CHANNEL: Final = 7
FETCH_FORMATS: Final = {1: 0x01, 2: 0x05, 4: 0x0D, 8: 0x1D, 16: 0x22}


def _source(operand: AsmOperand) -> int:
    selector = SELECTORS.get(operand.kind, 0) + operand.index
    channel = operand.channel
    if operand.kind == "inline":
        selector = FIRST_INLINE + list(INLINE.values()).index(operand.index)
    elif channel == TRANS:
        selector = selector + 1
        channel = 0
    return selector | (operand.kind == "relative") << 9 | channel << 10 | operand.negated << 12


def _alu(alu: Alu) -> list[int]:
    sources = [*[_source(source) for source in alu.sources], 0, 0, 0]
    low = sources[0] | sources[1] << 13 | alu.last << 31
    high = alu.swizzle << 18
    if alu.op in LDS_CODES:
        return [low, high | sources[2] | LDS_OPERATION << 13 | LDS_CODES[alu.op] << 21]
    dest = alu.destination
    if dest is not None:
        high |= dest.index << 21 | (dest.kind == "relative") << 28 | dest.channel << 29
    if alu.op in THREE_SOURCES:
        return [low, high | sources[2] | ALU_CODES[alu.op] << 13]
    absolutes = sum([source.absolute << n for n, source in enumerate(alu.sources)])
    return [
        low,
        high | absolutes | alu.sets_mask << 2 | (dest is not None and not alu.masked) << 4 | ALU_CODES[alu.op] << 7,
    ]


def _fetch(fetch: Fetch, gpu: Gpu) -> list[int]:
    whole = not gpu.cayman  # Cayman has no mega-fetch.
    first = (
        0x40 | fetch.buffer << 8 | fetch.address.index << 16 | fetch.address.channel << 24 | whole * fetch.size << 26
    )
    elements = {dest.channel: n for n, dest in enumerate(fetch.destinations)}
    channels = sum([elements.get(channel, UNUSED_CHANNEL) << 3 * channel for channel in range(4)])
    second = fetch.destinations[0].index | channels << 9 | FETCH_FORMATS[fetch.size] << 22 | 1 << 28
    return [first, second, fetch.offset | whole << 19, 0]


def _flow(flow: Flow, gpu: Gpu) -> list[int]:
    if flow.op in ALU_FLOW:
        low, high = flow.locks["KC0"], flow.locks["KC1"]
        locks = len(high) // 16 | low.start // 16 << 2 | high.start // 16 << 10
        return [flow.target | len(low) // 16 << 30, locks | flow.count - 1 << 18 | ALU_FLOW[flow.op] << 26 | BARRIER]
    if flow.address is not None:
        registers = 1 << 13 | flow.data[0].index << 15 | flow.address.index << 23
        if flow.op in RAT_CODES:
            return [registers | RAT_CODES[flow.op] << 4, 0xF << 12 | 0x56 << 22 | BARRIER]
        channels = (1 << len(flow.data)) - 1
        return [registers | (0x14 if gpu.cayman else 2) << 4, channels << 12 | flow.ends << 21 | 0x57 << 22 | BARRIER]
    if flow.op == "PAD" or (flow.ends and gpu.cayman):
        return [0, flow.ends * (0x20 << 22 | BARRIER)]
    return [
        flow.target,
        flow.pops | max(flow.count - 1, 0) << 10 | flow.ends << 21 | FLOW_CODES[flow.op] << 22 | BARRIER,
    ]


def words(instruction: Alu | Fetch | Flow, gpu: Gpu) -> list[int]:
    if isinstance(instruction, Alu):
        return _alu(instruction)
    return _fetch(instruction, gpu) if isinstance(instruction, Fetch) else _flow(instruction, gpu)
