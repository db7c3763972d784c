"""Gives a tail call that branches to a shared return a return of its own, so that it can leave the function.

  %r = tail call i32 @g()                    %r = tail call i32 @g()
  br label %done                     =>      ret i32 %r
done: %v = phi [%r, ...]; ret i32 %v
"""

from __future__ import annotations

from pyllc.ir import module as ir


def duplicate_returns(blocks: list[ir.BasicBlock]) -> None:
    returns = {block.name: block.instructions for block in blocks if block.instructions[-1].opcode == "ret"}
    incoming: dict[str, dict[str, ir.Value]] = {}  # Each shared phi's operands, by predecessor.
    for block in blocks:
        code = block.instructions
        shared = returns.get(code[-1].labels[0]) if _ends_in_tail_call(code) else None
        if shared is None:
            continue
        if len(shared) == 1 and not shared[0].operands:
            code[-1] = shared[0]
        elif _returns_its_phi(shared):
            phi = shared[0]
            if phi.name not in incoming:
                incoming[phi.name] = dict(zip(phi.labels, phi.operands, strict=True))
            value = incoming[phi.name][block.name]
            if _is_result_of(value, code[-2]):
                code[-1] = ir.Instruction("ret")
                code[-1].operands = [value]


def _ends_in_tail_call(code: list[ir.Instruction]) -> bool:
    """Whether a `tail` call of a real function is followed by an unconditional branch."""
    if len(code) < 2 or code[-1].opcode != "br" or code[-1].operands or "tail" not in code[-2].words:
        return False
    callee = code[-2].operands[0]
    return not (isinstance(callee, ir.Address) and callee.name.startswith("llvm."))


def _returns_its_phi(code: list[ir.Instruction]) -> bool:
    if len(code) != 2 or code[0].opcode != "phi" or not code[1].operands:
        return False
    return _is_result_of(code[1].operands[0], code[0])


def _is_result_of(value: ir.Value, instruction: ir.Instruction) -> bool:
    return isinstance(value, ir.Local) and value.name == instruction.name
