"""One small valid use of each instruction and each target-independent intrinsic of LLVM 22.

The names, and the intrinsics' signatures, come from LLVM's installed headers. A use is the body of a function, with
`; ` between its lines. It reads values that are named after their types (`%i32`, `%v4float`), and its result, `%r`, is
stored. `PTR` is a pointer to ordinary memory, and `SLOT` one to the stack.
"""

import json
import re
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache

from harness.tools import packaged, run


@dataclass(frozen=True)
class Use:
    name: str
    result: str  # The type of `%r`, or `void`.
    body: str
    header: str = ""  # What the function needs after its parameters.


PERSONALITY = "personality ptr @__gxx_personality_v0"
FUNCLETS = "personality ptr @__CxxFrameHandler3"
INVOKE = "invoke void @callee() to label %end unwind label %pad; pad:"
LANDING = f"{INVOKE}; %e = landingpad {{ptr, i32}} cleanup"
CLEANUP = f"{INVOKE}; %t = cleanuppad within none []; cleanupret from %t unwind to caller; end:"
CATCH = (
    f"{INVOKE}; %s = catchswitch within none [label %catch] unwind to caller; "
    "catch:; %t = catchpad within %s [ptr null, i32 64, ptr null]; INSIDE; catchret from %t to label %end; end:"
)
ARMS = "one:; store volatile i32 1, PTR %out; br label %end; end:"
STATEPOINT = (
    "%t = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, "
    'ptr elementtype(i32 ()) @source, i32 0, i32 0, i32 0, i32 0) ["gc-live"(ptr addrspace(1) null)]'
)
COLLECTED = 'gc "statepoint-example"'
PREALLOCATED = (
    "%t = call token @llvm.call.preallocated.setup(i32 1); "
    "%p = call ptr @llvm.call.preallocated.arg(token %t, i32 0) preallocated(i32); "
    "call void @llvm.call.preallocated.teardown(token %t)"
)

# Names, the result's type, the body, and perhaps the header. `OP` is the name.
INSTRUCTIONS = [
    ("add sub mul udiv sdiv urem srem shl lshr ashr and or xor", "i32", "%r = OP i32 %i32, %i32.1"),
    ("fadd fsub fmul fdiv frem", "float", "%r = OP float %float, %float.1"),
    ("fneg freeze", "float", "%r = OP float %float"),
    ("icmp", "i1", "%r = icmp slt i32 %i32, %i32.1"),
    ("fcmp", "i1", "%r = fcmp olt float %float, %float.1"),
    ("select", "i32", "%r = select i1 %i1, i32 %i32, i32 %i32.1"),
    ("trunc", "i8", "%r = trunc i32 %i32 to i8"),
    ("zext sext", "i32", "%r = OP i8 %i8 to i32"),
    ("fptoui fptosi bitcast", "i32", "%r = OP float %float to i32"),
    ("uitofp sitofp", "float", "%r = OP i32 %i32 to float"),
    ("fptrunc", "half", "%r = fptrunc float %float to half"),
    ("fpext", "float", "%r = fpext half %half to float"),
    ("ptrtoint ptrtoaddr", "WORD", "%r = OP PTR %in to WORD"),
    ("inttoptr", "PTR", "%r = inttoptr i32 %i32 to PTR"),
    ("addrspacecast", "ptr addrspace(4)", "%r = addrspacecast PTR %in to ptr addrspace(4)"),
    ("getelementptr", "PTR", "%r = getelementptr i32, PTR %in, i32 %i32"),
    ("load store ret", "i32", "%r = load i32, PTR %in"),
    ("alloca", "i32", "store volatile i32 %i32, SLOT %slot; %r = load volatile i32, SLOT %slot"),
    ("fence", "void", "fence seq_cst"),
    ("cmpxchg", "void", "cmpxchg PTR %out, i32 %i32, i32 %i32.1 seq_cst seq_cst"),
    ("extractelement", "i32", "%r = extractelement <4 x i32> %v4i32, i32 %i32"),
    ("insertelement", "<4 x i32>", "%r = insertelement <4 x i32> %v4i32, i32 7, i32 %i32"),
    ("shufflevector", "<2 x i32>", "%r = shufflevector <4 x i32> %v4i32, <4 x i32> %v4i32.1, <2 x i32> <i32 5, i32 0>"),
    ("insertvalue extractvalue", "i32", "%s = insertvalue {i32} poison, i32 %i32, 0; %r = extractvalue {i32} %s, 0"),
    ("call", "void", "call void @callee()"),
    ("va_arg", "i32", "%r = va_arg PTR %in, i32"),
    ("br phi", "i32", f"br i1 %i1, label %one, label %end; {ARMS}; %r = phi i32 [1, %one], [%i32, %entry]"),
    ("switch", "void", f"switch i32 %i32, label %end [i32 1, label %one i32 5, label %one]; {ARMS}"),
    ("unreachable", "void", "br i1 %i1, label %one, label %end; one:; unreachable; end:"),
    ("indirectbr", "void", f"indirectbr ptr %ptr, [label %one, label %end]; {ARMS}"),
    ("callbr", "void", f'callbr void asm "", "!i"() to label %one [label %end]; {ARMS}'),
    ("invoke landingpad resume", "void", f"{LANDING}; resume {{ptr, i32}} %e; end:", PERSONALITY),
    ("cleanuppad cleanupret", "void", CLEANUP, FUNCLETS),
    ("catchswitch catchpad catchret", "void", CATCH.replace("INSIDE; ", ""), FUNCLETS),
]
INTEGER_UPDATES = "xchg add sub and nand or xor max min umax umin uinc_wrap udec_wrap usub_cond usub_sat"
FLOAT_UPDATES = "fadd fsub fmax fmin fmaximum fminimum"

