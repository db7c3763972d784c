; NOTE: The CHECK lines are written by pyllc-update-checks.
; RUN: pyllc -march=aarch64 -stop-after=postlegalize-combiner < %s | FileCheck %s --check-prefixes=COMBINED
; RUN: pyllc -march=aarch64 -stop-after=instruction-select < %s | FileCheck %s --check-prefixes=SELECTED
; RUN: pyllc -march=aarch64 < %s | FileCheck %s --check-prefixes=ASM

define <4 x i32> @zip1(<4 x i32> %a, <4 x i32> %b) nounwind {
; COMBINED-LABEL: function @zip1
; COMBINED:       bb.0:
; COMBINED-NEXT:  %0:_(<4 x s32>) = COPY $q0
; COMBINED-NEXT:  %1:_(<4 x s32>) = COPY $q1
; COMBINED-NEXT:  %3:_(<4 x s32>) = G_ZIP1 %0, %1
; COMBINED-NEXT:  $q0 = COPY %3
; COMBINED-NEXT:  RET $q0
; SELECTED-LABEL: function @zip1
; SELECTED:       bb.0:
; SELECTED-NEXT:  %0:q(<4 x s32>) = COPY $q0
; SELECTED-NEXT:  %1:q(<4 x s32>) = COPY $q1
; SELECTED-NEXT:  %3:q(<4 x s32>) = ZIP1v4s32 %0, %1
; SELECTED-NEXT:  $q0 = COPY %3
; SELECTED-NEXT:  RET $q0
; ASM-LABEL: zip1:
; ASM:       // %bb.0:
; ASM-NEXT:  zip1 v0.4s, v0.4s, v1.4s
; ASM-NEXT:  ret
  %r = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  ret <4 x i32> %r
}

define <4 x i16> @zip2_swapped(<4 x i16> %a, <4 x i16> %b) nounwind {
; COMBINED-LABEL: function @zip2_swapped
; COMBINED:       bb.0:
; COMBINED-NEXT:  %0:_(<4 x s16>) = COPY $d0
; COMBINED-NEXT:  %1:_(<4 x s16>) = COPY $d1
; COMBINED-NEXT:  %3:_(<4 x s16>) = G_ZIP2 %1, %0
; COMBINED-NEXT:  $d0 = COPY %3
; COMBINED-NEXT:  RET $d0
; SELECTED-LABEL: function @zip2_swapped
; SELECTED:       bb.0:
; SELECTED-NEXT:  %0:d(<4 x s16>) = COPY $d0
; SELECTED-NEXT:  %1:d(<4 x s16>) = COPY $d1
; SELECTED-NEXT:  %3:d(<4 x s16>) = ZIP2v4s16 %1, %0
; SELECTED-NEXT:  $d0 = COPY %3
; SELECTED-NEXT:  RET $d0
; ASM-LABEL: zip2_swapped:
; ASM:       // %bb.0:
; ASM-NEXT:  zip2 v0.4h, v1.4h, v0.4h
; ASM-NEXT:  ret
  %r = shufflevector <4 x i16> %a, <4 x i16> %b, <4 x i32> <i32 6, i32 2, i32 7, i32 3>
  ret <4 x i16> %r
}

define <8 x i8> @zip1_one_operand(<8 x i8> %a, <8 x i8> %b) nounwind {
; COMBINED-LABEL: function @zip1_one_operand
; COMBINED:       bb.0:
; COMBINED-NEXT:  %0:_(<8 x s8>) = COPY $d0
; COMBINED-NEXT:  %3:_(<8 x s8>) = G_ZIP1 %0, %0
; COMBINED-NEXT:  $d0 = COPY %3
; COMBINED-NEXT:  RET $d0
; SELECTED-LABEL: function @zip1_one_operand
; SELECTED:       bb.0:
; SELECTED-NEXT:  %0:d(<8 x s8>) = COPY $d0
; SELECTED-NEXT:  %3:d(<8 x s8>) = ZIP1v8s8 %0, %0
; SELECTED-NEXT:  $d0 = COPY %3
; SELECTED-NEXT:  RET $d0
; ASM-LABEL: zip1_one_operand:
; ASM:       // %bb.0:
; ASM-NEXT:  zip1 v0.8b, v0.8b, v0.8b
; ASM-NEXT:  ret
  %r = shufflevector <8 x i8> %a, <8 x i8> %b, <8 x i32> <i32 0, i32 0, i32 1, i32 1, i32 2, i32 2, i32 3, i32 3>
  ret <8 x i8> %r
}
