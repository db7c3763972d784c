"""Spells portable functions as a module for a platform or for the host.

Portable text is LLVM IR with three additions that mean the same everywhere:
- `iPTR` is the integer as wide as a pointer.
- `PTR(n)` is a constant of that type. Of the 32-bit `n`, the top bits stay at the top and the small rest at the bottom.
- `@asm.NAME` and `@asm.NAME.volatile` are the snippets of `assembly`.
"""

import re

from harness.random_ir.assembly import SNIPPETS
from harness.random_ir.inputs import MEMORY_SIZE
from harness.random_ir.values import signed

HOST = "host"
PROMISES = re.compile(
    r"\b(nsw|nuw|exact|disjoint|nneg|samesign|inbounds|nusw|nnan|ninf) |\brange\(.*?\)|, !range !\{.*?\}"
)


def without_promises(text: str) -> str:
    """The same program with less poison, which leaves the host's compiler less to get wrong."""
    return PROMISES.sub("", text)


def pointer_constant(number: int, bits: int) -> str:
    rest = signed(number, 16)
    return str(signed((number - rest << bits - 32) + rest, bits))


def inline_assembly(name: str, volatile: bool, platform: str) -> str:
    snippet = SNIPPETS[name]
    text, constraints = {"aarch64": snippet.aarch64, "esp32": snippet.esp32}.get(platform) or snippet.xtensa
    lines = text.replace("; ", r"\0A")
    return f'asm {"sideeffect " if volatile else ""}"{lines}", "{constraints}"'


def spell(text: str, platform: str) -> str:
    bits = 64 if platform in (HOST, "aarch64") else 32
    text = re.sub(r"PTR\((-?\d+)\)", lambda match: pointer_constant(int(match[1]), bits), text)
    text = text.replace("iPTR", f"i{bits}")
    if platform != HOST:
        return re.sub(r"@asm\.(\w+)(\.volatile)?", lambda m: inline_assembly(m[1], bool(m[2]), platform), text)
    for name, snippet in SNIPPETS.items():
        text = text.replace(f"@asm.{name}.volatile", f"@asm.{name}")
        text += f"\ndefine internal i32 @asm.{name}(i32 %x) {{\n  %y = {snippet.meaning}\n  ret i32 %y\n}}"
    return text


def byte_string(data: bytes) -> str:
    return f'[{len(data)} x i8] c"\\' + data.hex("\\") + '"'


def module(functions: dict[str, str], memories: list[bytes], platform: str, shows_memory: bool) -> str:
    """The functions, and the tables that `runtime/random_driver.c` reads."""
    table = ", ".join(f"ptr @{name}" for name in functions)
    return f"""{spell(chr(10).join(functions.values()), platform)}
@functions = constant [{len(functions)} x ptr] [{table}], align 8
@function_count = constant i32 {len(functions)}, align 4
@shows_memory = constant i32 {int(shows_memory)}, align 4
@round_count = constant i32 {len(memories)}, align 4
@memories = constant {byte_string(b"".join(memories))}, align 16
"""


def with_constant_inputs(name: str, text: str, rounds: int) -> str:
    """The function behind a wrapper that gives it each round's memory as a constant, for `opt` to fold."""
    cases = " ".join(f"i32 {n}, label %round{n}" for n in range(rounds))
    blocks = "".join(
        f"""round{n}:
  %from{n} = getelementptr i8, ptr @memories, i32 {n * MEMORY_SIZE}
  call void @llvm.memcpy(ptr %m, ptr %from{n}, i32 {MEMORY_SIZE}, i1 false)
  call void @{name}.body(ptr %m) alwaysinline
  ret void
"""
        for n in range(rounds)
    )
    # A volatile access would keep its value from being folded.
    body = text.replace(f"void @{name}(", f"internal void @{name}.body(").replace(" volatile ", " ")
    return (
        f"{body}\ndefine void @{name}(ptr %m, i32 %round) {{\n  switch i32 %round, label %round0 [{cases}]\n{blocks}}}"
    )
