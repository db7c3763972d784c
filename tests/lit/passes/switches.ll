; NOTE: The CHECK lines are written by pyllc-update-checks.
; RUN: pyllc -march=aarch64 < %s | FileCheck %s

declare i32 @next(i32)

define i32 @table(i32 %x) nounwind {
; CHECK-LABEL: table:
; CHECK:       // %bb.0:
; CHECK-NEXT:  cmp w0, #4
; CHECK-NEXT:  b.hi .LBB1_6
; CHECK-NEXT:  // %bb.7:
; CHECK-NEXT:  str x30, [sp, #-16]!
; CHECK-NEXT:  mov w8, w0
; CHECK-NEXT:  adrp x9, .LJTI1_0
; CHECK-NEXT:  add x9, x9, :lo12:.LJTI1_0
; CHECK-NEXT:  ldrsw x10, [x9, x8, lsl #2]
; CHECK-NEXT:  add x10, x9, x10
; CHECK-NEXT:  br x10
; CHECK-NEXT:  .LBB1_5:
; CHECK-NEXT:  mov w0, #4
; CHECK-NEXT:  bl next
; CHECK-NEXT:  ldr x30, [sp], #16
; CHECK-NEXT:  ret
; CHECK-NEXT:  .LBB1_4:
; CHECK-NEXT:  mov w0, #3
; CHECK-NEXT:  bl next
; CHECK-NEXT:  ldr x30, [sp], #16
; CHECK-NEXT:  ret
; CHECK-NEXT:  .LBB1_3:
; CHECK-NEXT:  mov w0, #2
; CHECK-NEXT:  bl next
; CHECK-NEXT:  ldr x30, [sp], #16
; CHECK-NEXT:  ret
; CHECK-NEXT:  .LBB1_2:
; CHECK-NEXT:  mov w0, #1
; CHECK-NEXT:  bl next
; CHECK-NEXT:  ldr x30, [sp], #16
; CHECK-NEXT:  ret
; CHECK-NEXT:  .LBB1_1:
; CHECK-NEXT:  mov w0, #0
; CHECK-NEXT:  bl next
; CHECK-NEXT:  ldr x30, [sp], #16
; CHECK-NEXT:  ret
; CHECK-NEXT:  .LBB1_6:
; CHECK-NEXT:  mov w0, #0
; CHECK-NEXT:  ret
  switch i32 %x, label %other [ i32 0, label %a i32 1, label %b i32 2, label %c i32 3, label %d i32 4, label %e ]
a:
  %va = call i32 @next(i32 0)
  ret i32 %va
b:
  %vb = call i32 @next(i32 1)
  ret i32 %vb
c:
  %vc = call i32 @next(i32 2)
  ret i32 %vc
d:
  %vd = call i32 @next(i32 3)
  ret i32 %vd
e:
  %ve = call i32 @next(i32 4)
  ret i32 %ve
other:
  ret i32 0
}

define i32 @bit_test(i32 %x) nounwind {
; CHECK-LABEL: bit_test:
; CHECK:       // %bb.0:
; CHECK-NEXT:  cmp w0, #20
; CHECK-NEXT:  b.hi .LBB2_2
; CHECK-NEXT:  // %bb.3:
; CHECK-NEXT:  mov w8, w0
; CHECK-NEXT:  mov w9, #546
; CHECK-NEXT:  movk w9, #16, lsl #16
; CHECK-NEXT:  lsr x8, x9, x8
; CHECK-NEXT:  tbz x8, #0, .LBB2_2
; CHECK-NEXT:  // %bb.1:
; CHECK-NEXT:  str x30, [sp, #-16]!
; CHECK-NEXT:  mov w0, #0
; CHECK-NEXT:  bl next
; CHECK-NEXT:  ldr x30, [sp], #16
; CHECK-NEXT:  ret
; CHECK-NEXT:  .LBB2_2:
; CHECK-NEXT:  mov w0, #0
; CHECK-NEXT:  ret
  switch i32 %x, label %other [ i32 1, label %a i32 5, label %a i32 9, label %a i32 20, label %a ]
a:
  %va = call i32 @next(i32 0)
  ret i32 %va
other:
  ret i32 0
}

define i32 @tree(i32 %x) nounwind {
; CHECK-LABEL: tree:
; CHECK:       // %bb.0:
; CHECK-NEXT:  str x30, [sp, #-16]!
; CHECK-NEXT:  mov w8, #20000
; CHECK-NEXT:  cmp w0, w8
; CHECK-NEXT:  b.lt .LBB3_4
; CHECK-NEXT:  // %bb.5:
; CHECK-NEXT:  cmp w0, w8
; CHECK-NEXT:  b.eq .LBB3_1
; CHECK-NEXT:  // %bb.7:
; CHECK-NEXT:  mov w8, #37856
; CHECK-NEXT:  movk w8, #4, lsl #16
; CHECK-NEXT:  cmp w0, w8
; CHECK-NEXT:  b.eq .LBB3_2
; CHECK-NEXT:  // %bb.8:
; CHECK-NEXT:  mov w8, #2304
; CHECK-NEXT:  movk w8, #61, lsl #16
; CHECK-NEXT:  cmp w0, w8
; CHECK-NEXT:  b.ne .LBB3_3
; CHECK-NEXT:  .LBB3_1:
; CHECK-NEXT:  mov w0, #0
; CHECK-NEXT:  bl next
; CHECK-NEXT:  ldr x30, [sp], #16
; CHECK-NEXT:  ret
; CHECK-NEXT:  .LBB3_4:
; CHECK-NEXT:  cmp w0, #1
; CHECK-NEXT:  b.eq .LBB3_1
; CHECK-NEXT:  // %bb.6:
; CHECK-NEXT:  cmp w0, #1000
; CHECK-NEXT:  b.eq .LBB3_2
; CHECK-NEXT:  .LBB3_3:
; CHECK-NEXT:  mov w0, #0
; CHECK-NEXT:  ldr x30, [sp], #16
; CHECK-NEXT:  ret
; CHECK-NEXT:  .LBB3_2:
; CHECK-NEXT:  mov w0, #1
; CHECK-NEXT:  bl next
; CHECK-NEXT:  ldr x30, [sp], #16
; CHECK-NEXT:  ret
  switch i32 %x, label %other [ i32 1, label %a i32 1000, label %b i32 20000, label %a i32 300000, label %b i32 4000000, label %a ]
a:
  %va = call i32 @next(i32 0)
  ret i32 %va
b:
  %vb = call i32 @next(i32 1)
  ret i32 %vb
other:
  ret i32 0
}

; The table has every value that the mask leaves, so nothing checks its index.
define i32 @whole_range(i32 %x) nounwind {
; CHECK-LABEL: whole_range:
; CHECK:       // %bb.0:
; CHECK-NEXT:  adrp x9, .LJTI4_0
; CHECK-NEXT:  add x9, x9, :lo12:.LJTI4_0
; CHECK-NEXT:  and w8, w0, #0x3
; CHECK-NEXT:  ldrsw x10, [x9, x8, lsl #2]
; CHECK-NEXT:  add x10, x9, x10
; CHECK-NEXT:  br x10
; CHECK-NEXT:  .LBB4_4:
; CHECK-NEXT:  mov w0, #43
; CHECK-NEXT:  ret
; CHECK-NEXT:  .LBB4_3:
; CHECK-NEXT:  mov w0, #32
; CHECK-NEXT:  ret
; CHECK-NEXT:  .LBB4_2:
; CHECK-NEXT:  mov w0, #21
; CHECK-NEXT:  ret
; CHECK-NEXT:  .LBB4_1:
; CHECK-NEXT:  mov w0, #10
; CHECK-NEXT:  ret
  %low = and i32 %x, 3
  switch i32 %low, label %other [ i32 0, label %a  i32 1, label %b  i32 2, label %c  i32 3, label %d ]
a:
  ret i32 10
b:
  ret i32 21
c:
  ret i32 32
d:
  ret i32 43
other:
  ret i32 0
}
