; Mesa gives Cayman a little less LDS than the hardware has.
; RUN: pyllc -march=r600 -mcpu=cayman < %s 2>&1 | FileCheck %s --check-prefix=CAYMAN
; RUN: pyllc -march=r600 -mcpu=cypress < %s 2>&1 | FileCheck %s --check-prefix=CYPRESS

@all = addrspace(3) global [8192 x i32] undef

; CAYMAN: warning: in function 'k': the kernel needs 32768 bytes of LDS, and Mesa gives Cayman at most 32640
; CYPRESS-NOT:  warning
; CYPRESS:      .long 166120
; CYPRESS-NEXT: .long 8192
define amdgpu_kernel void @k() {
  store i32 1, ptr addrspace(3) @all
  ret void
}
