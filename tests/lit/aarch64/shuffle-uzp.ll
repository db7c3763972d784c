; NOTE: The CHECK lines are written by pyllc-update-checks.
; RUN: pyllc -march=aarch64 -stop-after=postlegalize-combiner < %s | FileCheck %s --check-prefixes=COMBINED
; RUN: pyllc -march=aarch64 -stop-after=instruction-select < %s | FileCheck %s --check-prefixes=SELECTED
; RUN: pyllc -march=aarch64 < %s | FileCheck %s --check-prefixes=ASM

define <4 x i32> @uzp1(<4 x i32> %a, <4 x i32> %b) nounwind {
; COMBINED-LABEL: function @uzp1
; COMBINED:       bb.0:
; COMBINED-NEXT:  %0:_(<4 x s32>) = COPY $q0
; COMBINED-NEXT:  %1:_(<4 x s32>) = COPY $q1
; COMBINED-NEXT:  %3:_(<4 x s32>) = G_UZP1 %0, %1
; COMBINED-NEXT:  $q0 = COPY %3
; COMBINED-NEXT:  RET $q0
; SELECTED-LABEL: function @uzp1
; SELECTED:       bb.0:
; SELECTED-NEXT:  %0:q(<4 x s32>) = COPY $q0
; SELECTED-NEXT:  %1:q(<4 x s32>) = COPY $q1
; SELECTED-NEXT:  %3:q(<4 x s32>) = UZP1v4s32 %0, %1
; SELECTED-NEXT:  $q0 = COPY %3
; SELECTED-NEXT:  RET $q0
; ASM-LABEL: uzp1:
; ASM:       // %bb.0:
; ASM-NEXT:  uzp1 v0.4s, v0.4s, v1.4s
; ASM-NEXT:  ret
  %r = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 0, i32 2, i32 4, i32 6>
  ret <4 x i32> %r
}

define <8 x i16> @uzp2_first_undefined(<8 x i16> %a, <8 x i16> %b) nounwind {
; COMBINED-LABEL: function @uzp2_first_undefined
; COMBINED:       bb.0:
; COMBINED-NEXT:  %0:_(<8 x s16>) = COPY $q0
; COMBINED-NEXT:  %1:_(<8 x s16>) = COPY $q1
; COMBINED-NEXT:  %3:_(<8 x s16>) = G_UZP2 %0, %1
; COMBINED-NEXT:  $q0 = COPY %3
; COMBINED-NEXT:  RET $q0
; SELECTED-LABEL: function @uzp2_first_undefined
; SELECTED:       bb.0:
; SELECTED-NEXT:  %0:q(<8 x s16>) = COPY $q0
; SELECTED-NEXT:  %1:q(<8 x s16>) = COPY $q1
; SELECTED-NEXT:  %3:q(<8 x s16>) = UZP2v8s16 %0, %1
; SELECTED-NEXT:  $q0 = COPY %3
; SELECTED-NEXT:  RET $q0
; ASM-LABEL: uzp2_first_undefined:
; ASM:       // %bb.0:
; ASM-NEXT:  uzp2 v0.8h, v0.8h, v1.8h
; ASM-NEXT:  ret
  %r = shufflevector <8 x i16> %a, <8 x i16> %b, <8 x i32> <i32 poison, i32 3, i32 5, i32 7, i32 9, i32 11, i32 13, i32 15>
  ret <8 x i16> %r
}
