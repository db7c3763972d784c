; NOTE: The CHECK lines are written by pyllc-update-checks.
; RUN: pyllc -march=aarch64 -O0 -stop-after=legalizer < %s | FileCheck %s --check-prefixes=A64
; RUN: pyllc -march=xtensa -O0 -stop-after=legalizer < %s | FileCheck %s --check-prefixes=XTENSA

define i9 @widen(i9 %a, i9 %b) nounwind {
; A64-LABEL: function @widen
; A64:       bb.0:
; A64-NEXT:  %6:_(s32) = G_CONSTANT 511
; A64-NEXT:  %0:_(s32) = COPY $w0
; A64-NEXT:  %1:_(s32) = COPY $w1
; A64-NEXT:  %7:_(s32) = G_AND %0, %6
; A64-NEXT:  %8:_(s32) = G_AND %1, %6
; A64-NEXT:  %9:_(s32) = G_LSHR %7, %8
; A64-NEXT:  $w0 = COPY %9
; A64-NEXT:  RET $w0
; XTENSA-LABEL: function @widen
; XTENSA:       bb.0:
; XTENSA-NEXT:  %6:_(s32) = G_CONSTANT 511
; XTENSA-NEXT:  %0:_(s32) = COPY $a2
; XTENSA-NEXT:  %1:_(s32) = COPY $a3
; XTENSA-NEXT:  %7:_(s32) = G_AND %0, %6
; XTENSA-NEXT:  %8:_(s32) = G_AND %1, %6
; XTENSA-NEXT:  %9:_(s32) = G_LSHR %7, %8
; XTENSA-NEXT:  $a2 = COPY %9
; XTENSA-NEXT:  RET $a2
  %r = lshr i9 %a, %b
  ret i9 %r
}

define i64 @narrow(i64 %a, i64 %b) nounwind {
; A64-LABEL: function @narrow
; A64:       bb.0:
; A64-NEXT:  %0:_(s64) = COPY $x0
; A64-NEXT:  %1:_(s64) = COPY $x1
; A64-NEXT:  %2:_(s64) = G_ADD %0, %1
; A64-NEXT:  $x0 = COPY %2
; A64-NEXT:  RET $x0
; XTENSA-LABEL: function @narrow
; XTENSA:       bb.0:
; XTENSA-NEXT:  %0:_(s32) = COPY $a2
; XTENSA-NEXT:  %1:_(s32) = COPY $a3
; XTENSA-NEXT:  %2:_(s32) = COPY $a4
; XTENSA-NEXT:  %3:_(s32) = COPY $a5
; XTENSA-NEXT:  %10:_(s32) = G_ADD %0, %2
; XTENSA-NEXT:  %12:_(s32) = G_ICMP ult, %10, %0
; XTENSA-NEXT:  %16:_(s32) = G_ADD %1, %3
; XTENSA-NEXT:  %17:_(s32) = G_ADD %16, %12
; XTENSA-NEXT:  $a2 = COPY %10
; XTENSA-NEXT:  $a3 = COPY %17
; XTENSA-NEXT:  RET $a2, $a3
  %r = add i64 %a, %b
  ret i64 %r
}

define <2 x i32> @scalarize(<2 x i32> %a, <2 x i32> %b) nounwind {
; A64-LABEL: function @scalarize
; A64:       bb.0:
; A64-NEXT:  %5:_(s64) = G_CONSTANT 1
; A64-NEXT:  %3:_(s64) = G_CONSTANT 0
; A64-NEXT:  %0:_(<2 x s32>) = COPY $d0
; A64-NEXT:  %1:_(<2 x s32>) = COPY $d1
; A64-NEXT:  %4:_(s32) = G_EXTRACT_VECTOR_ELT %0, %3
; A64-NEXT:  %6:_(s32) = G_EXTRACT_VECTOR_ELT %0, %5
; A64-NEXT:  %7:_(s32) = G_EXTRACT_VECTOR_ELT %1, %3
; A64-NEXT:  %8:_(s32) = G_EXTRACT_VECTOR_ELT %1, %5
; A64-NEXT:  %9:_(s32) = G_UDIV %4, %7
; A64-NEXT:  %10:_(s32) = G_UDIV %6, %8
; A64-NEXT:  %11:_(<2 x s32>) = G_BUILD_VECTOR %9, %10
; A64-NEXT:  $d0 = COPY %11
; A64-NEXT:  RET $d0
; XTENSA-LABEL: function @scalarize
; XTENSA:       bb.0:
; XTENSA-NEXT:  %0:_(s32) = COPY $a2
; XTENSA-NEXT:  %1:_(s32) = COPY $a3
; XTENSA-NEXT:  %2:_(s32) = COPY $a4
; XTENSA-NEXT:  %3:_(s32) = COPY $a5
; XTENSA-NEXT:  $a2 = COPY %0
; XTENSA-NEXT:  $a3 = COPY %2
; XTENSA-NEXT:  $a2 = CALL0far @__udivsi3, clobbers.call0, $a2, $a3
; XTENSA-NEXT:  %17:_(s32) = COPY $a2
; XTENSA-NEXT:  $a2 = COPY %1
; XTENSA-NEXT:  $a3 = COPY %3
; XTENSA-NEXT:  $a2 = CALL0far @__udivsi3, clobbers.call0, $a2, $a3
; XTENSA-NEXT:  %19:_(s32) = COPY $a2
; XTENSA-NEXT:  $a2 = COPY %17
; XTENSA-NEXT:  $a3 = COPY %19
; XTENSA-NEXT:  RET $a2, $a3
  %r = udiv <2 x i32> %a, %b
  ret <2 x i32> %r
}
