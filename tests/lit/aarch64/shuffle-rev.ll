; NOTE: The CHECK lines are written by pyllc-update-checks.
; RUN: pyllc -march=aarch64 -stop-after=postlegalize-combiner < %s | FileCheck %s --check-prefixes=COMBINED
; RUN: pyllc -march=aarch64 -stop-after=instruction-select < %s | FileCheck %s --check-prefixes=SELECTED
; RUN: pyllc -march=aarch64 < %s | FileCheck %s --check-prefixes=ASM

define <8 x i8> @rev16(<8 x i8> %a, <8 x i8> %b) nounwind {
; COMBINED-LABEL: function @rev16
; COMBINED:       bb.0:
; COMBINED-NEXT:  %0:_(<8 x s8>) = COPY $d0
; COMBINED-NEXT:  %3:_(<8 x s8>) = G_REV16 %0
; COMBINED-NEXT:  $d0 = COPY %3
; COMBINED-NEXT:  RET $d0
; SELECTED-LABEL: function @rev16
; SELECTED:       bb.0:
; SELECTED-NEXT:  %0:d(<8 x s8>) = COPY $d0
; SELECTED-NEXT:  %3:d(<8 x s8>) = REV16v8s8 %0
; SELECTED-NEXT:  $d0 = COPY %3
; SELECTED-NEXT:  RET $d0
; ASM-LABEL: rev16:
; ASM:       // %bb.0:
; ASM-NEXT:  rev16 v0.8b, v0.8b
; ASM-NEXT:  ret
  %r = shufflevector <8 x i8> %a, <8 x i8> %b, <8 x i32> <i32 1, i32 0, i32 3, i32 2, i32 5, i32 4, i32 7, i32 6>
  ret <8 x i8> %r
}

define <8 x i16> @rev32(<8 x i16> %a, <8 x i16> %b) nounwind {
; COMBINED-LABEL: function @rev32
; COMBINED:       bb.0:
; COMBINED-NEXT:  %0:_(<8 x s16>) = COPY $q0
; COMBINED-NEXT:  %3:_(<8 x s16>) = G_REV32 %0
; COMBINED-NEXT:  $q0 = COPY %3
; COMBINED-NEXT:  RET $q0
; SELECTED-LABEL: function @rev32
; SELECTED:       bb.0:
; SELECTED-NEXT:  %0:q(<8 x s16>) = COPY $q0
; SELECTED-NEXT:  %3:q(<8 x s16>) = REV32v8s16 %0
; SELECTED-NEXT:  $q0 = COPY %3
; SELECTED-NEXT:  RET $q0
; ASM-LABEL: rev32:
; ASM:       // %bb.0:
; ASM-NEXT:  rev32 v0.8h, v0.8h
; ASM-NEXT:  ret
  %r = shufflevector <8 x i16> %a, <8 x i16> %b, <8 x i32> <i32 1, i32 0, i32 3, i32 2, i32 5, i32 4, i32 7, i32 6>
  ret <8 x i16> %r
}

define <4 x i32> @rev64_first_undefined(<4 x i32> %a, <4 x i32> %b) nounwind {
; COMBINED-LABEL: function @rev64_first_undefined
; COMBINED:       bb.0:
; COMBINED-NEXT:  %0:_(<4 x s32>) = COPY $q0
; COMBINED-NEXT:  %3:_(<4 x s32>) = G_REV64 %0
; COMBINED-NEXT:  $q0 = COPY %3
; COMBINED-NEXT:  RET $q0
; SELECTED-LABEL: function @rev64_first_undefined
; SELECTED:       bb.0:
; SELECTED-NEXT:  %0:q(<4 x s32>) = COPY $q0
; SELECTED-NEXT:  %3:q(<4 x s32>) = REV64v4s32 %0
; SELECTED-NEXT:  $q0 = COPY %3
; SELECTED-NEXT:  RET $q0
; ASM-LABEL: rev64_first_undefined:
; ASM:       // %bb.0:
; ASM-NEXT:  rev64 v0.4s, v0.4s
; ASM-NEXT:  ret
  %r = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 poison, i32 0, i32 3, i32 2>
  ret <4 x i32> %r
}
