; NOTE: The CHECK lines are written by pyllc-update-checks.
; RUN: pyllc -march=aarch64 < %s | FileCheck %s

declare void @use(ptr)

; One store makes a small frame.
define void @small() nounwind {
; CHECK-LABEL: small:
; CHECK:       // %bb.0:
; CHECK-NEXT:  str x30, [sp, #-16]!
; CHECK-NEXT:  add x0, sp, #8
; CHECK-NEXT:  bl use
; CHECK-NEXT:  ldr x30, [sp], #16
; CHECK-NEXT:  ret
  %local = alloca i64
  call void @use(ptr %local)
  ret void
}

define void @large() nounwind {
; CHECK-LABEL: large:
; CHECK:       // %bb.0:
; CHECK-NEXT:  str x30, [sp, #-16]!
; CHECK-NEXT:  sub sp, sp, #1, lsl #12
; CHECK-NEXT:  sub sp, sp, #912
; CHECK-NEXT:  mov x0, sp
; CHECK-NEXT:  bl use
; CHECK-NEXT:  add sp, sp, #1, lsl #12
; CHECK-NEXT:  add sp, sp, #912
; CHECK-NEXT:  ldr x30, [sp], #16
; CHECK-NEXT:  ret
  %local = alloca [5000 x i8]
  call void @use(ptr %local)
  ret void
}

define void @over_aligned() nounwind {
; CHECK-LABEL: over_aligned:
; CHECK:       // %bb.0:
; CHECK-NEXT:  stp x29, x30, [sp, #-16]!
; CHECK-NEXT:  mov x29, sp
; CHECK-NEXT:  sub x17, sp, #16
; CHECK-NEXT:  and sp, x17, #0xffffffffffffffc0
; CHECK-NEXT:  mov x0, sp
; CHECK-NEXT:  bl use
; CHECK-NEXT:  mov sp, x29
; CHECK-NEXT:  ldp x29, x30, [sp], #16
; CHECK-NEXT:  ret
  %local = alloca i64, align 64
  call void @use(ptr %local)
  ret void
}

define void @variable_size(i64 %bytes) nounwind {
; CHECK-LABEL: variable_size:
; CHECK:       // %bb.0:
; CHECK-NEXT:  stp x29, x30, [sp, #-32]!
; CHECK-NEXT:  str x19, [sp, #16]
; CHECK-NEXT:  mov x29, sp
; CHECK-NEXT:  sub sp, sp, #64
; CHECK-NEXT:  mov x19, sp
; CHECK-NEXT:  mov x8, sp
; CHECK-NEXT:  add x8, x8, #64
; CHECK-NEXT:  sub x8, x8, x0
; CHECK-NEXT:  and x0, x8, #0xfffffffffffffff0
; CHECK-NEXT:  sub x8, x0, #64
; CHECK-NEXT:  mov sp, x8
; CHECK-NEXT:  bl use
; CHECK-NEXT:  mov sp, x29
; CHECK-NEXT:  ldr x19, [sp, #16]
; CHECK-NEXT:  ldp x29, x30, [sp], #32
; CHECK-NEXT:  ret
  %local = alloca i8, i64 %bytes
  call void @use(ptr %local)
  ret void
}

; The path that makes no call needs no frame.
define void @shrink_wrapped(ptr %p) nounwind {
; CHECK-LABEL: shrink_wrapped:
; CHECK:       // %bb.0:
; CHECK-NEXT:  cbz x0, .LBB5_2
; CHECK-NEXT:  // %bb.1:
; CHECK-NEXT:  str x30, [sp, #-16]!
; CHECK-NEXT:  bl use
; CHECK-NEXT:  ldr x30, [sp], #16
; CHECK-NEXT:  ret
; CHECK-NEXT:  .LBB5_2:
; CHECK-NEXT:  ret
  %absent = icmp eq ptr %p, null
  br i1 %absent, label %done, label %work
work:
  call void @use(ptr %p)
  br label %done
done:
  ret void
}
