; NOTE: The CHECK lines are written by pyllc-update-checks.
; RUN: pyllc -march=aarch64 < %s | FileCheck %s

declare void @take_halves([8 x double], [3 x half])
declare void @take_wide(i32, i128)
declare void @take_copy(ptr byval([2 x i64]))
declare i32 @next(i32)

; The members of an array lie side by side on the stack, each in its own size.
define void @halves_on_the_stack([8 x double] %registers, [3 x half] %x) nounwind {
; CHECK-LABEL: halves_on_the_stack:
; CHECK:       // %bb.0:
; CHECK-NEXT:  str x30, [sp, #-16]!
; CHECK-NEXT:  sub sp, sp, #16
; CHECK-NEXT:  ldrh w8, [sp, #32]
; CHECK-NEXT:  ldrh w9, [sp, #34]
; CHECK-NEXT:  ldrh w10, [sp, #36]
; CHECK-NEXT:  strh w8, [sp]
; CHECK-NEXT:  strh w9, [sp, #2]
; CHECK-NEXT:  strh w10, [sp, #4]
; CHECK-NEXT:  bl take_halves
; CHECK-NEXT:  add sp, sp, #16
; CHECK-NEXT:  ldr x30, [sp], #16
; CHECK-NEXT:  ret
  call void @take_halves([8 x double] %registers, [3 x half] %x)
  ret void
}

; An i128 starts at an even register.
define void @wide_integer(i128 %x) nounwind {
; CHECK-LABEL: wide_integer:
; CHECK:       // %bb.0:
; CHECK-NEXT:  mov x2, x0
; CHECK-NEXT:  mov x3, x1
; CHECK-NEXT:  mov w0, #1
; CHECK-NEXT:  b take_wide
  tail call void @take_wide(i32 1, i128 %x)
  ret void
}

define void @by_value(ptr %p) nounwind {
; CHECK-LABEL: by_value:
; CHECK:       // %bb.0:
; CHECK-NEXT:  str x30, [sp, #-16]!
; CHECK-NEXT:  sub sp, sp, #16
; CHECK-NEXT:  ldr q0, [x0]
; CHECK-NEXT:  str q0, [sp]
; CHECK-NEXT:  bl take_copy
; CHECK-NEXT:  add sp, sp, #16
; CHECK-NEXT:  ldr x30, [sp], #16
; CHECK-NEXT:  ret
  call void @take_copy(ptr byval([2 x i64]) %p)
  ret void
}

define void @result_in_memory(ptr sret([4 x i64]) %result, i64 %x) nounwind {
; CHECK-LABEL: result_in_memory:
; CHECK:       // %bb.0:
; CHECK-NEXT:  str x0, [x8]
; CHECK-NEXT:  ret
  store i64 %x, ptr %result
  ret void
}

define i32 @indirect_tail_call(i32 %x, ptr %callee) nounwind {
; CHECK-LABEL: indirect_tail_call:
; CHECK:       // %bb.0:
; CHECK-NEXT:  mov x16, x1
; CHECK-NEXT:  br x16
  %r = tail call i32 %callee(i32 %x)
  ret i32 %r
}

define double @next_variadic(ptr %list) nounwind {
; CHECK-LABEL: next_variadic:
; CHECK:       // %bb.0:
; CHECK-NEXT:  ldr w8, [x0, #28]
; CHECK-NEXT:  add w9, w8, #16
; CHECK-NEXT:  cmp w9, #0
; CHECK-NEXT:  csel w9, w9, wzr, le
; CHECK-NEXT:  str w9, [x0, #28]
; CHECK-NEXT:  ldr x9, [x0, #16]
; CHECK-NEXT:  add x8, x9, w8, sxtw
; CHECK-NEXT:  ldr x9, [x0]
; CHECK-NEXT:  add x10, x9, #8
; CHECK-NEXT:  csel x8, x8, x9, le
; CHECK-NEXT:  csel x10, x9, x10, le
; CHECK-NEXT:  str x10, [x0]
; CHECK-NEXT:  ldr d0, [x8]
; CHECK-NEXT:  ret
  %x = va_arg ptr %list, double
  ret double %x
}
