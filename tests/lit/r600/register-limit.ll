; Nothing spills: a kernel's values and private arrays must fit in 124 registers of four words.
; RUN: sed s/LENGTH/400/ %s | pyllc -march=r600 | FileCheck %s --check-prefix=FITS
; RUN: sed s/LENGTH/496/ %s | not pyllc -march=r600 2>&1 | FileCheck %s --check-prefix=FULL
; RUN: sed s/LENGTH/500/ %s | not pyllc -march=r600 2>&1 | FileCheck %s --check-prefix=LARGE

; FITS:      .long 166100
; FITS-NEXT: .long {{10[0-9]$}}
; FULL:  error: in function 'array': the kernel needs {{[0-9]+}} registers, over the limit of 124
; LARGE: error: in function 'array': private memory of 2000 bytes needs more than the 124 registers
define amdgpu_kernel void @array(ptr addrspace(1) %out, i32 %i, i32 %j) {
  %array = alloca [LENGTH x i32], addrspace(5)
  %written = getelementptr i32, ptr addrspace(5) %array, i32 %i
  store i32 1, ptr addrspace(5) %written
  %read = getelementptr i32, ptr addrspace(5) %array, i32 %j
  %value = load i32, ptr addrspace(5) %read
  store i32 %value, ptr addrspace(1) %out
  ret void
}
