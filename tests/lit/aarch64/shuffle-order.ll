; NOTE: The CHECK lines are written by pyllc-update-checks.
; Where several permutes fit: rev, ext, zip, uzp, trn, lane duplicate, lane insert. Then a search, then tbl.
; RUN: pyllc -march=aarch64 < %s | FileCheck %s

define <2 x i32> @rev_before_ext(<2 x i32> %a, <2 x i32> %b) nounwind {
; CHECK-LABEL: rev_before_ext:
; CHECK:       // %bb.0:
; CHECK-NEXT:  rev64 v0.2s, v0.2s
; CHECK-NEXT:  ret
  %r = shufflevector <2 x i32> %a, <2 x i32> %b, <2 x i32> <i32 1, i32 0>
  ret <2 x i32> %r
}

define <4 x i32> @ext_before_zip(<4 x i32> %a, <4 x i32> %b) nounwind {
; CHECK-LABEL: ext_before_zip:
; CHECK:       // %bb.0:
; CHECK-NEXT:  ext v0.16b, v0.16b, v0.16b, #8
; CHECK-NEXT:  ret
  %r = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 2, i32 poison, i32 poison, i32 poison>
  ret <4 x i32> %r
}

define <2 x i64> @zip_before_uzp_and_trn(<2 x i64> %a, <2 x i64> %b) nounwind {
; CHECK-LABEL: zip_before_uzp_and_trn:
; CHECK:       // %bb.0:
; CHECK-NEXT:  zip1 v0.2d, v0.2d, v1.2d
; CHECK-NEXT:  ret
  %r = shufflevector <2 x i64> %a, <2 x i64> %b, <2 x i32> <i32 0, i32 2>
  ret <2 x i64> %r
}

define <4 x i32> @uzp_before_trn(<4 x i32> %a, <4 x i32> %b) nounwind {
; CHECK-LABEL: uzp_before_trn:
; CHECK:       // %bb.0:
; CHECK-NEXT:  uzp1 v0.4s, v0.4s, v1.4s
; CHECK-NEXT:  ret
  %r = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 0, i32 poison, i32 poison, i32 6>
  ret <4 x i32> %r
}

define <4 x i32> @trn_before_duplicate(<4 x i32> %a, <4 x i32> %b) nounwind {
; CHECK-LABEL: trn_before_duplicate:
; CHECK:       // %bb.0:
; CHECK-NEXT:  trn2 v0.4s, v0.4s, v0.4s
; CHECK-NEXT:  ret
  %r = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 1, i32 1, i32 poison, i32 3>
  ret <4 x i32> %r
}

define <4 x i32> @searched(<4 x i32> %a, <4 x i32> %b) nounwind {
; CHECK-LABEL: searched:
; CHECK:       // %bb.0:
; CHECK-NEXT:  ext v0.16b, v0.16b, v0.16b, #8
; CHECK-NEXT:  rev64 v0.4s, v0.4s
; CHECK-NEXT:  ret
  %r = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  ret <4 x i32> %r
}

define <8 x i8> @table(<8 x i8> %a, <8 x i8> %b) nounwind {
; CHECK-LABEL: table:
; CHECK:       // %bb.0:
; CHECK-NEXT:  mov v0.d[1], v1.d[0]
; CHECK-NEXT:  adrp x17, .LCPI6_0
; CHECK-NEXT:  ldr d1, [x17, :lo12:.LCPI6_0]
; CHECK-NEXT:  tbl v0.8b, { v0.16b }, v1.8b
; CHECK-NEXT:  ret
  %r = shufflevector <8 x i8> %a, <8 x i8> %b, <8 x i32> <i32 7, i32 2, i32 9, i32 0, i32 0, i32 13, i32 4, i32 1>
  ret <8 x i8> %r
}

define <2 x i32> @upper_half(<4 x i32> %a, <4 x i32> %b) nounwind {
; CHECK-LABEL: upper_half:
; CHECK:       // %bb.0:
; CHECK-NEXT:  ext v0.16b, v0.16b, v0.16b, #8
; CHECK-NEXT:  ret
  %r = shufflevector <4 x i32> %a, <4 x i32> %b, <2 x i32> <i32 2, i32 3>
  ret <2 x i32> %r
}
