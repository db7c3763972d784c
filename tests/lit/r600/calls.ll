; NOTE: The CHECK lines are written by pyllc-update-checks.
; The hardware has no calls: every callee is inlined, even a noinline one, and gets no code of its own.
; RUN: pyllc -march=r600 -mcpu=cypress < %s | FileCheck %s
; RUN: pyllc -march=r600 -mcpu=cypress < %s | not grep twice

define i32 @twice(i32 %x) noinline {
  %r = add i32 %x, %x
  ret i32 %r
}

define amdgpu_kernel void @nested(ptr addrspace(1) %out, i32 %n) {
; CHECK-LABEL: nested:
; CHECK:       ; %bb.0:
; CHECK-NEXT:  ALU 3, @4, KC0[CB0:0-32], KC1[]
; CHECK-NEXT:  MEM_RAT_CACHELESS STORE_RAW T1.X, T0.X, 1
; CHECK-NEXT:  CF_END
; CHECK-NEXT:  PAD
; CHECK-NEXT:  ALU clause starting at 4:
; CHECK-NEXT:  LSHR T0.X, KC0[2].Y, literal.x,
; CHECK-NEXT:  ADD_INT * T0.W (MASKED), KC0[2].Z, KC0[2].Z,
; CHECK-NEXT:  2(2.802597e-45), 0(0.000000e+00)
; CHECK-NEXT:  ADD_INT * T1.X, PV.W, PV.W,
  %a = call i32 @twice(i32 %n)
  %b = call i32 @twice(i32 %a)
  store i32 %b, ptr addrspace(1) %out
  ret void
}
