; Two loads become a pair only if the store between them is known to be elsewhere.
; RUN: pyllc -march=aarch64 -verify-machineinstrs < %s | FileCheck %s
; RUN: pyllc -march=aarch64 -stop-after=legalizer %s -o %t.mir && pyllc %t.mir -o - | FileCheck %s
@pair = dso_local global [2 x i32] zeroinitializer
@other = dso_local global i32 0

; CHECK-LABEL: unknown:
; CHECK-NOT: ldp
define i32 @unknown(ptr %p, ptr %q) nounwind {
  %a = load i32, ptr %p
  store float 0.0, ptr %q
  %next = getelementptr i8, ptr %p, i64 4
  %b = load i32, ptr %next
  %sum = add i32 %a, %b
  ret i32 %sum
}

; CHECK-LABEL: types:
; CHECK: ldp
define i32 @types(ptr %p, ptr %q) nounwind {
  %a = load i32, ptr %p, !tbaa !4
  store float 0.0, ptr %q, !tbaa !5
  %next = getelementptr i8, ptr %p, i64 4
  %b = load i32, ptr %next, !tbaa !4
  %sum = add i32 %a, %b
  ret i32 %sum
}

; CHECK-LABEL: scopes:
; CHECK: ldp
define i32 @scopes(ptr %p, ptr %q) nounwind {
  %a = load i32, ptr %p, !noalias !8
  store i32 0, ptr %q, !alias.scope !8
  %next = getelementptr i8, ptr %p, i64 4
  %b = load i32, ptr %next, !noalias !8
  %sum = add i32 %a, %b
  ret i32 %sum
}

; CHECK-LABEL: variables:
; CHECK: ldp
define i32 @variables(i64 %n) nounwind {
  %p = getelementptr i32, ptr @pair, i64 %n
  %a = load i32, ptr %p
  store i32 0, ptr @other
  %next = getelementptr i8, ptr %p, i64 4
  %b = load i32, ptr %next
  %sum = add i32 %a, %b
  ret i32 %sum
}

!0 = !{!"C"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!3, !3, i64 0}
!6 = distinct !{!6}
!7 = distinct !{!7, !6}
!8 = !{!7}
