; NOTE: The CHECK lines are written by pyllc-update-checks.
; RUN: pyllc -march=aarch64 < %s | FileCheck %s

define void @guarded() nounwind sspreq {
; CHECK-LABEL: guarded:
; CHECK:       // %bb.0:
; CHECK-NEXT:  str x30, [sp, #-16]!
; CHECK-NEXT:  mrs x8, sp_el0
; CHECK-NEXT:  ldr x8, [x8, #1160]
; CHECK-NEXT:  str x8, [sp, #8]
; CHECK-NEXT:  ldr x8, [sp, #8]
; CHECK-NEXT:  mrs x9, sp_el0
; CHECK-NEXT:  ldr x9, [x9, #1160]
; CHECK-NEXT:  cmp x8, x9
; CHECK-NEXT:  b.ne .LBB0_1
; CHECK-NEXT:  // %bb.2:
; CHECK-NEXT:  ldr x30, [sp], #16
; CHECK-NEXT:  ret
; CHECK-NEXT:  .LBB0_1:
; CHECK-NEXT:  bl __stack_chk_fail
  ret void
}

!llvm.module.flags = !{!0, !1, !2}
!0 = !{i32 1, !"stack-protector-guard", !"sysreg"}
!1 = !{i32 1, !"stack-protector-guard-reg", !"sp_el0"}
!2 = !{i32 1, !"stack-protector-guard-offset", i32 1160}
