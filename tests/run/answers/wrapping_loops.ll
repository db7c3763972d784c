; Two counts that differ in their top bits give one address, so a pointer cannot always end the loop.
; ANSWER 305 ON esp8266 esp32
@cell = global i32 0
@words = global [6 x i32] [i32 1, i32 1, i32 1, i32 1, i32 1, i32 0]

; The step times the scale is 0 modulo 2^32.
define void @same_cell(ptr %base) noinline nounwind {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr i32, ptr %base, i32 %i
  %old = load i32, ptr %p
  %new = add i32 %old, 100
  store i32 %new, ptr %p
  %next = add i32 %i, 1073741824
  %more = icmp ne i32 %next, -1073741824
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The limit is never reached, but its address is that of element 2.
define i32 @sum_to_zero(ptr %base, i32 %limit) noinline nounwind {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %total, %latch ]
  %p = getelementptr inbounds i32, ptr %base, i32 %i
  %word = load i32, ptr %p
  %total = add i32 %sum, %word
  %end = icmp eq i32 %word, 0
  br i1 %end, label %done, label %latch
latch:
  %next = add nuw i32 %i, 1
  %more = icmp ne i32 %next, %limit
  br i1 %more, label %loop, label %done
done:
  ret i32 %total
}

define i32 @answer() nounwind {
  call void @same_cell(ptr @cell)
  %rounds = load i32, ptr @cell
  %sum = call i32 @sum_to_zero(ptr @words, i32 1073741826)
  %both = add i32 %rounds, %sum
  ret i32 %both
}
