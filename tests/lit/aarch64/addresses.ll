; NOTE: The CHECK lines are written by pyllc-update-checks.
; RUN: pyllc -march=aarch64 < %s | FileCheck %s --check-prefixes=CHECK,STATIC
; RUN: pyllc -march=aarch64 -relocation-model=pic < %s | FileCheck %s --check-prefixes=CHECK,PIC

@own = internal global [4 x i32] zeroinitializer
@other = external global i32
@thread = external thread_local global i32

define i32 @low_part_folds() nounwind {
; CHECK-LABEL: low_part_folds:
; CHECK:       // %bb.0:
; CHECK-NEXT:  adrp x8, own+8
; CHECK-NEXT:  add x8, x8, :lo12:own+8
; CHECK-NEXT:  ldr w0, [x8]
; CHECK-NEXT:  ret
  %v = load i32, ptr getelementptr (i8, ptr @own, i64 8)
  ret i32 %v
}

define i32 @preemptible() nounwind {
; CHECK-LABEL: preemptible:
; CHECK:       // %bb.0:
; CHECK-NEXT:  adrp x8, :got:other
; CHECK-NEXT:  ldr x8, [x8, :got_lo12:other]
; CHECK-NEXT:  ldr w0, [x8]
; CHECK-NEXT:  ret
  %v = load i32, ptr @other
  ret i32 %v
}

define ptr @thread_local() nounwind {
; STATIC-LABEL: thread_local:
; STATIC:       // %bb.0:
; STATIC-NEXT:  adrp x8, :gottprel:thread
; STATIC-NEXT:  ldr x8, [x8, :gottprel_lo12:thread]
; STATIC-NEXT:  mrs x9, TPIDR_EL0
; STATIC-NEXT:  add x0, x8, x9
; STATIC-NEXT:  ret
; PIC-LABEL: thread_local:
; PIC:       // %bb.0:
; PIC-NEXT:  str x30, [sp, #-16]!
; PIC-NEXT:  adrp x0, :tlsdesc:thread
; PIC-NEXT:  ldr x1, [x0, :tlsdesc_lo12:thread]
; PIC-NEXT:  add x0, x0, :tlsdesc_lo12:thread
; PIC-NEXT:  .tlsdesccall thread
; PIC-NEXT:  blr x1
; PIC-NEXT:  mrs x8, TPIDR_EL0
; PIC-NEXT:  add x0, x0, x8
; PIC-NEXT:  ldr x30, [sp], #16
; PIC-NEXT:  ret
  %p = call ptr @llvm.threadlocal.address(ptr @thread)
  ret ptr %p
}

define i64 @index_with_constant(ptr %p, i64 %i) nounwind {
; CHECK-LABEL: index_with_constant:
; CHECK:       // %bb.0:
; CHECK-NEXT:  add x9, x0, x1
; CHECK-NEXT:  add x8, x0, x1, lsl #3
; CHECK-NEXT:  ldur w10, [x9, #1]
; CHECK-NEXT:  ldrb w9, [x9, #5]
; CHECK-NEXT:  ldr x8, [x8, #24]
; CHECK-NEXT:  orr x9, x10, x9, lsl #32
; CHECK-NEXT:  add x0, x8, x9
; CHECK-NEXT:  ret
  %j = add i64 %i, 3
  %q = getelementptr i64, ptr %p, i64 %j
  %k = add i64 %i, 1
  %s = getelementptr i8, ptr %p, i64 %k
  %v = load i64, ptr %q
  %w = load i40, ptr %s
  %x = zext i40 %w to i64
  %r = add i64 %v, %x
  ret i64 %r
}

define i32 @low_part_beside_an_offset(ptr %p) nounwind {
; CHECK-LABEL: low_part_beside_an_offset:
; CHECK:       // %bb.0:
; CHECK-NEXT:  adrp x8, own
; CHECK-NEXT:  add x8, x8, :lo12:own
; CHECK-NEXT:  ldr w9, [x8]
; CHECK-NEXT:  str w9, [x0]
; CHECK-NEXT:  ldr w9, [x8]
; CHECK-NEXT:  ldr w8, [x8]
; CHECK-NEXT:  add w0, w9, w8
; CHECK-NEXT:  ret
  %a = load i32, ptr @own, align 4
  store i32 %a, ptr %p
  %b = load i32, ptr @own, align 4
  %c = load i32, ptr @own, align 4
  %r = add i32 %b, %c
  ret i32 %r
}

define i64 @scaled_index(i32 %i) nounwind {
; CHECK-LABEL: scaled_index:
; CHECK:       // %bb.0:
; CHECK-NEXT:  sbfiz x0, x0, #3, #32
; CHECK-NEXT:  ret
  %w = sext i32 %i to i64
  %r = shl i64 %w, 3
  ret i64 %r
}
