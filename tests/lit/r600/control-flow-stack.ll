; The word after 166100 in .AMDGPU.config is the number of registers, plus 256 for each entry of the stack.
; RUN: pyllc -march=r600 -mcpu=cypress < %s | FileCheck %s --check-prefixes=CHECK,CYPRESS
; RUN: pyllc -march=r600 -mcpu=cayman < %s | FileCheck %s --check-prefixes=CHECK,CAYMAN
; RUN: pyllc -march=r600 -mcpu=cedar < %s | FileCheck %s --check-prefixes=CHECK,CEDAR

; CHECK:        .long 166100
; CYPRESS-NEXT: .long {{25[7-9]$}}
; CAYMAN-NEXT:  .long {{51[3-5]$}}
; CEDAR-NEXT:   .long {{25[7-9]$}}
; CHECK:        three_ifs:
define amdgpu_kernel void @three_ifs(ptr addrspace(1) %p, i1 %a, i1 %b, i1 %c) {
  br i1 %a, label %first, label %end
first:
  br i1 %b, label %second, label %after_second
second:
  br i1 %c, label %third, label %after_third
third:
  store volatile i32 3, ptr addrspace(1) %p
  br label %after_third
after_third:
  store volatile i32 2, ptr addrspace(1) %p
  br label %after_second
after_second:
  store volatile i32 1, ptr addrspace(1) %p
  br label %end
end:
  ret void
}

; CHECK:        .long 166100
; CYPRESS-NEXT: .long {{51[3-5]$}}
; CAYMAN-NEXT:  .long {{51[3-5]$}}
; CEDAR-NEXT:   .long {{769|77[01]$}}
; CHECK:        one_loop:
define amdgpu_kernel void @one_loop(ptr addrspace(1) %p) {
  br label %loop
loop:
  %flag = load volatile i32, ptr addrspace(1) %p
  %set = icmp ne i32 %flag, 0
  br i1 %set, label %end, label %loop
end:
  ret void
}
