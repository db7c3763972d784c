; NOTE: The CHECK lines are written by pyllc-update-checks.
; IR becomes generic machine IR. Arguments and results are copies of physical registers, an aggregate is its members,
; and constants are shared at the top of the entry block.
; RUN: pyllc -march=aarch64 -stop-after=irtranslator < %s | FileCheck %s

declare { i64, i1 } @parse(ptr)

define i32 @field(ptr %records, i64 %index) nounwind {
; CHECK-LABEL: function @field
; CHECK:       bb.0:
; CHECK-NEXT:  %6:_(s64) = G_CONSTANT 8
; CHECK-NEXT:  %5:_(s32) = G_CONSTANT 1
; CHECK-NEXT:  %2:_(s64) = G_CONSTANT 4
; CHECK-NEXT:  %0:_(p0) = COPY $x0
; CHECK-NEXT:  %1:_(s64) = COPY $x1
; CHECK-NEXT:  %3:_(s64) = G_SHL %1, %2
; CHECK-NEXT:  %4:_(p0) = G_PTR_ADD %0, %3
; CHECK-NEXT:  %7:_(p0) = G_PTR_ADD %4, %6
; CHECK-NEXT:  %8:_(s32) = G_LOAD %7 :: (4, align 4, volatile)
; CHECK-NEXT:  $w0 = COPY %8
; CHECK-NEXT:  RET $w0
  %address = getelementptr { i64, i32 }, ptr %records, i64 %index, i32 1
  %value = load volatile i32, ptr %address
  ret i32 %value
}

define i64 @call_and_phi(ptr %text) nounwind {
; CHECK-LABEL: function @call_and_phi
; CHECK:       bb.0:
; CHECK-NEXT:  %5:_(s64) = G_CONSTANT 18446744073709551615
; CHECK-NEXT:  %0:_(p0) = COPY $x0
; CHECK-NEXT:  $x0 = COPY %0
; CHECK-NEXT:  $x0, $w1 = BL @parse, clobbers.aapcs, $x0
; CHECK-NEXT:  %1:_(s64) = COPY $x0
; CHECK-NEXT:  %2:_(s32) = COPY $w1
; CHECK-NEXT:  %3:_(s1) = G_TRUNC %2
; CHECK-NEXT:  G_BRCOND %3, bb.2
; CHECK-NEXT:  G_BR bb.1
; CHECK-NEXT:  bb.1:
; CHECK-NEXT:  G_BR bb.2
; CHECK-NEXT:  bb.2:
; CHECK-NEXT:  %4:_(s64) = PHI %5, bb.0, %1, bb.1
; CHECK-NEXT:  $x0 = COPY %4
; CHECK-NEXT:  RET $x0
entry:
  %result = call { i64, i1 } @parse(ptr %text)
  %failed = extractvalue { i64, i1 } %result, 1
  br i1 %failed, label %done, label %parsed
parsed:
  %number = extractvalue { i64, i1 } %result, 0
  br label %done
done:
  %answer = phi i64 [ -1, %entry ], [ %number, %parsed ]
  ret i64 %answer
}
