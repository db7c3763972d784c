; NOTE: The CHECK lines are written by pyllc-update-checks.
; RUN: pyllc -march=aarch64 -stop-after=postlegalize-combiner < %s | FileCheck %s --check-prefixes=COMBINED
; RUN: pyllc -march=aarch64 -stop-after=instruction-select < %s | FileCheck %s --check-prefixes=SELECTED
; RUN: pyllc -march=aarch64 < %s | FileCheck %s --check-prefixes=ASM

define <4 x float> @trn1(<4 x float> %a, <4 x float> %b) nounwind {
; COMBINED-LABEL: function @trn1
; COMBINED:       bb.0:
; COMBINED-NEXT:  %0:_(<4 x s32>) = COPY $q0
; COMBINED-NEXT:  %1:_(<4 x s32>) = COPY $q1
; COMBINED-NEXT:  %3:_(<4 x s32>) = G_TRN1 %0, %1
; COMBINED-NEXT:  $q0 = COPY %3
; COMBINED-NEXT:  RET $q0
; SELECTED-LABEL: function @trn1
; SELECTED:       bb.0:
; SELECTED-NEXT:  %0:q(<4 x s32>) = COPY $q0
; SELECTED-NEXT:  %1:q(<4 x s32>) = COPY $q1
; SELECTED-NEXT:  %3:q(<4 x s32>) = TRN1v4s32 %0, %1
; SELECTED-NEXT:  $q0 = COPY %3
; SELECTED-NEXT:  RET $q0
; ASM-LABEL: trn1:
; ASM:       // %bb.0:
; ASM-NEXT:  trn1 v0.4s, v0.4s, v1.4s
; ASM-NEXT:  ret
  %r = shufflevector <4 x float> %a, <4 x float> %b, <4 x i32> <i32 0, i32 4, i32 2, i32 6>
  ret <4 x float> %r
}

define <4 x i16> @trn2(<4 x i16> %a, <4 x i16> %b) nounwind {
; COMBINED-LABEL: function @trn2
; COMBINED:       bb.0:
; COMBINED-NEXT:  %0:_(<4 x s16>) = COPY $d0
; COMBINED-NEXT:  %1:_(<4 x s16>) = COPY $d1
; COMBINED-NEXT:  %3:_(<4 x s16>) = G_TRN2 %0, %1
; COMBINED-NEXT:  $d0 = COPY %3
; COMBINED-NEXT:  RET $d0
; SELECTED-LABEL: function @trn2
; SELECTED:       bb.0:
; SELECTED-NEXT:  %0:d(<4 x s16>) = COPY $d0
; SELECTED-NEXT:  %1:d(<4 x s16>) = COPY $d1
; SELECTED-NEXT:  %3:d(<4 x s16>) = TRN2v4s16 %0, %1
; SELECTED-NEXT:  $d0 = COPY %3
; SELECTED-NEXT:  RET $d0
; ASM-LABEL: trn2:
; ASM:       // %bb.0:
; ASM-NEXT:  trn2 v0.4h, v0.4h, v1.4h
; ASM-NEXT:  ret
  %r = shufflevector <4 x i16> %a, <4 x i16> %b, <4 x i32> <i32 1, i32 5, i32 poison, i32 7>
  ret <4 x i16> %r
}
