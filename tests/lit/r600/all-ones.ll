; RUN: pyllc -march=r600 -mcpu=cypress -stop-after=instruction-select < %s | FileCheck %s

; CHECK-LABEL: function @scalar
; CHECK: AND_INT
; CHECK-NOT: AND_INT
; CHECK: SETE_INT
; CHECK-NOT: {{AND_INT|SETE_INT}}
; CHECK: RETURN
define amdgpu_kernel void @scalar(ptr addrspace(1) %out, i32 %a, i32 %b) {
  %x = icmp eq i32 %a, -1
  %y = icmp eq i32 %b, -1
  %k = and i1 %x, %y
  %r = sext i1 %k to i32
  store i32 %r, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: function @vector
; CHECK: AND_INT
; CHECK: AND_INT
; CHECK: AND_INT
; CHECK: AND_INT
; CHECK-NOT: AND_INT
; CHECK: SETE_INT
; CHECK: SETE_INT
; CHECK: SETE_INT
; CHECK: SETE_INT
; CHECK-NOT: {{AND_INT|SETE_INT}}
; CHECK: RETURN
define amdgpu_kernel void @vector(ptr addrspace(1) %out, <4 x i32> %a, <4 x i32> %b) {
  %x = icmp eq <4 x i32> %a, splat (i32 -1)
  %y = icmp eq <4 x i32> %b, splat (i32 -1)
  %k = and <4 x i1> %x, %y
  %r = sext <4 x i1> %k to <4 x i32>
  store <4 x i32> %r, ptr addrspace(1) %out
  ret void
}
