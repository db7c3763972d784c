; Each error names the function and the IR construct. A RUN line turns one comment below into code.
; RUN: sed 's/^; double://' %s | not pyllc -march=r600 -O0 2>&1 | FileCheck %s --check-prefix=DOUBLE
; RUN: sed 's/^; tangent://' %s | not pyllc -march=r600 -O0 2>&1 | FileCheck %s --check-prefix=TANGENT
; RUN: sed 's/^; trap://' %s | not pyllc -march=r600 -O0 2>&1 | FileCheck %s --check-prefix=TRAP
; RUN: sed 's/^; alloca://' %s | not pyllc -march=r600 -O0 2>&1 | FileCheck %s --check-prefix=ALLOCA
; RUN: sed 's/^; nand://' %s | not pyllc -march=r600 -O0 2>&1 | FileCheck %s --check-prefix=NAND
; RUN: sed 's/^; external://' %s | not pyllc -march=r600 -O0 2>&1 | FileCheck %s --check-prefix=EXTERNAL
; RUN: sed 's/^; tls://' %s | not pyllc -march=r600 -O0 2>&1 | FileCheck %s --check-prefix=TLS
; RUN: sed 's/^; indirect://' %s | not pyllc -march=r600 -O0 2>&1 | FileCheck %s --check-prefix=INDIRECT

@own = thread_local addrspace(1) global i32 0
declare void @elsewhere()

define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %n, double %d) {
; double: %r = fadd double %d, %d
; DOUBLE: error: in function 'k': arithmetic on double or wider floats (fadd) is not supported

; tangent: %r = call float @llvm.tan.f32(float 1.0)
; TANGENT: error: in function 'k': the intrinsic llvm.tan on R600 is not supported

; trap: call void @llvm.trap()
; TRAP: error: in function 'k': the intrinsic llvm.trap on R600 is not supported

; alloca: %r = alloca i32, i32 %n, addrspace(5)
; ALLOCA: error: in function 'k': an alloca of a variable size is not supported

; nand: atomicrmw nand ptr addrspace(1) %p, i32 %n monotonic
; NAND: error: in function 'k': atomicrmw nand of 4 bytes in address space 1 is not supported

; external: call void @elsewhere()
; EXTERNAL: error: in function 'k': a call to 'elsewhere', which the module does not define, is not supported

; tls: store i32 %n, ptr addrspace(1) @own
; TLS: error: in function 'k': the thread-local variable 'own' is not supported

; indirect: indirectbr ptr null, []
; INDIRECT: error: in function 'k': the instruction indirectbr on R600 is not supported

  ret void
}
