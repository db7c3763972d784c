; NOTE: The CHECK lines are written by pyllc-update-checks.
; RUN: pyllc -march=aarch64 < %s | FileCheck %s

declare void @use(i64)
declare void @fail() cold

define void @hoisted_and_strength_reduced(ptr %p, i64 %n, i64 %a, i64 %b) nounwind {
; CHECK-LABEL: hoisted_and_strength_reduced:
; CHECK:       // %bb.0:
; CHECK-NEXT:  mul x8, x2, x3
; CHECK-NEXT:  .LBB2_1:
; CHECK-NEXT:  sub x1, x1, #1
; CHECK-NEXT:  str x8, [x0], #24
; CHECK-NEXT:  cbnz x1, .LBB2_1
; CHECK-NEXT:  // %bb.2:
; CHECK-NEXT:  ret
  br label %loop
loop:
  %i = phi i64 [ 0, %0 ], [ %j, %loop ]
  %m = mul i64 %a, %b
  %q = getelementptr [3 x i64], ptr %p, i64 %i
  store i64 %m, ptr %q
  %j = add i64 %i, 1
  %k = icmp eq i64 %j, %n
  br i1 %k, label %end, label %loop
end:
  ret void
}

define i64 @common(i64 %a, i64 %b) nounwind {
; CHECK-LABEL: common:
; CHECK:       // %bb.0:
; CHECK-NEXT:  udiv x8, x0, x1
; CHECK-NEXT:  msub x9, x8, x1, x0
; CHECK-NEXT:  eor x0, x8, x9
; CHECK-NEXT:  ret
  %q = udiv i64 %a, %b
  %m = urem i64 %a, %b
  %r = xor i64 %q, %m
  ret i64 %r
}

define i64 @sunk_and_shrink_wrapped(i64 %a, i64 %b) nounwind {
; CHECK-LABEL: sunk_and_shrink_wrapped:
; CHECK:       // %bb.0:
; CHECK-NEXT:  cbz x0, .LBB4_2
; CHECK-NEXT:  // %bb.1:
; CHECK-NEXT:  stp x30, x19, [sp, #-16]!
; CHECK-NEXT:  mov x19, x0
; CHECK-NEXT:  mul x0, x1, x1
; CHECK-NEXT:  bl use
; CHECK-NEXT:  mov x0, x19
; CHECK-NEXT:  bl use
; CHECK-NEXT:  mov w0, #0
; CHECK-NEXT:  ldp x30, x19, [sp], #16
; CHECK-NEXT:  ret
; CHECK-NEXT:  .LBB4_2:
; CHECK-NEXT:  mov w0, #0
; CHECK-NEXT:  ret
  %m = mul i64 %b, %b
  %k = icmp eq i64 %a, 0
  br i1 %k, label %end, label %call
call:
  call void @use(i64 %m)
  call void @use(i64 %a)
  br label %end
end:
  ret i64 0
}

define i64 @cold_goes_last(i64 %a) nounwind {
; CHECK-LABEL: cold_goes_last:
; CHECK:       // %bb.0:
; CHECK-NEXT:  cmp x0, #9
; CHECK-NEXT:  b.hi .LBB5_1
; CHECK-NEXT:  // %bb.2:
; CHECK-NEXT:  ret
; CHECK-NEXT:  .LBB5_1:
; CHECK-NEXT:  str x30, [sp, #-16]!
; CHECK-NEXT:  bl fail
  %k = icmp ugt i64 %a, 9
  br i1 %k, label %bad, label %end
bad:
  call void @fail()
  unreachable
end:
  ret i64 %a
}

define i64 @flags_reused(i64 %a, i64 %b, i64 %c) nounwind {
; CHECK-LABEL: flags_reused:
; CHECK:       // %bb.0:
; CHECK-NEXT:  subs x8, x0, x1
; CHECK-NEXT:  ccmp x2, #7, #4, lt
; CHECK-NEXT:  csel x0, x8, x2, ne
; CHECK-NEXT:  ret
  %d = sub i64 %a, %b
  %k = icmp slt i64 %a, %b
  %l = icmp ne i64 %c, 7
  %both = and i1 %k, %l
  %r = select i1 %both, i64 %d, i64 %c
  ret i64 %r
}
