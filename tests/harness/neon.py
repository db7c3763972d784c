"""The intrinsics of clang's arm_neon.h and arm_fp16.h up to Armv8.6, as cases in C."""

import re
from collections.abc import Iterator

from harness.cases import Case
from harness.tools import run

HEADERS = "#include <arm_acle.h>\n#include <arm_fp16.h>\n#include <arm_neon.h>\n"
FUNCTION = r'target\("%s"\)\)\) (\w+) (v\w+)\((.*?)\) \{'
MACRO = re.compile(r"^#define (v\w+)\((.*?)\) __extension__ \(\{(.*)$", re.M)
LATER_ARCHITECTURES = re.compile(
    r"f16|vbf|vmmla|mf8|p64|p128|dot|lah|lsh|cmla|cadd|xar|luti|sm3|vldap|vstl|vreinterpret|vcreate"
)
ARMV8_6 = "-march=armv8.6-a+fp16+fp16fml+aes+sha3+sm4+rng+memtag"
AFTER_ARMV8_6 = re.compile(r"mf8|luti|vldap|vstl|vreinterpret|vcreate|vam(ax|in)|vscale|_fpm|vmmlaq_f16")
# These have a rule for each width of lane. Their forms for one lane, or for the upper half, use the same rules.
RULE_FOR_EACH_WIDTH = re.compile(
    r"t_v(q|r[^e]|rec|h|p|cvt|abd|addl?v|m..v|ca|cls|mulx|shl|s[lr]i|[su]qadd|tb)(?!.*_(lane|high))"
)


def lanes(type_name: str) -> tuple[str, int]:
    return {"float16": ("f", 2), "float32": ("f", 4), "float64": ("f", 8)}.get(type_name[:7]) or (
        "i",
        int((re.findall(r"\d+", type_name) or [8])[0]) // 8,
    )


def signatures(features: str = "neon", *flags: str) -> Iterator[tuple[str, str, list[str | None]]]:
    """Name, result type and parameter types; None for a pointer or a constant."""
    header = run("clang-22", "--target=aarch64-linux-gnu", *flags, "-xc", "-E", "-dD", "-", input=HEADERS).stdout
    for result, name, parameters in re.findall(FUNCTION % features, header):
        yield name, result, [parameter.split()[0] for parameter in parameters.split(",")]
    for name, parameters, body in MACRO.findall(header):
        result = re.search(r"(\w+) __ret\w*;", body)
        typed = (re.search(rf"(\w+) __s\w+ = {parameter.strip()};", body) for parameter in parameters.split(","))
        yield name, result[1] if result else "void", [found and found[1] for found in typed]


def intrinsic(name: str, result: str, parameters: list[str | None]) -> Case:
    pointers, arguments = iter(["pa", "pb", "pc", "pc + 64"]), []
    single_lane = any(re.search(r"64x1(x\d)?_t", parameter or "") for parameter in parameters)
    single_lane |= re.search("cmla.*(lane_f32|f64)", name) is not None  # One complex number fills the register.
    for at, parameter in enumerate(parameters):
        if parameter:
            arguments.append(f"*({parameter} *)({next(pointers)})")
        elif at == 0:
            arguments.append("out" if result == "void" else next(pointers))
        elif re.search("dot.*laneq", name):
            arguments.append("3")  # For a lane of the lower half, clang loads only that half.
        else:
            arguments.append("0" if single_lane and "_n_" not in name else "1")
    store = "" if result == "void" else f"*({result} *)out = "
    text = f"void t_{name}(void *out, void *pa, void *pb, void *pc) {{ {store}{name}({', '.join(arguments)}); }}"
    return Case(f"t_{name}", text, lanes(next(filter(None, parameters), result)), lanes(result))


def all_cases() -> list[Case]:
    return list(
        {name: intrinsic(name, *rest) for name, *rest in signatures() if not LATER_ARCHITECTURES.search(name)}.values()
    )


def extension_cases() -> list[Case]:
    """Those of Armv8.1 to 8.6 that compute. Of the forms for one lane, those that have rules of their own."""
    earlier = {case.name for case in all_cases()}
    cases = {
        name: intrinsic(name, *rest) for name, *rest in signatures('[^"]*', ARMV8_6) if not AFTER_ARMV8_6.search(name)
    }
    left_out = re.compile(r"t_v(ld|st|dup|[gs]et|copy|ext|zip|uzp|trn|rev|mov|combine)|t_v(?!dot|fmaq|mulq).*_lane")
    return [case for case in cases.values() if case.name not in earlier and not left_out.match(case.name)] + ACLE


def _acle(name: str, reads: tuple[str, int], body: str, writes: tuple[str, int] = ("i", 8)) -> Case:
    text = f"void t_{name}(unsigned long *out, unsigned long *a, unsigned long *b, void *c) {{ {body}; }}"
    return Case(f"t_{name}", text, reads, writes)


def _exclusive(ty: str, load: str, store: str) -> Case:
    cell = f"{ty} *cell = ({ty} *)out, old; *cell = *({ty} *)a"
    loop = f"do old = __builtin_arm_{load}(cell); while (__builtin_arm_{store}(old * 3 + *({ty} *)b, cell))"
    return _acle(f"{load}_{ty.replace(' ', '')}", ("i", 8), f"{cell}; {loop}; *({ty} *)(out + 4) = old")


ACLE = [
    *[
        _exclusive(ty, *pair)
        for ty in ("signed char", "short", "int", "long", "__int128")
        for pair in (("ldrex", "strex"), ("ldaex", "stlex"))
    ],
    *[
        _acle(name + suffix, ("f", size), f"*({ty} *)out = __{name}{suffix}(*({ty} *)a)", ("f", size))
        for name in ("rint32z", "rint32x", "rint64z", "rint64x")
        for suffix, ty, size in (("f", "float", 4), ("", "double", 8))
    ],
    _acle("jcvt", ("f", 8), "*out = __jcvt(*(double *)a)"),
    _acle("rndr", ("i", 8), "uint64_t x, y; out[0] = __rndr(&x), out[1] = __rndrrs(&y), out[2] = x != y"),
    _acle(
        "cleared", ("i", 8), "__builtin_arm_ldrex(out); __builtin_arm_clrex(); out[1] = __builtin_arm_strex(*a, out)"
    ),
    _acle("subp", ("i", 8), "*out = __arm_mte_ptrdiff((char *)*a, (char *)*b)"),
    _acle("gmi", ("i", 8), "*out = __arm_mte_exclude_tag((char *)*a, *b)"),
    _acle("addg", ("i", 8), "*out = (unsigned long)__arm_mte_increment_tag((char *)*a, 3)"),
    _acle("irg", ("i", 8), "*out = (unsigned long)__arm_mte_create_random_tag((char *)*a, *b | 0xFFFB)"),
    _acle("tags", ("i", 8), "__arm_mte_set_tag(out); *out = __arm_mte_get_tag(out) == out"),
]
