"""Random C signatures, to be called across compilers."""

import random

SCALARS = ["signed char", "unsigned char", "short", "unsigned short", "int", "long long", "float", "double"]
AARCH64_SCALARS = ["long double", "__int128"]
PROMOTED = ["int", "long long", "double"]
FUNCTIONS = 40


def sources(rng: random.Random, platform: str, variadic: bool) -> tuple[str, str]:
    """A caller and a callee; the callee checks its arguments and the caller the result."""
    aarch64 = platform == "aarch64"
    scalars, records = SCALARS + AARCH64_SCALARS * aarch64, {}
    for n in range(12):
        uniform = [rng.choice(["float", "double"])] * rng.randint(1, 5)
        records[f"struct S{n}"] = uniform if n % 3 == 0 else rng.choices(scalars, k=rng.choice([1, 2, 2, 3, 4, 9]))
        if platform == "esp32" or n > 8:  # On esp32 the other side is llc, which passes small structs unlike GCC.
            records[f"struct S{n}"] += ["int"] * 7
    # clang-22 returns every Xtensa struct through memory; GCC does so only above 16 bytes.
    returnable = [name for name, fields in records.items() if aarch64 or fields.count("int") >= 7]

    def value(kind: str) -> str | list:
        if kind in records:
            return [value(field) for field in records[kind]]
        return (
            f"({kind})({rng.randint(-999, 999)}.25)"
            if kind.endswith(("float", "double"))
            else f"({kind}){rng.getrandbits(63) - 2**62}LL"
        )

    def literal(kind: str, v: str | list) -> str:
        return f"({kind}){{{', '.join(v)}}}" if kind in records else v

    def differs(name: str, v: str | list) -> str:
        return " || ".join(f"{name}.f{i} != {x}" for i, x in enumerate(v)) if isinstance(v, list) else f"{name} != {v}"

    header = ["#include <stdarg.h>", "#include <stdio.h>", "extern int wrong;"]
    header += [
        f"{name} {{ {' '.join(f'{t} f{i};' for i, t in enumerate(fields))} }};" for name, fields in records.items()
    ]
    caller, callee, calls = ["int wrong;"], [], []
    for n in range(FUNCTIONS):
        kinds = rng.choices(scalars * 2 + list(records), k=rng.choice([1, 2, 4, 7, 12, 20]))
        rest = (
            rng.choices(PROMOTED * 3 + list(records) * aarch64, k=rng.randint(1, 10)) if variadic and n % 3 == 0 else []
        )
        kinds += ["int"] * bool(rest)
        returned = rng.choice(scalars + returnable)
        values, answer = [value(kind) for kind in kinds + rest], value(returned)
        signature = f"{returned} f{n}({', '.join(f'{k} p{i}' for i, k in enumerate(kinds))}{', ...' * bool(rest)})"
        header.append(signature + ";")
        body = [f"va_list list; va_start(list, p{len(kinds) - 1});"] * bool(rest)
        body += [f"{kind} p{i} = va_arg(list, {kind});" for i, kind in enumerate(rest, len(kinds))]
        body += [f"if ({differs(f'p{i}', v)}) wrong = {i + 1};" for i, v in enumerate(values)]
        callee.append(f"{signature} {{\n  " + "\n  ".join(body) + f"\n  return {literal(returned, answer)};\n}}")
        arguments = ", ".join(literal(kind, v) for kind, v in zip(kinds + rest, values, strict=True))
        calls.append(
            f"  {{ wrong = 0; {returned} r = f{n}({arguments});\n    if ({differs('r', answer)}) wrong = -1;\n"
            f'    if (wrong) printf("f{n} argument %d\\n", wrong); }}'
        )
    caller += ["int main(void) {", *calls, '  puts("done");', "  return 0;", "}"]
    return "\n".join(header + caller) + "\n", "\n".join(header + callee) + "\n"
