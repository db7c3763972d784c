; NOTE: The CHECK lines are written by pyllc-update-checks.
; RUN: pyllc -march=aarch64 < %s | FileCheck %s --check-prefixes=CHECK,LOOP
; RUN: pyllc -march=aarch64 -mattr=+lse < %s | FileCheck %s --check-prefixes=CHECK,LSE

define i32 @acquire(ptr %p) nounwind {
; CHECK-LABEL: acquire:
; CHECK:       // %bb.0:
; CHECK-NEXT:  ldar w0, [x0]
; CHECK-NEXT:  ret
  %x = load atomic i32, ptr %p acquire, align 4
  ret i32 %x
}

define void @release(ptr %p, i8 %x) nounwind {
; CHECK-LABEL: release:
; CHECK:       // %bb.0:
; CHECK-NEXT:  and w8, w1, #0xff
; CHECK-NEXT:  stlrb w8, [x0]
; CHECK-NEXT:  ret
  store atomic i8 %x, ptr %p release, align 1
  ret void
}

define i64 @add(ptr %p, i64 %x) nounwind {
; LOOP-LABEL: add:
; LOOP:       // %bb.0:
; LOOP-NEXT:  .LBB2_1:
; LOOP-NEXT:  ldaxr x8, [x0]
; LOOP-NEXT:  add x9, x8, x1
; LOOP-NEXT:  stlxr w17, x9, [x0]
; LOOP-NEXT:  cbnz w17, .LBB2_1
; LOOP-NEXT:  mov x0, x8
; LOOP-NEXT:  ret
; LSE-LABEL: add:
; LSE:       // %bb.0:
; LSE-NEXT:  ldaddal x1, x0, [x0]
; LSE-NEXT:  ret
  %old = atomicrmw add ptr %p, i64 %x seq_cst
  ret i64 %old
}

define i32 @compare_and_swap(ptr %p, i32 %expected, i32 %new) nounwind {
; LOOP-LABEL: compare_and_swap:
; LOOP:       // %bb.0:
; LOOP-NEXT:  .LBB3_2:
; LOOP-NEXT:  ldaxr w8, [x0]
; LOOP-NEXT:  eor w17, w8, w1
; LOOP-NEXT:  cbnz w17, .LBB3_1
; LOOP-NEXT:  stxr w17, w2, [x0]
; LOOP-NEXT:  cbnz w17, .LBB3_2
; LOOP-NEXT:  .LBB3_1:
; LOOP-NEXT:  mov w0, w8
; LOOP-NEXT:  ret
; LSE-LABEL: compare_and_swap:
; LSE:       // %bb.0:
; LSE-NEXT:  casa w1, w2, [x0]
; LSE-NEXT:  mov w0, w1
; LSE-NEXT:  ret
  %pair = cmpxchg ptr %p, i32 %expected, i32 %new acquire monotonic
  %old = extractvalue { i32, i1 } %pair, 0
  ret i32 %old
}

define void @fence() nounwind {
; CHECK-LABEL: fence:
; CHECK:       // %bb.0:
; CHECK-NEXT:  dmb ishld
; CHECK-NEXT:  ret
  fence acquire
  ret void
}
