; Inline assembly is refused, even when it is empty.
; RUN: not pyllc -march=r600 < %s 2>&1 | FileCheck %s

; CHECK: error: in function 'barrier': inline assembly on R600 is not supported
define amdgpu_kernel void @barrier() {
  call void asm sideeffect "", "~{memory}"()
  ret void
}