# Intrinsics that are valid only in some setting, in the form of `INSTRUCTIONS`. `OP` is the whole name.
SETTINGS = [
    ("call.preallocated.*", "void", PREALLOCATED),
    ("eh.exceptioncode", "void", CATCH.replace("INSIDE", "call i32 @OP(token %t)"), FUNCLETS),
    ("eh.exceptionpointer", "void", CATCH.replace("INSIDE", "call ptr @OP(token %t)"), FUNCLETS),
    ("eh.typeid.for", "i32", "%r = call i32 @OP(ptr null)", PERSONALITY),
    ("experimental.gc.statepoint", "void", STATEPOINT, COLLECTED),
    ("experimental.gc.result", "i32", f"{STATEPOINT}; %r = call i32 @OP(token %t)", COLLECTED),
    ("experimental.gc.relocate", "void", f"{STATEPOINT}; call ptr addrspace(1) @OP(token %t, i32 0, i32 0)", COLLECTED),
    ("experimental.deoptimize", "void", 'call void (...) @OP.isVoid() ["deopt"()]'),
    ("experimental.guard", "void", 'call void (i1, ...) @OP(i1 %i1) ["deopt"()]'),
    ("experimental.convergence.entry", "void", "call token @OP()", "convergent"),
    (
        "experimental.convergence.loop",
        "void",
        "%t = call token @llvm.experimental.convergence.anchor(); br label %loop; loop:; "
        'call token @OP() ["convergencectrl"(token %t)]; br i1 %i1, label %loop, label %end; end:',
    ),
    ("gcroot", "void", "%root = alloca ptr; call void @OP(ptr %root, ptr null)", 'gc "shadow-stack"'),
    ("gcread", "ptr", "%r = call ptr @OP(ptr %ptr, ptr %ptr.1)", 'gc "shadow-stack"'),
    ("gcwrite", "void", "call void @OP(ptr null, ptr %ptr, ptr %ptr.1)", 'gc "shadow-stack"'),
    ("stackprotector", "void", "%guard = alloca ptr; call void @OP(ptr %ptr, ptr %guard)"),
    ("stackrestore", "void", "%top = call SLOT @llvm.stacksave(); call void @OP(SLOT %top)"),
    (
        "callbr.landingpad",
        "void",
        '%v = callbr i32 asm "", "=r,!i"() to label %end [label %pad]; pad:; call i32 @OP(i32 %v); br label %end; end:',
    ),
    (
        "dbg.declare dbg.value",
        "void",
        "call void @OP(metadata SLOT %slot, metadata !14, metadata !DIExpression()), !dbg !15",
    ),
    ("dbg.label", "void", "call void @OP(metadata !16), !dbg !15"),
    (
        "dbg.assign",
        "void",
        "call void @OP(metadata i32 0, metadata !14, metadata !DIExpression(), metadata !17, metadata SLOT %slot, "
        "metadata !DIExpression()), !dbg !15",
    ),
]

