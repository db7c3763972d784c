; NOTE: The CHECK lines are written by pyllc-update-checks.
; RUN: pyllc -march=aarch64 -mattr=+v8.6a,+fullfp16,+sha3 < %s | FileCheck %s

define <8 x half> @vector_fma(<8 x half> %a, <8 x half> %b, <8 x half> %c) nounwind {
; CHECK-LABEL: vector_fma:
; CHECK:       // %bb.0:
; CHECK-NEXT:  fmla v0.8h, v1.8h, v2.8h
; CHECK-NEXT:  ret
  %r = call <8 x half> @llvm.fma(<8 x half> %b, <8 x half> %c, <8 x half> %a)
  ret <8 x half> %r
}

define half @scalar_half(half %a, half %b) nounwind {
; CHECK-LABEL: scalar_half:
; CHECK:       // %bb.0:
; CHECK-NEXT:  fmov h2, #1.50000000
; CHECK-NEXT:  fadd h0, h0, h2
; CHECK-NEXT:  fcmp h0, h1
; CHECK-NEXT:  fcsel s0, s0, s1, mi
; CHECK-NEXT:  ret
  %sum = fadd half %a, 1.5
  %less = fcmp olt half %sum, %b
  %r = select i1 %less, half %sum, half %b
  ret half %r
}

define bfloat @to_bfloat(float %x) nounwind {
; CHECK-LABEL: to_bfloat:
; CHECK:       // %bb.0:
; CHECK-NEXT:  bfcvt h0, s0
; CHECK-NEXT:  ret
  %r = fptrunc float %x to bfloat
  ret bfloat %r
}

define i32 @acquire_and_sequential(ptr %p) nounwind {
; CHECK-LABEL: acquire_and_sequential:
; CHECK:       // %bb.0:
; CHECK-NEXT:  ldapr w8, [x0]
; CHECK-NEXT:  ldar w9, [x0]
; CHECK-NEXT:  add w0, w8, w9
; CHECK-NEXT:  ret
  %a = load atomic i32, ptr %p acquire, align 4
  %b = load atomic i32, ptr %p seq_cst, align 4
  %r = add i32 %a, %b
  ret i32 %r
}

define void @whole_pair(ptr %p, ptr %q) nounwind {
; CHECK-LABEL: whole_pair:
; CHECK:       // %bb.0:
; CHECK-NEXT:  ldp x8, x9, [x0]
; CHECK-NEXT:  dmb ishld
; CHECK-NEXT:  dmb ish
; CHECK-NEXT:  stp x8, x9, [x1]
; CHECK-NEXT:  dmb ish
; CHECK-NEXT:  ret
  %x = load atomic i128, ptr %p acquire, align 16
  store atomic i128 %x, ptr %q seq_cst, align 16
  ret void
}

define <2 x i64> @three_way(<2 x i64> %a, <2 x i64> %b, <2 x i64> %c) nounwind {
; CHECK-LABEL: three_way:
; CHECK:       // %bb.0:
; CHECK-NEXT:  eor3 v2.16b, v2.16b, v0.16b, v1.16b
; CHECK-NEXT:  bcax v0.16b, v0.16b, v2.16b, v1.16b
; CHECK-NEXT:  ret
  %ab = xor <2 x i64> %a, %b
  %abc = xor <2 x i64> %ab, %c
  %not = xor <2 x i64> %b, splat (i64 -1)
  %masked = and <2 x i64> %not, %abc
  %r = xor <2 x i64> %masked, %a
  ret <2 x i64> %r
}
