; NOTE: The CHECK lines are written by pyllc-update-checks.
; RUN: pyllc -march=aarch64 < %s | FileCheck %s

declare void @use(ptr)

define ptr @saves_a_register(ptr %p) uwtable {
; CHECK-LABEL: saves_a_register:
; CHECK:       .cfi_startproc
; CHECK-NEXT:  // %bb.0:
; CHECK-NEXT:  stp x30, x19, [sp, #-16]!
; CHECK-NEXT:  .cfi_def_cfa_offset 16
; CHECK-NEXT:  .cfi_offset w30, -16
; CHECK-NEXT:  .cfi_offset w19, -8
; CHECK-NEXT:  mov x19, x0
; CHECK-NEXT:  bl use
; CHECK-NEXT:  mov x0, x19
; CHECK-NEXT:  ldp x30, x19, [sp], #16
; CHECK-NEXT:  .cfi_def_cfa_offset 0
; CHECK-NEXT:  .cfi_restore w30
; CHECK-NEXT:  .cfi_restore w19
; CHECK-NEXT:  ret
; CHECK-NEXT:  .cfi_endproc
  call void @use(ptr %p)
  ret ptr %p
}

define void @frame_pointer() uwtable "frame-pointer"="all" {
; CHECK-LABEL: frame_pointer:
; CHECK:       .cfi_startproc
; CHECK-NEXT:  // %bb.0:
; CHECK-NEXT:  stp x29, x30, [sp, #-16]!
; CHECK-NEXT:  .cfi_def_cfa_offset 16
; CHECK-NEXT:  .cfi_offset w29, -16
; CHECK-NEXT:  .cfi_offset w30, -8
; CHECK-NEXT:  mov x29, sp
; CHECK-NEXT:  .cfi_def_cfa w29, 16
; CHECK-NEXT:  mov w0, #0
; CHECK-NEXT:  bl use
; CHECK-NEXT:  ldp x29, x30, [sp], #16
; CHECK-NEXT:  .cfi_def_cfa wsp, 0
; CHECK-NEXT:  .cfi_restore w29
; CHECK-NEXT:  .cfi_restore w30
; CHECK-NEXT:  ret
; CHECK-NEXT:  .cfi_endproc
  call void @use(ptr null)
  ret void
}

define void @signed_return() uwtable "sign-return-address"="non-leaf" "sign-return-address-key"="b_key" {
; CHECK-LABEL: signed_return:
; CHECK:       .cfi_startproc
; CHECK-NEXT:  .cfi_b_key_frame
; CHECK-NEXT:  // %bb.0:
; CHECK-NEXT:  hint #27
; CHECK-NEXT:  .cfi_negate_ra_state
; CHECK-NEXT:  str x30, [sp, #-16]!
; CHECK-NEXT:  .cfi_def_cfa_offset 16
; CHECK-NEXT:  .cfi_offset w30, -16
; CHECK-NEXT:  mov w0, #0
; CHECK-NEXT:  bl use
; CHECK-NEXT:  ldr x30, [sp], #16
; CHECK-NEXT:  .cfi_def_cfa_offset 0
; CHECK-NEXT:  .cfi_restore w30
; CHECK-NEXT:  hint #31
; CHECK-NEXT:  .cfi_negate_ra_state
; CHECK-NEXT:  ret
; CHECK-NEXT:  .cfi_endproc
  call void @use(ptr null)
  ret void
}

define void @shadow_call_stack() uwtable shadowcallstack "target-features"="+reserve-x18" {
; CHECK-LABEL: shadow_call_stack:
; CHECK:       .cfi_startproc
; CHECK-NEXT:  // %bb.0:
; CHECK-NEXT:  str x30, [x18], #8
; CHECK-NEXT:  .cfi_escape 0x16, 0x12, 0x02, 0x82, 0x78
; CHECK-NEXT:  str x30, [sp, #-16]!
; CHECK-NEXT:  .cfi_def_cfa_offset 16
; CHECK-NEXT:  .cfi_offset w30, -16
; CHECK-NEXT:  mov w0, #0
; CHECK-NEXT:  bl use
; CHECK-NEXT:  ldr x30, [sp], #16
; CHECK-NEXT:  .cfi_def_cfa_offset 0
; CHECK-NEXT:  .cfi_restore w30
; CHECK-NEXT:  ldr x30, [x18, #-8]!
; CHECK-NEXT:  .cfi_restore w18
; CHECK-NEXT:  ret
; CHECK-NEXT:  .cfi_endproc
  call void @use(ptr null)
  ret void
}
