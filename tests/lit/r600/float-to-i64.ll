; The selects of the expansion are made by the legalizer, and come out as CNDE_INT.
; RUN: pyllc -march=r600 -mcpu=cypress < %s | FileCheck %s

; CHECK-LABEL: fptosi:
; CHECK-NOT: FLT_TO
; CHECK-COUNT-2: CNDE_INT
; CHECK: .size
define amdgpu_kernel void @fptosi(ptr addrspace(1) %out, float %x) {
  %r = fptosi float %x to i64
  store i64 %r, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: fptosi_vector:
; CHECK-NOT: FLT_TO
; CHECK-COUNT-4: CNDE_INT
; CHECK: .size
define amdgpu_kernel void @fptosi_vector(ptr addrspace(1) %out, <2 x float> %x) {
  %r = fptosi <2 x float> %x to <2 x i64>
  store <2 x i64> %r, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: fptoui:
; CHECK-NOT: FLT_TO
; CHECK-COUNT-2: CNDE_INT
; CHECK: .size
define amdgpu_kernel void @fptoui(ptr addrspace(1) %out, float %x) {
  %r = fptoui float %x to i64
  store i64 %r, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: fptoui_vector:
; CHECK-NOT: FLT_TO
; CHECK-COUNT-4: CNDE_INT
; CHECK: .size
define amdgpu_kernel void @fptoui_vector(ptr addrspace(1) %out, <2 x float> %x) {
  %r = fptoui <2 x float> %x to <2 x i64>
  store <2 x i64> %r, ptr addrspace(1) %out
  ret void
}
