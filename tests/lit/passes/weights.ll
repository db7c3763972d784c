; Branch weights steer the layout, and the order of a switch's tests.
; RUN: pyllc -march=aarch64 %s -o - | FileCheck %s

declare void @usual()
declare void @rare()

; CHECK-LABEL: first_is_rare:
; CHECK:       b usual
; CHECK:       b rare
define void @first_is_rare(i1 %c) {
  br i1 %c, label %a, label %b, !prof !{!"branch_weights", i32 1, i32 2000}
a:
  tail call void @rare()
  ret void
b:
  tail call void @usual()
  ret void
}

; CHECK-LABEL: second_is_rare:
; CHECK:       b usual
; CHECK:       b rare
define void @second_is_rare(i1 %c) {
  br i1 %c, label %a, label %b, !prof !{!"branch_weights", i32 2000, i32 1}
a:
  tail call void @usual()
  ret void
b:
  tail call void @rare()
  ret void
}

; CHECK-LABEL: dominant_case:
; CHECK:       // %bb.0:
; CHECK-NEXT:  cmp w0, #700
define i32 @dominant_case(i32 %x) {
  switch i32 %x, label %other [i32 100, label %a  i32 300, label %b  i32 500, label %c  i32 700, label %d],
    !prof !{!"branch_weights", i32 1, i32 1, i32 1, i32 1, i32 1000}
a:
  ret i32 11
b:
  ret i32 22
c:
  ret i32 33
d:
  ret i32 44
other:
  ret i32 0
}
