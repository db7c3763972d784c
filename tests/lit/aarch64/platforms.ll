; NOTE: The CHECK lines are written by pyllc-update-checks.
; RUN: pyllc -mtriple=aarch64-linux-gnu < %s | FileCheck %s --check-prefixes=CHECK,GNU
; RUN: pyllc -mtriple=aarch64-linux-android24 < %s | FileCheck %s --check-prefixes=CHECK,ANDROID
; RUN: pyllc -mtriple=aarch64-fuchsia < %s | FileCheck %s --check-prefixes=CHECK,FUCHSIA

@mine = internal thread_local global i32 5

define i32 @thread_local() nounwind {
; GNU-LABEL: thread_local:
; GNU:       // %bb.0:
; GNU-NEXT:  mrs x8, TPIDR_EL0
; GNU-NEXT:  add x8, x8, :tprel_hi12:mine
; GNU-NEXT:  add x8, x8, :tprel_lo12_nc:mine
; GNU-NEXT:  ldr w0, [x8]
; GNU-NEXT:  ret
; ANDROID-LABEL: thread_local:
; ANDROID:       // %bb.0:
; ANDROID-NEXT:  str x30, [sp, #-16]!
; ANDROID-NEXT:  adrp x0, __emutls_v.mine
; ANDROID-NEXT:  add x0, x0, :lo12:__emutls_v.mine
; ANDROID-NEXT:  bl __emutls_get_address
; ANDROID-NEXT:  ldr w0, [x0]
; ANDROID-NEXT:  ldr x30, [sp], #16
; ANDROID-NEXT:  ret
; FUCHSIA-LABEL: thread_local:
; FUCHSIA:       // %bb.0:
; FUCHSIA-NEXT:  mrs x8, TPIDR_EL0
; FUCHSIA-NEXT:  add x8, x8, :tprel_hi12:mine
; FUCHSIA-NEXT:  add x8, x8, :tprel_lo12_nc:mine
; FUCHSIA-NEXT:  ldr w0, [x8]
; FUCHSIA-NEXT:  ret
  %p = call ptr @llvm.threadlocal.address(ptr @mine)
  %x = load i32, ptr %p
  ret i32 %x
}

define void @stack_guard() nounwind sspreq {
; GNU-LABEL: stack_guard:
; GNU:       // %bb.0:
; GNU-NEXT:  str x30, [sp, #-16]!
; GNU-NEXT:  adrp x8, :got:__stack_chk_guard
; GNU-NEXT:  ldr x8, [x8, :got_lo12:__stack_chk_guard]
; GNU-NEXT:  ldr x9, [x8]
; GNU-NEXT:  str x9, [sp, #8]
; GNU-NEXT:  ldr x9, [sp, #8]
; GNU-NEXT:  ldr x8, [x8]
; GNU-NEXT:  cmp x9, x8
; GNU-NEXT:  b.ne .LBB2_1
; GNU-NEXT:  // %bb.2:
; GNU-NEXT:  ldr x30, [sp], #16
; GNU-NEXT:  ret
; GNU-NEXT:  .LBB2_1:
; GNU-NEXT:  bl __stack_chk_fail
; ANDROID-LABEL: stack_guard:
; ANDROID:       // %bb.0:
; ANDROID-NEXT:  str x30, [sp, #-16]!
; ANDROID-NEXT:  mrs x8, TPIDR_EL0
; ANDROID-NEXT:  ldr x8, [x8, #40]
; ANDROID-NEXT:  str x8, [sp, #8]
; ANDROID-NEXT:  ldr x8, [sp, #8]
; ANDROID-NEXT:  mrs x9, TPIDR_EL0
; ANDROID-NEXT:  ldr x9, [x9, #40]
; ANDROID-NEXT:  cmp x8, x9
; ANDROID-NEXT:  b.ne .LBB2_1
; ANDROID-NEXT:  // %bb.2:
; ANDROID-NEXT:  ldr x30, [sp], #16
; ANDROID-NEXT:  ret
; ANDROID-NEXT:  .LBB2_1:
; ANDROID-NEXT:  bl __stack_chk_fail
; FUCHSIA-LABEL: stack_guard:
; FUCHSIA:       // %bb.0:
; FUCHSIA-NEXT:  str x30, [sp, #-16]!
; FUCHSIA-NEXT:  mrs x8, TPIDR_EL0
; FUCHSIA-NEXT:  ldur x8, [x8, #-16]
; FUCHSIA-NEXT:  str x8, [sp, #8]
; FUCHSIA-NEXT:  ldr x8, [sp, #8]
; FUCHSIA-NEXT:  mrs x9, TPIDR_EL0
; FUCHSIA-NEXT:  ldur x9, [x9, #-16]
; FUCHSIA-NEXT:  cmp x8, x9
; FUCHSIA-NEXT:  b.ne .LBB2_1
; FUCHSIA-NEXT:  // %bb.2:
; FUCHSIA-NEXT:  ldr x30, [sp], #16
; FUCHSIA-NEXT:  ret
; FUCHSIA-NEXT:  .LBB2_1:
; FUCHSIA-NEXT:  bl __stack_chk_fail
  ret void
}

; x18 is the next choice of the allocator, where the system leaves it free.
define void @platform_register() nounwind {
; GNU-LABEL: platform_register:
; GNU:       // %bb.0:
; GNU-NEXT:  //APP
; GNU-NEXT:  mov x18, #1
; GNU-NEXT:  //NO_APP
; GNU-NEXT:  ret
; ANDROID-LABEL: platform_register:
; ANDROID:       // %bb.0:
; ANDROID-NEXT:  //APP
; ANDROID-NEXT:  mov x0, #1
; ANDROID-NEXT:  //NO_APP
; ANDROID-NEXT:  ret
; FUCHSIA-LABEL: platform_register:
; FUCHSIA:       // %bb.0:
; FUCHSIA-NEXT:  //APP
; FUCHSIA-NEXT:  mov x0, #1
; FUCHSIA-NEXT:  //NO_APP
; FUCHSIA-NEXT:  ret
  call i64 asm sideeffect "mov $0, #1", "=r,~{x8},~{x9},~{x10},~{x11},~{x12},~{x13},~{x14},~{x15},~{x16}"()
  ret void
}

define i64 @multiply_after_load(ptr %p, i64 %a, i64 %b) nounwind {
; GNU-LABEL: multiply_after_load:
; GNU:       // %bb.0:
; GNU-NEXT:  ldr x8, [x0]
; GNU-NEXT:  madd x0, x1, x2, x8
; GNU-NEXT:  ret
; ANDROID-LABEL: multiply_after_load:
; ANDROID:       // %bb.0:
; ANDROID-NEXT:  ldr x8, [x0]
; ANDROID-NEXT:  nop
; ANDROID-NEXT:  madd x0, x1, x2, x8
; ANDROID-NEXT:  ret
; FUCHSIA-LABEL: multiply_after_load:
; FUCHSIA:       // %bb.0:
; FUCHSIA-NEXT:  ldr x8, [x0]
; FUCHSIA-NEXT:  madd x0, x1, x2, x8
; FUCHSIA-NEXT:  ret
  %x = load i64, ptr %p
  %product = mul i64 %a, %b
  %sum = add i64 %product, %x
  ret i64 %sum
}
; CHECK: {{.*}}