# The types that an intrinsic leaves open, in order, where `DEFAULTS` will not do.
V4I, V4F, V4P, MASK = "<4 x i32>", "<4 x float>", "<4 x PTR>", "<4 x i1>"
DEFAULTS = {"any": "i32", "anyint": "i32", "anyfloat": "float", "anyptr": "PTR", "anyvector": V4I}
OVERLOADS = {
    "vp.fpext": [V4F, "<4 x half>"],
    "vp.fptrunc": ["<4 x half>", V4F],
    "*.fpext": ["float", "half"],
    "*.fptrunc fptrunc.round": ["half", "float"],
    "vp.fpto?i vp.l*rint": [V4I, V4F],
    "vp.?itofp": [V4F, V4I],
    "vp.?ext": [V4I, "<4 x i8>"],
    "vp.trunc": ["<4 x i8>", V4I],
    "vp.inttoptr": [V4P, V4I],
    "vp.ptrtoint": [V4I, V4P],
    "vp.fsh?": [V4I],
    "vp.f* *.reduce.fmul *.reduce.fm[ai]* v*r.reduce.fadd vp.reduce.fadd vp.is.fpclass": [V4F],
    "vp.ceil vp.copysign vp.m??imum vp.m??num vp.nearbyint vp.rint vp.round* vp.sqrt": [V4F],
    "vector.partial.reduce.fadd": ["<2 x float>", V4F],
    "vector.partial.reduce.add vector.extract": ["<2 x i32>", V4I],
    "vector.insert": [V4I, "<2 x i32>"],
    "*.cttz.elts": ["i32", MASK],
    "get.active.lane.mask loop.dependence.*": [MASK, "i32"],
    "experimental.vector.histogram.*": [V4P, "i32"],
    "llrint llround *.llrint *.llround": ["i64", "float"],
    "ptrmask": ["PTR", "WORD"],
    "get.dynamic.area.offset *_register get.fp* set.fp*": ["WORD"],
    "stacksave stackaddress frameaddress sponentry addressofreturnaddress lifetime.*": ["SLOT"],
    "threadlocal.address experimental.gc.get.*": ["ptr", "ptr"],
}
OVERLOADS |= {f"vector.*interleave{n}": [f"<{2 * n} x i32>"] for n in range(2, 9)}

# Operands by position, where not any value will do. Other constant operands are 0.
ROUNDING, EXCEPTIONS = '!"round.dynamic"', '!"fpexcept.strict"'
OPERANDS = {
    "*.constrained.fcmp*": {2: '!"olt"', 3: EXCEPTIONS},
    "*.constrained.*": {-2: ROUNDING, -1: EXCEPTIONS},
    "fptrunc.round": {1: '!"round.towardzero"'},
    "vp.fcmp": {2: '!"olt"'},
    "vp.icmp": {2: '!"slt"'},
    "vp.abs": {1: "false"},
    "*_register": {0: "!1"},
    "experimental.noalias.scope.decl": {0: "!2"},
    "alloc.token.id": {0: "!5"},
    "*.is.fpclass is.fpclass": {1: "3"},
    "memcpy.inline memset.inline": {2: "12"},
    "*.element.unordered.atomic": {3: "4"},
    "experimental.get.vector.length": {1: "4"},
    "matrix.transpose matrix.column.*": {-2: "2", -1: "2"},
    "matrix.multiply": {2: "2", 3: "2", 4: "2"},
    "loop.dependence.*": {2: "4"},
    "lifetime.*": {0: "%slot"},
    "threadlocal.address": {0: "@own"},
    "init.trampoline": {1: "@nested"},
    "localrecover": {0: "@escaping"},
    "coro.id": {1: "null", 2: "null", 3: "null"},
    "experimental.patchpoint*": {1: "32", 2: "null"},
    "eh.dwarf.cfa": {0: "0"},
    "pcmarker": {0: "1"},
    "pseudoprobe": {0: "1", 1: "1", 2: "0", 3: "-1"},
}
POINTER_ATTRIBUTES = {"*.element.unordered.atomic": "align 4", "preserve.[as]*.access.index": "elementtype({i32})"}

