; Accesses that overlap although they look apart. Each function gives one digit.
; ANSWER 756789 ON aarch64 esp8266 esp32
@words = global [4 x i32] [i32 1, i32 2, i32 3, i32 4]
@second = alias i32, getelementptr (i8, ptr @words, i32 4)

; A store through an alias lies between two loads that could be a pair.
define i32 @through_alias() noinline nounwind {
  %a = load i32, ptr @words
  store i32 6, ptr @second
  %b = load i32, ptr getelementptr (i8, ptr @words, i32 4)
  %digit = add i32 %a, %b
  ret i32 %digit
}

; `char` is above every other type.
define i32 @through_char(ptr %p, ptr %q) noinline nounwind {
  %a = load i32, ptr %p, !tbaa !4
  store i8 4, ptr %q, !tbaa !3
  %next = getelementptr i8, ptr %p, i32 4
  %b = load i32, ptr %next, !tbaa !4
  %digit = add i32 %a, %b
  ret i32 %digit
}

; Types of different languages promise nothing about one another.
define i32 @other_root(ptr %p, ptr %q) noinline nounwind {
  %a = load i32, ptr %p, !tbaa !4
  store i32 5, ptr %q, !tbaa !7
  %next = getelementptr i8, ptr %p, i32 4
  %b = load i32, ptr %next, !tbaa !4
  %digit = add i32 %a, %b
  ret i32 %digit
}

; The store is in two scopes, and the loads exclude only one.
define i32 @one_scope_of_two(ptr %p, ptr %q) noinline nounwind {
  %a = load i32, ptr %p, !noalias !11
  store i32 6, ptr %q, !alias.scope !12
  %next = getelementptr i8, ptr %p, i32 4
  %b = load i32, ptr %next, !noalias !11
  %digit = add i32 %a, %b
  ret i32 %digit
}

; The same variable, at an offset that is not known.
define i32 @any_offset(i32 %n) noinline nounwind {
  %a = load i32, ptr @words
  %somewhere = getelementptr i32, ptr @words, i32 %n
  store i32 7, ptr %somewhere
  %b = load i32, ptr getelementptr (i8, ptr @words, i32 4)
  %digit = add i32 %a, %b
  ret i32 %digit
}

; A load sees the first of two stores that could be one.
define i32 @between_stores(ptr %p, ptr %q) noinline nounwind {
  store i8 9, ptr %p, align 4
  %seen = load i8, ptr %q
  %next = getelementptr i8, ptr %p, i32 1
  store i8 0, ptr %next
  %digit = zext i8 %seen to i32
  ret i32 %digit
}

define i32 @append(i32 %number, i32 %digit) nounwind {
  %shifted = mul i32 %number, 10
  %longer = add i32 %shifted, %digit
  ret i32 %longer
}

define i32 @answer() nounwind {
  %a = call i32 @through_alias()
  %b = call i32 @through_char(ptr @words, ptr @second)
  %c = call i32 @other_root(ptr @words, ptr @second)
  %d = call i32 @one_scope_of_two(ptr @words, ptr @second)
  %e = call i32 @any_offset(i32 1)
  %f = call i32 @between_stores(ptr @words, ptr @words)
  %ab = call i32 @append(i32 %a, i32 %b)
  %abc = call i32 @append(i32 %ab, i32 %c)
  %abcd = call i32 @append(i32 %abc, i32 %d)
  %abcde = call i32 @append(i32 %abcd, i32 %e)
  %all = call i32 @append(i32 %abcde, i32 %f)
  ret i32 %all
}

!0 = !{!"C"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!"another language"}
!6 = !{!"word", !5, i64 0}
!7 = !{!6, !6, i64 0}
!8 = distinct !{!8}
!9 = distinct !{!9, !8}
!10 = distinct !{!10, !8}
!11 = !{!9}
!12 = !{!9, !10}
