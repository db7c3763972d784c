; RUN: pyllc -march=aarch64 < %s | FileCheck %s

declare aarch64_vector_pcs void @keeps_vectors()

; CHECK:      .variant_pcs keeps_vectors
; BTI, PAC and GCS, then the platform and the version of the ABI of pointer authentication.
; CHECK:      .section .note.gnu.property,"a",@note
; CHECK-NEXT: .p2align 3
; CHECK-NEXT: .word 4, 40, 5
; CHECK-NEXT: .asciz "GNU"
; CHECK-NEXT: .word 0xc0000000, 4, 7, 0
; CHECK-NEXT: .word 0xc0000001, 16
; CHECK-NEXT: .xword 268435458, 85
!llvm.module.flags = !{!0, !1, !2, !3, !4}
!0 = !{i32 8, !"branch-target-enforcement", i32 2}
!1 = !{i32 8, !"sign-return-address", i32 2}
!2 = !{i32 8, !"guarded-control-stack", i32 2}
!3 = !{i32 1, !"aarch64-elf-pauthabi-platform", i32 268435458}
!4 = !{i32 1, !"aarch64-elf-pauthabi-version", i32 85}
