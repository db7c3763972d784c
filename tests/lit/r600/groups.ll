; NOTE: The CHECK lines are written by pyllc-update-checks.
; RUN: pyllc -march=r600 -mcpu=cypress < %s | FileCheck %s --check-prefixes=CYPRESS
; RUN: pyllc -march=r600 -mcpu=cayman < %s | FileCheck %s --check-prefixes=CAYMAN

define amdgpu_kernel void @five_slots(ptr addrspace(1) %out, <4 x float> %v, i32 %n) {
; CYPRESS-LABEL: five_slots:
; CYPRESS:       ; %bb.0:
; CYPRESS-NEXT:  ALU 5, @4, KC0[CB0:0-32], KC1[]
; CYPRESS-NEXT:  MEM_RAT_CACHELESS STORE_RAW T0.XYZW, T1.X, 1
; CYPRESS-NEXT:  CF_END
; CYPRESS-NEXT:  PAD
; CYPRESS-NEXT:  ALU clause starting at 4:
; CYPRESS-NEXT:  LSHR T1.X, KC0[2].Y, literal.x,
; CYPRESS-NEXT:  ADD * T0.X, 0.5, -|KC0[3].Y|,
; CYPRESS-NEXT:  2(2.802597e-45), 0(0.000000e+00)
; CYPRESS-NEXT:  ADD T0.Y, 0.5, -|KC0[3].Z|,
; CYPRESS-NEXT:  ADD T0.Z, 0.5, -|KC0[3].W|,
; CYPRESS-NEXT:  ADD * T0.W, 0.5, -|KC0[4].X|,
; CAYMAN-LABEL: five_slots:
; CAYMAN:       ; %bb.0:
; CAYMAN-NEXT:  ALU 5, @4, KC0[CB0:0-32], KC1[]
; CAYMAN-NEXT:  MEM_RAT_CACHELESS STORE_DWORD T0, T1.X
; CAYMAN-NEXT:  CF_END
; CAYMAN-NEXT:  PAD
; CAYMAN-NEXT:  ALU clause starting at 4:
; CAYMAN-NEXT:  LSHR T1.X, KC0[2].Y, literal.x,
; CAYMAN-NEXT:  ADD T0.Y, 0.5, -|KC0[3].Z|,
; CAYMAN-NEXT:  ADD * T0.Z, 0.5, -|KC0[3].W|,
; CAYMAN-NEXT:  2(2.802597e-45), 0(0.000000e+00)
; CAYMAN-NEXT:  ADD T0.X, 0.5, -|KC0[3].Y|,
; CAYMAN-NEXT:  ADD * T0.W, 0.5, -|KC0[4].X|,
  %a = call <4 x float> @llvm.fabs.v4f32(<4 x float> %v)
  %r = fsub <4 x float> splat (float 0.5), %a
  store <4 x float> %r, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @forwarded(ptr addrspace(1) %out, i32 %a, i32 %b) {
; CYPRESS-LABEL: forwarded:
; CYPRESS:       ; %bb.0:
; CYPRESS-NEXT:  ALU 5, @4, KC0[CB0:0-32], KC1[]
; CYPRESS-NEXT:  MEM_RAT_CACHELESS STORE_RAW T1.X, T0.X, 1
; CYPRESS-NEXT:  CF_END
; CYPRESS-NEXT:  PAD
; CYPRESS-NEXT:  ALU clause starting at 4:
; CYPRESS-NEXT:  LSHR T0.X, KC0[2].Y, literal.x,
; CYPRESS-NEXT:  MULLO_INT * T0.W (MASKED), KC0[2].Z, KC0[2].W,
; CYPRESS-NEXT:  2(2.802597e-45), 0(0.000000e+00)
; CYPRESS-NEXT:  ADD_INT * T0.W (MASKED), PS, 1,
; CYPRESS-NEXT:  XOR_INT * T1.X, PV.W, literal.x,
; CYPRESS-NEXT:  77(1.079000e-43), 0(0.000000e+00)
; CAYMAN-LABEL: forwarded:
; CAYMAN:       ; %bb.0:
; CAYMAN-NEXT:  ALU 8, @4, KC0[CB0:0-32], KC1[]
; CAYMAN-NEXT:  MEM_RAT_CACHELESS STORE_DWORD T1.X, T0.X
; CAYMAN-NEXT:  CF_END
; CAYMAN-NEXT:  PAD
; CAYMAN-NEXT:  ALU clause starting at 4:
; CAYMAN-NEXT:  MULLO_INT T0.X (MASKED), KC0[2].Z, KC0[2].W,
; CAYMAN-NEXT:  MULLO_INT T0.Y (MASKED), KC0[2].Z, KC0[2].W,
; CAYMAN-NEXT:  MULLO_INT T0.Z (MASKED), KC0[2].Z, KC0[2].W,
; CAYMAN-NEXT:  MULLO_INT * T0.W (MASKED), KC0[2].Z, KC0[2].W,
; CAYMAN-NEXT:  LSHR T0.X, KC0[2].Y, literal.x,
; CAYMAN-NEXT:  ADD_INT * T0.W (MASKED), PV.W, 1,
; CAYMAN-NEXT:  2(2.802597e-45), 0(0.000000e+00)
; CAYMAN-NEXT:  XOR_INT * T1.X, PV.W, literal.x,
; CAYMAN-NEXT:  77(1.079000e-43), 0(0.000000e+00)
  %m = mul i32 %a, %b
  %s = add i32 %m, 1
  %r = xor i32 %s, 77
  store i32 %r, ptr addrspace(1) %out
  ret void
}
