; NOTE: The CHECK lines are written by pyllc-update-checks.
; RUN: pyllc -march=aarch64 -stop-after=postlegalize-combiner < %s | FileCheck %s --check-prefixes=COMBINED
; RUN: pyllc -march=aarch64 -stop-after=instruction-select < %s | FileCheck %s --check-prefixes=SELECTED
; RUN: pyllc -march=aarch64 < %s | FileCheck %s --check-prefixes=ASM

define <4 x i32> @ext(<4 x i32> %a, <4 x i32> %b) nounwind {
; COMBINED-LABEL: function @ext
; COMBINED:       bb.0:
; COMBINED-NEXT:  %3:_(s32) = G_CONSTANT 4
; COMBINED-NEXT:  %0:_(<4 x s32>) = COPY $q0
; COMBINED-NEXT:  %1:_(<4 x s32>) = COPY $q1
; COMBINED-NEXT:  %4:_(<4 x s32>) = G_EXT %0, %1, %3
; COMBINED-NEXT:  $q0 = COPY %4
; COMBINED-NEXT:  RET $q0
; SELECTED-LABEL: function @ext
; SELECTED:       bb.0:
; SELECTED-NEXT:  %0:q(<4 x s32>) = COPY $q0
; SELECTED-NEXT:  %1:q(<4 x s32>) = COPY $q1
; SELECTED-NEXT:  %4:q(<4 x s32>) = EXTQ %0, %1, 4
; SELECTED-NEXT:  $q0 = COPY %4
; SELECTED-NEXT:  RET $q0
; ASM-LABEL: ext:
; ASM:       // %bb.0:
; ASM-NEXT:  ext v0.16b, v0.16b, v1.16b, #4
; ASM-NEXT:  ret
  %r = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 1, i32 2, i32 3, i32 4>
  ret <4 x i32> %r
}

define <4 x i16> @ext_wraps(<4 x i16> %a, <4 x i16> %b) nounwind {
; COMBINED-LABEL: function @ext_wraps
; COMBINED:       bb.0:
; COMBINED-NEXT:  %3:_(s32) = G_CONSTANT 6
; COMBINED-NEXT:  %0:_(<4 x s16>) = COPY $d0
; COMBINED-NEXT:  %1:_(<4 x s16>) = COPY $d1
; COMBINED-NEXT:  %4:_(<4 x s16>) = G_EXT %1, %0, %3
; COMBINED-NEXT:  $d0 = COPY %4
; COMBINED-NEXT:  RET $d0
; SELECTED-LABEL: function @ext_wraps
; SELECTED:       bb.0:
; SELECTED-NEXT:  %0:d(<4 x s16>) = COPY $d0
; SELECTED-NEXT:  %1:d(<4 x s16>) = COPY $d1
; SELECTED-NEXT:  %4:d(<4 x s16>) = EXTD %1, %0, 6
; SELECTED-NEXT:  $d0 = COPY %4
; SELECTED-NEXT:  RET $d0
; ASM-LABEL: ext_wraps:
; ASM:       // %bb.0:
; ASM-NEXT:  ext v0.8b, v1.8b, v0.8b, #6
; ASM-NEXT:  ret
  %r = shufflevector <4 x i16> %a, <4 x i16> %b, <4 x i32> <i32 7, i32 0, i32 1, i32 2>
  ret <4 x i16> %r
}
