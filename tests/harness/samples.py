"""Small modules, and a way to run the command."""

import subprocess

ADD = "define i32 @add(i32 %a, i32 %b) {\n  %r = add i32 %a, %b\n  ret i32 %r\n}\n"
KERNEL = """define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %a) {
  store i32 %a, ptr addrspace(1) %p
  ret void
}
"""
UNDOMINATED = "define i32 @f() {\n  %a = add i32 %b, 1\n  %b = add i32 1, 1\n  ret i32 %a\n}\n"


def many(functions, length=60):
    """Enough work for several workers."""
    steps = "".join(f"  %v{n + 1} = {'mul' if n % 2 else 'xor'} i64 %v{n}, %v{n // 2}\n" for n in range(length))
    return "".join(f"define i64 @f{n}(i64 %v0) {{\n{steps}  ret i64 %v{length}\n}}\n" for n in range(functions))


def command(*args, stdin=ADD, program="pyllc", **options):
    data = stdin.encode() if isinstance(stdin, str) else stdin
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 120, **options}
    done = subprocess.run([program, *map(str, args)], input=data, **options)
    done.stdout, done.stderr = [(each or b"").decode(errors="replace") for each in (done.stdout, done.stderr)]
    assert "Traceback" not in done.stderr
    return done


def output(*args, **options):
    done = command(*args, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def refusal(*args, **options):
    done = command(*args, **options)
    assert (done.returncode, done.stdout) == (1, "") and "error: " in done.stderr
    return done.stderr
