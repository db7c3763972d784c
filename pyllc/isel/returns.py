"""Gives a tail call that branches to a shared return a return of its own, so that it can leave the function."""

from __future__ import annotations

from pyllc.ir import module as ir


def duplicate_returns(body: list[ir.BasicBlock]) -> None:
    returns = {block.name: block.instructions for block in body if block.instructions[-1].opcode == "ret"}
    incoming: dict[str, dict[str, ir.Value]] = {}
    for block in body:
        code = block.instructions
        if len(code) < 2 or code[-1].opcode != "br" or code[-1].operands or "tail" not in code[-2].words:
            continue
        shared = returns.get(code[-1].labels[0])
        if shared is None or len(shared) > 2:
            continue
        phi, ret = shared[0], shared[-1]
        if phi is not ret:
            value = ret.operands[0] if ret.operands else None
            if phi.opcode != "phi" or not isinstance(value, ir.Local) or value.name != phi.name:
                continue
            if phi.name not in incoming:
                incoming[phi.name] = dict(zip(phi.labels, phi.operands, strict=True))
            value = incoming[phi.name][block.name]
            if not isinstance(value, ir.Local) or value.name != code[-2].name:
                continue
            ret = ir.Instruction("ret")
            ret.operands = [value]
        elif ret.operands:
            continue
        callee = code[-2].operands[0]
        if not (isinstance(callee, ir.Address) and callee.name.startswith("llvm.")):
            code[-1] = ret