# What uses refer to, by the text that refers to it.
SUPPORT = {
    "@callee": "define internal void @callee() {\nret void\n}",
    "@source": "declare i32 @source()",
    "@own": "@own = thread_local global i32 0",
    "@nested": "declare void @nested(ptr nest)",
    "@escaping": "define internal void @escaping() {\n%x = alloca i32 STACK\n"
    "call void (...) @llvm.localescape(SLOT %x)\nret void\n}",
    "@__gxx_personality_v0": "declare i32 @__gxx_personality_v0(...)",
    "@__CxxFrameHandler3": "declare i32 @__CxxFrameHandler3(...)",
}
METADATA = """
!1 = !{!"sp"}
!2 = !{!3}
!3 = distinct !{!3, !4}
!4 = distinct !{!4}
!5 = !{!"int", i1 false}
!11 = distinct !DICompileUnit(language: DW_LANG_C11, file: !12)
!12 = !DIFile(filename: "use.c", directory: "")
!13 = distinct !DISubprogram(name: "use", unit: !11, spFlags: DISPFlagDefinition)
!14 = !DILocalVariable(name: "x", scope: !13)
!15 = !DILocation(line: 1, scope: !13)
!16 = !DILabel(scope: !13, name: "here", file: !12, line: 1)
!17 = distinct !DIAssignID()
!18 = !{i32 2, !"Debug Info Version", i32 3}
!llvm.dbg.cu = !{!11}
!llvm.module.flags = !{!18}
"""


def matches(name, patterns):
    return any(fnmatchcase(name, pattern) for pattern in patterns.split())


def look_up(table, name, default):
    return next((value for patterns, value in table.items() if matches(name, patterns)), default)


@cache
def headers():
    return packaged("llvm-22-dev", "/llvm/IR/Intrinsics.td").parent


def instruction_names():
    """As the text form spells them."""
    rows = re.findall(r"^HANDLE_\w+ *\( *\d+, *(\w+)", (headers() / "Instruction.def").read_text(), re.MULTILINE)
    spellings = {"AtomicCmpXchg": "cmpxchg", "VAArg": "va_arg"}
    return {spellings.get(row, row.lower()) for row in rows if not row.startswith("UserOp")}


def intrinsic_names():
    return set(re.findall(r"// (llvm\.\S+)", (headers() / "IntrinsicEnums.inc").read_text()))


def instruction_uses():
    for names, result, body, *header in INSTRUCTIONS:
        for name in names.split():
            yield Use(name, result, body.replace("OP", name), *header)
    for updates, ty in (INTEGER_UPDATES, "i32"), (FLOAT_UPDATES, "float"):
        for update in updates.split():
            yield Use(f"atomicrmw {update}", "void", f"atomicrmw {update} PTR %out, {ty} %{ty} seq_cst")


def lanes_of(ty):
    """The number of lanes, which is 0 for a scalar, and their type."""
    vector = re.fullmatch(r"<(\d+) x (.*)>", ty)
    return (int(vector[1]), vector[2]) if vector else (0, ty)


def vector_of(lanes, ty):
    return f"<{lanes} x {ty}>" if lanes else ty


