; NOTE: The CHECK lines are written by pyllc-update-checks.
; Cayman gets the compare value of a global cmpxchg in both Z and W.
; RUN: pyllc -march=r600 -mcpu=cypress < %s | FileCheck %s --check-prefixes=CYPRESS
; RUN: pyllc -march=r600 -mcpu=cayman < %s | FileCheck %s --check-prefixes=CAYMAN

define amdgpu_kernel void @global_swap(ptr addrspace(1) %p) {
; CYPRESS-LABEL: global_swap:
; CYPRESS:       ; %bb.0:
; CYPRESS-NEXT:  ALU 4, @4, KC0[CB0:0-32], KC1[]
; CYPRESS-NEXT:  MEM_RAT ATOMIC_CMPXCHG_INT T1, T0.X
; CYPRESS-NEXT:  CF_END
; CYPRESS-NEXT:  PAD
; CYPRESS-NEXT:  ALU clause starting at 4:
; CYPRESS-NEXT:  LSHR T0.X, KC0[2].Y, literal.x,
; CYPRESS-NEXT:  MOV T1.W, literal.y,
; CYPRESS-NEXT:  MOV * T1.X, literal.z,
; CYPRESS-NEXT:  2(2.802597e-45), 5(7.006492e-45)
; CYPRESS-NEXT:  7(9.809089e-45), 0(0.000000e+00)
; CAYMAN-LABEL: global_swap:
; CAYMAN:       ; %bb.0:
; CAYMAN-NEXT:  ALU 5, @4, KC0[CB0:0-32], KC1[]
; CAYMAN-NEXT:  MEM_RAT ATOMIC_CMPXCHG_INT T1, T0.X
; CAYMAN-NEXT:  CF_END
; CAYMAN-NEXT:  PAD
; CAYMAN-NEXT:  ALU clause starting at 4:
; CAYMAN-NEXT:  LSHR T0.X, KC0[2].Y, literal.x,
; CAYMAN-NEXT:  MOV T1.Z, literal.y,
; CAYMAN-NEXT:  MOV * T1.W, literal.y,
; CAYMAN-NEXT:  2(2.802597e-45), 5(7.006492e-45)
; CAYMAN-NEXT:  MOV * T1.X, literal.x,
; CAYMAN-NEXT:  7(9.809089e-45), 0(0.000000e+00)
  cmpxchg ptr addrspace(1) %p, i32 5, i32 7 monotonic monotonic
  ret void
}

define amdgpu_kernel void @lds_add(ptr addrspace(1) %out, ptr addrspace(3) %p) {
; CYPRESS-LABEL: lds_add:
; CYPRESS:       ; %bb.0:
; CYPRESS-NEXT:  ALU 3, @4, KC0[CB0:0-32], KC1[]
; CYPRESS-NEXT:  MEM_RAT_CACHELESS STORE_RAW T1.X, T0.X, 1
; CYPRESS-NEXT:  CF_END
; CYPRESS-NEXT:  PAD
; CYPRESS-NEXT:  ALU clause starting at 4:
; CYPRESS-NEXT:  LDS_ADD_RET OQAP, KC0[2].Z, 1,
; CYPRESS-NEXT:  LSHR * T0.X, KC0[2].Y, literal.x,
; CYPRESS-NEXT:  2(2.802597e-45), 0(0.000000e+00)
; CYPRESS-NEXT:  MOV * T1.X, OQAP,
; CAYMAN-LABEL: lds_add:
; CAYMAN:       ; %bb.0:
; CAYMAN-NEXT:  ALU 3, @4, KC0[CB0:0-32], KC1[]
; CAYMAN-NEXT:  MEM_RAT_CACHELESS STORE_DWORD T0.X, T1.X
; CAYMAN-NEXT:  CF_END
; CAYMAN-NEXT:  PAD
; CAYMAN-NEXT:  ALU clause starting at 4:
; CAYMAN-NEXT:  LDS_ADD_RET * OQAP, KC0[2].Z, 1,
; CAYMAN-NEXT:  MOV * T0.X, OQAP,
; CAYMAN-NEXT:  LSHR * T1.X, KC0[2].Y, literal.x,
; CAYMAN-NEXT:  2(2.802597e-45), 0(0.000000e+00)
  %old = atomicrmw add ptr addrspace(3) %p, i32 1 monotonic
  store i32 %old, ptr addrspace(1) %out
  ret void
}
