; NOTE: The CHECK lines are written by pyllc-update-checks.
; A private array is one channel of neighbouring registers, which AR indexes. Its alloca may stand in any block.
; RUN: pyllc -march=r600 -mcpu=cypress < %s | FileCheck %s

define amdgpu_kernel void @indexed(ptr addrspace(1) %out, i32 %i) {
; CHECK-LABEL: indexed:
; CHECK:       ; %bb.0:
; CHECK-NEXT:  ALU 10, @4, KC0[CB0:0-32], KC1[]
; CHECK-NEXT:  MEM_RAT_CACHELESS STORE_RAW T1.X, T0.X, 1
; CHECK-NEXT:  CF_END
; CHECK-NEXT:  PAD
; CHECK-NEXT:  ALU clause starting at 4:
; CHECK-NEXT:  LSHR T0.X, KC0[2].Y, literal.x,
; CHECK-NEXT:  BFE_INT T0.Z, KC0[2].Z, 0.0, literal.y,
; CHECK-NEXT:  MOV * T0.W, literal.z,
; CHECK-NEXT:  2(2.802597e-45), 30(4.203895e-44)
; CHECK-NEXT:  10(1.401298e-44), 0(0.000000e+00)
; CHECK-NEXT:  MOV * T1.W, literal.x,
; CHECK-NEXT:  20(2.802597e-44), 0(0.000000e+00)
; CHECK-NEXT:  MOV * T2.W, literal.x,
; CHECK-NEXT:  30(4.203895e-44), 0(0.000000e+00)
; CHECK-NEXT:  MOVA_INT * AR.x (MASKED), T0.Z,
; CHECK-NEXT:  MOV * T1.X, T(0 + AR.x).W+,
  br label %late
late:
  %array = alloca [3 x i32], addrspace(5)
  store [3 x i32] [i32 10, i32 20, i32 30], ptr addrspace(5) %array
  %at = getelementptr i32, ptr addrspace(5) %array, i32 %i
  %value = load i32, ptr addrspace(5) %at
  store i32 %value, ptr addrspace(1) %out
  ret void
}
