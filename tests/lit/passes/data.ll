; RUN: pyllc -march=aarch64 < %s | FileCheck %s

$shared = comdat any
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 101, ptr @start, ptr null }]
@mixed = protected global { i8, i64, ptr, [2 x half] } { i8 -1, i64 5, ptr getelementptr (i8, ptr @text, i64 2), [2 x half] [half 1.0, half 0.0] }
@text = private unnamed_addr constant [4 x i8] c"a\22\0A\00"
@shared = linkonce_odr global i32 0, comdat
@packed = global [2 x <{ i32, i8 }>] zeroinitializer, align 1
@other = alias i32, ptr @shared

; CHECK:      .section .init_array.101,"aw",@init_array
; CHECK:      .quad start
; CHECK:      .protected mixed
; CHECK:      .byte 255
; CHECK-NEXT: .zero 7
; CHECK-NEXT: .quad 5
; CHECK-NEXT: .quad .Ltext+2
; CHECK-NEXT: .short 15360
; CHECK:      .section .rodata.str1.4,"aMS",@progbits,1
; CHECK:      .asciz "a\"\012"
; CHECK:      .section .bss.shared,"awG",@nobits,shared,comdat
; CHECK-NEXT: .weak shared
; CHECK:      .globl packed
; CHECK-NEXT: .p2align 2
; CHECK:      .set other, shared

define internal void @start() nounwind {
  ret void
}
