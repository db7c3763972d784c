; NOTE: The CHECK lines are written by pyllc-update-checks.
; RUN: pyllc -march=aarch64 -mattr=+outline-atomics < %s | FileCheck %s --check-prefix=OUTLINE
; RUN: pyllc -march=aarch64 -mattr=+outline-atomics,+lse < %s | FileCheck %s --check-prefix=LSE

define i32 @and(ptr %p, i32 %x) nounwind {
; OUTLINE-LABEL: and:
; OUTLINE:       // %bb.0:
; OUTLINE-NEXT:  str x30, [sp, #-16]!
; OUTLINE-NEXT:  mov x8, x0
; OUTLINE-NEXT:  mvn w0, w1
; OUTLINE-NEXT:  mov x1, x8
; OUTLINE-NEXT:  bl __aarch64_ldclr4_acq
; OUTLINE-NEXT:  ldr x30, [sp], #16
; OUTLINE-NEXT:  ret
; LSE-LABEL: and:
; LSE:       // %bb.0:
; LSE-NEXT:  mvn w8, w1
; LSE-NEXT:  ldclra w8, w0, [x0]
; LSE-NEXT:  ret
  %r = atomicrmw and ptr %p, i32 %x acquire
  ret i32 %r
}
