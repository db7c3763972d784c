; NOTE: The CHECK lines are written by pyllc-update-checks.
; RUN: pyllc -march=aarch64 -stop-after=postlegalize-combiner < %s | FileCheck %s --check-prefixes=COMBINED
; RUN: pyllc -march=aarch64 -stop-after=instruction-select < %s | FileCheck %s --check-prefixes=SELECTED
; RUN: pyllc -march=aarch64 < %s | FileCheck %s --check-prefixes=ASM

define <4 x i32> @dup_general(i32 %x) nounwind {
; COMBINED-LABEL: function @dup_general
; COMBINED:       bb.0:
; COMBINED-NEXT:  %0:_(s32) = COPY $w0
; COMBINED-NEXT:  %7:_(<4 x s32>) = G_DUP %0
; COMBINED-NEXT:  $q0 = COPY %7
; COMBINED-NEXT:  RET $q0
; SELECTED-LABEL: function @dup_general
; SELECTED:       bb.0:
; SELECTED-NEXT:  %0:w(s32) = COPY $w0
; SELECTED-NEXT:  %7:q(<4 x s32>) = DUPv4s32gpr %0
; SELECTED-NEXT:  $q0 = COPY %7
; SELECTED-NEXT:  RET $q0
; ASM-LABEL: dup_general:
; ASM:       // %bb.0:
; ASM-NEXT:  dup v0.4s, w0
; ASM-NEXT:  ret
  %v = insertelement <4 x i32> poison, i32 %x, i32 0
  %r = shufflevector <4 x i32> %v, <4 x i32> poison, <4 x i32> zeroinitializer
  ret <4 x i32> %r
}

define <4 x float> @dup_float(float %x) nounwind {
; COMBINED-LABEL: function @dup_float
; COMBINED:       bb.0:
; COMBINED-NEXT:  %0:_(s32) = COPY $s0
; COMBINED-NEXT:  %7:_(<4 x s32>) = G_DUP %0
; COMBINED-NEXT:  $q0 = COPY %7
; COMBINED-NEXT:  RET $q0
; SELECTED-LABEL: function @dup_float
; SELECTED:       bb.0:
; SELECTED-NEXT:  %0:s(s32) = COPY $s0
; SELECTED-NEXT:  %8:q(<16 x s8>) = IMPLICIT_DEF
; SELECTED-NEXT:  %9:q(<16 x s8>) = INSERT_SUBREG %8, %0, ssub
; SELECTED-NEXT:  %7:q(<4 x s32>) = DUPv4s32lane %9, 0
; SELECTED-NEXT:  $q0 = COPY %7
; SELECTED-NEXT:  RET $q0
; ASM-LABEL: dup_float:
; ASM:       // %bb.0:
; ASM-NEXT:  dup v0.4s, v0.s[0]
; ASM-NEXT:  ret
  %v = insertelement <4 x float> poison, float %x, i32 0
  %r = shufflevector <4 x float> %v, <4 x float> poison, <4 x i32> zeroinitializer
  ret <4 x float> %r
}

define <2 x double> @dup_double(double %x) nounwind {
; COMBINED-LABEL: function @dup_double
; COMBINED:       bb.0:
; COMBINED-NEXT:  %0:_(s64) = COPY $d0
; COMBINED-NEXT:  %7:_(<2 x s64>) = G_DUP %0
; COMBINED-NEXT:  $q0 = COPY %7
; COMBINED-NEXT:  RET $q0
; SELECTED-LABEL: function @dup_double
; SELECTED:       bb.0:
; SELECTED-NEXT:  %0:d(s64) = COPY $d0
; SELECTED-NEXT:  %8:q(<16 x s8>) = IMPLICIT_DEF
; SELECTED-NEXT:  %9:q(<16 x s8>) = INSERT_SUBREG %8, %0, dsub
; SELECTED-NEXT:  %7:q(<2 x s64>) = DUPv2s64lane %9, 0
; SELECTED-NEXT:  $q0 = COPY %7
; SELECTED-NEXT:  RET $q0
; ASM-LABEL: dup_double:
; ASM:       // %bb.0:
; ASM-NEXT:  dup v0.2d, v0.d[0]
; ASM-NEXT:  ret
  %v = insertelement <2 x double> poison, double %x, i32 0
  %r = shufflevector <2 x double> %v, <2 x double> poison, <2 x i32> zeroinitializer
  ret <2 x double> %r
}

define <4 x i32> @dup_lane(<4 x i32> %a, <4 x i32> %b) nounwind {
; COMBINED-LABEL: function @dup_lane
; COMBINED:       bb.0:
; COMBINED-NEXT:  %0:_(<4 x s32>) = COPY $q0
; COMBINED-NEXT:  %3:_(<4 x s32>) = G_DUPLANE %0, 2
; COMBINED-NEXT:  $q0 = COPY %3
; COMBINED-NEXT:  RET $q0
; SELECTED-LABEL: function @dup_lane
; SELECTED:       bb.0:
; SELECTED-NEXT:  %0:q(<4 x s32>) = COPY $q0
; SELECTED-NEXT:  %3:q(<4 x s32>) = DUPv4s32lane %0, 2
; SELECTED-NEXT:  $q0 = COPY %3
; SELECTED-NEXT:  RET $q0
; ASM-LABEL: dup_lane:
; ASM:       // %bb.0:
; ASM-NEXT:  dup v0.4s, v0.s[2]
; ASM-NEXT:  ret
  %r = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 2, i32 2, i32 2, i32 2>
  ret <4 x i32> %r
}

define <4 x i32> @insert_lane(<4 x i32> %a, <4 x i32> %b) nounwind {
; COMBINED-LABEL: function @insert_lane
; COMBINED:       bb.0:
; COMBINED-NEXT:  %0:_(<4 x s32>) = COPY $q0
; COMBINED-NEXT:  %1:_(<4 x s32>) = COPY $q1
; COMBINED-NEXT:  %3:_(<4 x s32>) = G_INSLANE %0, 2, %1, 3
; COMBINED-NEXT:  $q0 = COPY %3
; COMBINED-NEXT:  RET $q0
; SELECTED-LABEL: function @insert_lane
; SELECTED:       bb.0:
; SELECTED-NEXT:  %0:q(<4 x s32>) = COPY $q0
; SELECTED-NEXT:  %1:q(<4 x s32>) = COPY $q1
; SELECTED-NEXT:  %3:q(<4 x s32>) = INSv4s32lane %0, 2, %1, 3
; SELECTED-NEXT:  $q0 = COPY %3
; SELECTED-NEXT:  RET $q0
; ASM-LABEL: insert_lane:
; ASM:       // %bb.0:
; ASM-NEXT:  mov v0.s[2], v1.s[3]
; ASM-NEXT:  ret
  %r = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 0, i32 1, i32 7, i32 3>
  ret <4 x i32> %r
}
