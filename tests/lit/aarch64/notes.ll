; RUN: pyllc -march=aarch64 < %s | FileCheck %s

declare aarch64_vector_pcs void @keeps_vectors()

; CHECK:      .variant_pcs keeps_vectors
; BTI, PAC and GCS, then the platform and the version of the ABI of pointer authentication.
; CHECK:      .section .note.gnu.property,"a",@note
; CHECK-NEXT: .p2align 3
; CHECK-NEXT: .long 4
; CHECK-NEXT: .long 40
; CHECK-NEXT: .long 5
; CHECK-NEXT: .asciz "GNU"
; CHECK-NEXT: .long 3221225472
; CHECK-NEXT: .long 4
; CHECK-NEXT: .long 7
; CHECK-NEXT: .long 0
; CHECK-NEXT: .long 3221225473
; CHECK-NEXT: .long 16
; CHECK-NEXT: .quad 268435458
; CHECK-NEXT: .quad 85
!llvm.module.flags = !{!0, !1, !2, !3, !4}
!0 = !{i32 8, !"branch-target-enforcement", i32 2}
!1 = !{i32 8, !"sign-return-address", i32 2}
!2 = !{i32 8, !"guarded-control-stack", i32 2}
!3 = !{i32 1, !"aarch64-elf-pauthabi-platform", i32 268435458}
!4 = !{i32 1, !"aarch64-elf-pauthabi-version", i32 85}
