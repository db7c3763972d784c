; The sum of an array's elements.
define i32 @sum(ptr %array, i32 %count) nounwind {
entry:
  %empty = icmp eq i32 %count, 0
  br i1 %empty, label %done, label %loop
loop:
  %index = phi i32 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %added, %loop ]
  %place = getelementptr i32, ptr %array, i32 %index
  %element = load i32, ptr %place
  %added = add i32 %total, %element
  %next = add i32 %index, 1
  %more = icmp ne i32 %next, %count
  br i1 %more, label %loop, label %done
done:
  %result = phi i32 [ 0, %entry ], [ %added, %loop ]
  ret i32 %result
}