class Signature:
    """An intrinsic's types, from TableGen's records, with a choice for each that is left open."""

    def __init__(self, records, record, choices, defaults):
        results, parameters = ([each["def"] for each in record[key]] for key in ("RetTypes", "ParamTypes"))
        self.records = records
        kinds = [name.removeprefix("llvm_").removesuffix("_ty") for name in results + parameters]
        choices = iter(choices)
        chosen = [next(choices, defaults[kind]) if kind in defaults else None for kind in kinds]
        self.open = [ty for ty in chosen if ty]
        types = [ty or self.derived(kind) for ty, kind in zip(chosen, kinds, strict=True)]
        self.parameters = types[len(results) :]
        self.result = f"{{{', '.join(types[: len(results)])}}}" if len(results) > 1 else types[0] if results else "void"
        properties = [records[each["def"]] for each in record["IntrProperties"]]
        self.constants = {each["ArgNo"] - 1 for each in properties if "ImmArg" in each["!superclasses"]}

    def derived(self, kind):
        if not kind.startswith("anonymous"):
            return kind
        record = self.records[kind]
        other = self.open[record["Number"]]
        lanes, lane = lanes_of(other)
        match record["!superclasses"][-1]:
            case "LLVMScalarOrSameVectorWidth":
                return vector_of(lanes, "i1")
            case "LLVMVectorElementType":
                return lane
            case "LLVMVectorOfAnyPointersToElt":
                return vector_of(lanes, "PTR")
            case "LLVMOneNthElementsVectorType":
                return vector_of(lanes // record["Sig"][-1], lane)
        return other


def operand(name, signature, position):
    ty, given = signature.parameters[position], look_up(OPERANDS, name, {})
    value = given.get(position) or given.get(position - len(signature.parameters))
    if ty == "metadata":
        return "metadata " + (value or '!"name"')
    if ty == "token":
        return "token none"
    if value is None or value.startswith("!"):
        lanes, lane = lanes_of(ty)
        value = f"%{f'v{lanes}' if lanes else ''}{lane}.{position}"
        if position in signature.constants:
            value = "0.5" if ty == "double" else "0"
    return f"{ty} {look_up(POINTER_ATTRIBUTES, name, '') if ty == 'PTR' else ''} {value}"


def call_of(name, signature):
    fixed = [ty for ty in signature.parameters if ty != "vararg"]
    operands = ", ".join(operand(name, signature, position) for position in range(len(fixed)))
    callee = f"{signature.result} @llvm.{name}"
    if fixed != signature.parameters:  # The parser cannot infer the type of a variadic intrinsic from its call.
        suffix = "".join(f".{ty}" for ty in signature.open)
        callee = f"{signature.result} ({', '.join([*fixed, '...'])}) @llvm.{name}{suffix}"
    strict = "strictfp" if matches(name, "*.constrained.* *et.fpenv *et.fpmode *et.rounding") else ""
    result = "void" if signature.result == "token" else signature.result
    return Use(
        f"llvm.{name}", result, f"{'' if result == 'void' else '%r = '}call {callee}({operands}) {strict}", strict
    )


@cache
def intrinsic_records():
    generic = re.sub(r'include "llvm/IR/Intrinsics.*', "", (headers() / "Intrinsics.td").read_text())
    return json.loads(run("llvm-tblgen-22", "-dump-json", f"-I{headers().parents[1]}", input=generic).stdout)


def intrinsic_uses(defaults=DEFAULTS):
    records = intrinsic_records()
    for key in records["!instanceof"]["Intrinsic"]:
        name = records[key]["LLVMName"].removeprefix("llvm.") or key.removeprefix("int_").replace("_", ".")
        setting = next((rest for patterns, *rest in SETTINGS if matches(name, patterns)), None)
        if setting:
            result, body, *header = setting
            yield Use(f"llvm.{name}", result, body.replace("@OP", f"@llvm.{name}"), *header)
        else:
            yield call_of(name, Signature(records, records[key], look_up(OVERLOADS, name, []), defaults))


def function(use, name):
    """Volatile loads give the values that the use reads."""
    lines = ["entry:"]
    if "%slot" in use.body:
        lines.append("%slot = alloca i32 STACK")
    reads = re.findall(r"(%(?:v(\d+))?(i\d+|half|bfloat|float|double|fp128|ptr|PTR|WORD)\b(?:\.\d+)?)", use.body)
    for value, lanes, lane in dict.fromkeys(reads):
        lines.append(f"{value} = load volatile {vector_of(lanes, lane)}, PTR %in")
    lines += use.body.split("; ")
    if use.result != "void":
        lines.append(f"store {use.result} %r, PTR %out")
    variadic = ", ..." if use.name in ("llvm.va_start", "llvm.icall.branch.funnel") else ""
    header = "!dbg !13" if "!dbg" in use.body else use.header
    text = "\n  ".join([f"define KERNEL void @{name}(PTR %out, PTR %in{variadic}) {header} {{", *lines, "ret void"])
    return (text.replace("KERNEL", "") if variadic else text) + "\n}\n"


def module(uses, target):
    """Its functions are `use0`, `use1` and so on."""
    text = "".join(function(use, f"use{number}") for number, use in enumerate(uses))
    text += "\n".join(definition for name, definition in SUPPORT.items() if name in text) + METADATA
    words = {"PTR": "ptr", "SLOT": "ptr", "STACK": "", "KERNEL": "", "WORD": "i64" if target == "aarch64" else "i32"}
    if target == "r600":
        words |= {"PTR": "ptr addrspace(1)", "SLOT": "ptr addrspace(5)", "STACK": ", addrspace(5)"}
        words["KERNEL"] = "amdgpu_kernel"
    return re.sub(rf"(?<![%\w])({'|'.join(words)})\b", lambda word: words[word[0]], text)
