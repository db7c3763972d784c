; Loops and switches in which one value stands for another, at the ends of their ranges.
; ANSWER 0 ON aarch64 esp8266 esp32
@text = global [8 x i8] c"\01\02\FF\80\05\06\07\00"
@cursor = global ptr null

; The test reads the old value, and the last step wraps.
define i32 @down_through_zero(i32 %start) noinline nounwind {
entry:
  br label %loop
loop:
  %i = phi i32 [ %start, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %next = add nsw i32 %i, -1
  %thrice = mul i32 %sum, 3
  %total = add i32 %thrice, %i
  %more = icmp ne i32 %i, 0
  br i1 %more, label %loop, label %done
done:
  ret i32 %total
}

; The old value is wanted after the loop, where the next one has overflowed.
define i32 @up_to_the_top(i32 %start) noinline nounwind {
entry:
  br label %loop
loop:
  %i = phi i32 [ %start, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %i, 2147483647
  br i1 %more, label %loop, label %done
done:
  ret i32 %i
}

; The step is stored before the old pointer is read through.
define i32 @read_bytes(ptr %start, ptr %cursor) noinline nounwind {
entry:
  br label %loop
loop:
  %p = phi ptr [ %start, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %next = getelementptr i8, ptr %p, i32 1
  store ptr %next, ptr %cursor
  %byte = load i8, ptr %p
  %wide = zext i8 %byte to i32
  %twice = shl i32 %sum, 1
  %total = add i32 %twice, %wide
  %more = icmp ne i8 %byte, 0
  br i1 %more, label %loop, label %done
done:
  ret i32 %total
}

; `narrow` is the low byte of `wide`. `other` is too, but for the first round.
define i32 @twins(i8 %start) noinline nounwind {
entry:
  %start_wide = sext i8 %start to i32
  br label %loop
loop:
  %wide = phi i32 [ %start_wide, %entry ], [ %next_wide, %loop ]
  %narrow = phi i8 [ %start, %entry ], [ %next, %loop ]
  %other = phi i8 [ 9, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %unsigned = zext i8 %narrow to i32
  %other_wide = zext i8 %other to i32
  %both = add i32 %wide, %unsigned
  %all = add i32 %both, %other_wide
  %total = add i32 %sum, %all
  %next = add i8 %narrow, 1
  %next_wide = sext i8 %next to i32
  %more = icmp ne i8 %next, 2
  br i1 %more, label %loop, label %done
done:
  ret i32 %total
}

; The table covers every value that the mask leaves, so it needs no check.
define i32 @masked(i32 %x) noinline nounwind {
  %low = and i32 %x, 7
  switch i32 %low, label %other [
    i32 0, label %a
    i32 1, label %b
    i32 2, label %c
    i32 4, label %d
    i32 5, label %b
    i32 7, label %e
  ]
a:
  ret i32 10
b:
  ret i32 200
c:
  ret i32 3000
d:
  ret i32 40000
e:
  ret i32 500000
other:
  ret i32 6000000
}

; Here the table stops short of them.
define i32 @masked_beyond(i32 %x) noinline nounwind {
  %low = and i32 %x, 7
  switch i32 %low, label %other [
    i32 0, label %a
    i32 1, label %b
    i32 2, label %c
    i32 4, label %d
    i32 6, label %b
  ]
a:
  ret i32 10
b:
  ret i32 200
c:
  ret i32 3000
d:
  ret i32 40000
other:
  ret i32 6000000
}

define i32 @tally(i32 %wrong, i32 %got, i32 %right) noinline nounwind {
  %differs = icmp ne i32 %got, %right
  %bit = zext i1 %differs to i32
  %earlier = shl i32 %wrong, 1
  %all = or i32 %earlier, %bit
  ret i32 %all
}

; Each wrong result sets a bit.
define i32 @answer() nounwind {
  %got0 = call i32 @down_through_zero(i32 4)
  %wrong0 = call i32 @tally(i32 0, i32 %got0, i32 426)
  %got1 = call i32 @down_through_zero(i32 0)
  %wrong1 = call i32 @tally(i32 %wrong0, i32 %got1, i32 0)
  %got2 = call i32 @up_to_the_top(i32 2147483645)
  %wrong2 = call i32 @tally(i32 %wrong1, i32 %got2, i32 2147483647)
  %got3 = call i32 @read_bytes(ptr @text, ptr @cursor)
  %wrong3 = call i32 @tally(i32 %wrong2, i32 %got3, i32 10542)
  %got4 = call i32 @twins(i8 -2)
  %wrong4 = call i32 @tally(i32 %wrong3, i32 %got4, i32 773)
  %got5 = call i32 @masked(i32 -1)
  %wrong5 = call i32 @tally(i32 %wrong4, i32 %got5, i32 500000)
  %got6 = call i32 @masked(i32 8)
  %wrong6 = call i32 @tally(i32 %wrong5, i32 %got6, i32 10)
  %got7 = call i32 @masked(i32 14)
  %wrong7 = call i32 @tally(i32 %wrong6, i32 %got7, i32 6000000)
  %got8 = call i32 @masked_beyond(i32 -1)
  %wrong8 = call i32 @tally(i32 %wrong7, i32 %got8, i32 6000000)
  %got9 = call i32 @masked_beyond(i32 14)
  %wrong9 = call i32 @tally(i32 %wrong8, i32 %got9, i32 200)
  ret i32 %wrong9
}
