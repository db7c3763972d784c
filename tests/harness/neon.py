"""Every Armv8.0 intrinsic of clang's arm_neon.h, as cases in C."""

import re
from collections.abc import Iterator

from harness.cases import Case
from harness.tools import run

FUNCTION = re.compile(r'target\("neon"\)\)\) (\w+) (v\w+)\((.*?)\) \{')
MACRO = re.compile(r"^#define (v\w+)\((.*?)\) __extension__ \(\{(.*)$", re.M)
LATER_ARCHITECTURES = re.compile(
    r"f16|vbf|vmmla|mf8|p64|p128|dot|lah|lsh|cmla|cadd|xar|luti|sm3|vldap|vstl|vreinterpret|vcreate"
)
# These have a rule for each width of lane. Their forms for one lane, or for the upper half, use the same rules.
RULE_FOR_EACH_WIDTH = re.compile(
    r"t_v(q|r[^e]|rec|h|p|cvt|abd|addl?v|m..v|ca|cls|mulx|shl|s[lr]i|[su]qadd|tb)(?!.*_(lane|high))"
)


def lanes(type_name: str) -> tuple[str, int]:
    return {"float32": ("f", 4), "float64": ("f", 8)}.get(type_name[:7]) or (
        "i",
        int((re.findall(r"\d+", type_name) or [8])[0]) // 8,
    )


def signatures() -> Iterator[tuple[str, str, list[str | None]]]:
    """Name, result type and parameter types; None for a pointer or a constant."""
    header = run(
        "clang-22", "--target=aarch64-linux-gnu", "-xc", "-E", "-dD", "-", input="#include <arm_neon.h>"
    ).stdout
    for result, name, parameters in FUNCTION.findall(header):
        yield name, result, [parameter.split()[0] for parameter in parameters.split(",")]
    for name, parameters, body in MACRO.findall(header):
        result = re.search(r"(\w+) __ret\w*;", body)
        typed = (re.search(rf"(\w+) __s\w+ = {parameter.strip()};", body) for parameter in parameters.split(","))
        yield name, result[1] if result else "void", [found and found[1] for found in typed]


def intrinsic(name: str, result: str, parameters: list[str | None]) -> Case:
    pointers, arguments = iter(["pa", "pb", "pc", "pc + 64"]), []
    single_lane = any(re.search(r"64x1(x\d)?_t", parameter or "") for parameter in parameters)
    for at, parameter in enumerate(parameters):
        if parameter:
            arguments.append(f"*({parameter} *)({next(pointers)})")
        elif at == 0:
            arguments.append("out" if result == "void" else next(pointers))
        else:
            arguments.append("0" if single_lane and "_n_" not in name else "1")
    store = "" if result == "void" else f"*({result} *)out = "
    text = f"void t_{name}(void *out, void *pa, void *pb, void *pc) {{ {store}{name}({', '.join(arguments)}); }}"
    return Case(f"t_{name}", text, lanes(next(filter(None, parameters), result)), lanes(result))


def all_cases() -> list[Case]:
    return list(
        {name: intrinsic(name, *rest) for name, *rest in signatures() if not LATER_ARCHITECTURES.search(name)}.values()
    )
