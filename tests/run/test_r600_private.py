"""R600's private memory on the simulator: late allocas and wrapping addresses; and poison that is never chosen."""

import pytest

import pyllc
from harness import gpu

LEVELS = pytest.mark.parametrize("level", [0, 2])
ARRAY = """%array = alloca [4 x i32], addrspace(5)
    store [4 x i32] [i32 10, i32 11, i32 12, i32 13], ptr addrspace(5) %array
"""
READ = "%at = getelementptr i32, ptr addrspace(5) %array, i32 %a\n%result = load i32, ptr addrspace(5) %at\n"


def results(ir, level, a, b=None):
    return gpu.results(gpu.compiled(ir, level=level), a, b)


def loop(body, phis=""):
    """Adds up the `%term` of three rounds, which `%n` counts."""
    return f"""br label %loop
        loop:
        %n = phi i32 [0, %entry], [%next, %latch]
        %sum = phi i32 [0, %entry], [%result, %latch]
        {phis}
        {body}
        br label %latch
        latch:
        %result = add i32 %sum, %term
        %next = add i32 %n, 1
        %again = icmp ult i32 %next, 3
        br i1 %again, label %loop, label %done
        done:"""


@LEVELS
def test_alloca_after_the_entry_block(level):
    assert results(gpu.kernel(f"br label %late\nlate:\n{ARRAY}{READ}"), level, [3, 0, 2]) == [13, 10, 12]


@LEVELS
def test_late_alloca_of_a_callee_that_a_loop_calls(level):
    """Its address goes through memory, but no call outlives its round."""
    callee = f"""define i32 @pick(i32 %a) {{
        br label %late
        late:
        {ARRAY}
        %cell = alloca ptr addrspace(5), addrspace(5)
        store ptr addrspace(5) %array, ptr addrspace(5) %cell
        %copy = load ptr addrspace(5), ptr addrspace(5) %cell
        {READ.replace("%array", "%copy")}
        ret i32 %result
    }}\n"""
    body = loop("%index = add i32 %n, %a\n%term = call i32 @pick(i32 %index)")
    assert results(callee + gpu.kernel(body), level, [0, 1]) == [33, 36]


@LEVELS
def test_alloca_in_a_loop_with_a_pointer_that_walks_it(level):
    body = f"""{ARRAY}
        %end = getelementptr i32, ptr addrspace(5) %array, i32 %a
        br label %walk
        walk:
        %p = phi ptr addrspace(5) [%array, %loop], [%q, %walk]
        %old = load i32, ptr addrspace(5) %p
        %term = add i32 %old, %n
        store i32 %term, ptr addrspace(5) %p
        %q = getelementptr i32, ptr addrspace(5) %p, i32 1
        %more = icmp ne ptr addrspace(5) %p, %end
        br i1 %more, label %walk, label %walked
        walked:"""
    assert results(gpu.kernel(loop(body)), level, [0, 3]) == [33, 42]


@pytest.mark.parametrize(
    "phis, keep",
    [
        ("%before = phi ptr addrspace(5) [%cell, %entry], [%array, %latch]", ""),
        (
            "%before = load ptr addrspace(5), ptr addrspace(5) %cell",
            "store ptr addrspace(5) %array, ptr addrspace(5) %cell",
        ),
    ],
)
def test_alloca_in_a_loop_that_a_later_round_reads_is_refused(phis, keep):
    body = loop(f"{ARRAY}{keep}\n%term = load i32, ptr addrspace(5) %before", phis)
    with pytest.raises(pyllc.CompileError, match="an alloca in a loop"):
        gpu.compiled(gpu.kernel(f"%cell = alloca ptr addrspace(5), addrspace(5)\n{body}"))


@LEVELS
def test_scaled_index_wraps_around(level):
    assert results(gpu.kernel(ARRAY + READ), level, [2**30 + 1, 2**31 + 2, -(2**30) + 3]) == [11, 12, 13]


@LEVELS
@pytest.mark.parametrize("offset", [-(2**31), 2**31 - 4, -8, 8])
def test_constant_offset_wraps_around(level, offset):
    body = f"""{ARRAY}
        %far = getelementptr i8, ptr addrspace(5) %array, i32 %a
        %at = getelementptr i8, ptr addrspace(5) %far, i32 {offset}
        %result = load i32, ptr addrspace(5) %at"""
    assert results(gpu.kernel(body), level, [4 * n - offset for n in range(4)]) == [10, 11, 12, 13]


def guarded(arm):
    """The `%value` of `arm` where `%b` is not zero, and otherwise 7."""
    return f"""%wanted = icmp ne i32 %b, 0
        br i1 %wanted, label %arm, label %join
        arm:
        {arm}
        br label %join
        join:
        %result = phi i32 [%value, %arm], [7, %entry]"""


# An arm, words for which it is poison or undefined, a word for which it is not, and its value then with `%b` 3.
ARMS = {
    "division": ("%value = sdiv i32 %a, %b", -(2**31), 100, 33),
    "short_division": ("%x = trunc nuw i32 %a to i16\n%y = trunc i32 %b to i16\n%q = urem i16 %x, %y\n"
                       "%value = zext i16 %q to i32", -1, 100, 1),
    "shift": ("%value = shl nuw i32 5, %a", 77, 4, 80),
    "load": ("%at = getelementptr inbounds i32, ptr addrspace(5) %array, i32 %a\n"
             "%value = load i32, ptr addrspace(5) %at", 10**6, 2, 12),
    "store": ("%at = getelementptr inbounds i32, ptr addrspace(5) %array, i32 %a\nstore i32 %b, ptr addrspace(5) %at\n"
              "%value = load i32, ptr addrspace(5) %array", -999, 0, 3),
}  # fmt: skip


@LEVELS
@pytest.mark.parametrize("name", ARMS)
def test_arm_that_is_not_taken_does_no_harm(level, name):
    arm, bad, good, value = ARMS[name]
    assert results(gpu.kernel(ARRAY + guarded(arm)), level, [bad, good, bad], [0, 3, 0]) == [7, value, 7]


@pytest.mark.parametrize("name", ["cypress", "cayman"])
@pytest.mark.parametrize(
    "poison",
    [
        "%t = trunc nuw i32 %a to i16\n%p = zext i16 %t to i32",
        "%t = trunc nsw i32 %a to i16\n%p = sext i16 %t to i32",
        "%t = and i32 %a, 255\n%p = shl nuw nsw i32 %t, 28",
        "%n = add i32 30, 10\n%p = ashr i32 %a, %n",
        "%n = or i32 %b, 32\n%p = lshr i32 %a, %n",
        "%f = bitcast i32 %a to float\n%t = fptoui float %f to i8\n%p = zext i8 %t to i32",
    ],
)
def test_frozen_poison_is_one_value(name, poison):
    """A product that may take the 24-bit multiplier agrees with the same product made of a shift."""
    body = f"""{poison}
        %x = freeze i32 %p
        %nine = and i32 %b, 15
        %product = mul i32 %x, %nine
        %eight = shl i32 %x, 3
        %sum = add i32 %eight, %x
        %result = sub i32 %product, %sum"""
    words = [0x7F123456, 0x80FF80FF, 0x4F000001]
    assert gpu.results(gpu.compiled(gpu.kernel(body), name), words, [9] * 3) == [0] * 3
