%pair = type { i8, [3 x i64] }

@table = internal constant [2 x %pair] [%pair { i8 1, [3 x i64] [i64 1, i64 2, i64 3] }, %pair zeroinitializer]
@"odd name" = global ptr getelementptr (i8, ptr @table, i32 8)

declare i32 @report(ptr, ...)

define i32 @sample(i32 %kind, <4 x i16> %lanes, double %real, ptr byval(%pair) %copy) nounwind {
entry:
  %cell = alloca i64, align 8
  store volatile i64 81985529216486895, ptr %cell
  switch i32 %kind, label %loop [
    i32 0, label %vector
    i32 1, label %float
    i32 2, label %end
    i32 3, label %vector
    i32 5, label %float
  ]
vector:
  %turned = shufflevector <4 x i16> %lanes, <4 x i16> poison, <4 x i32> <i32 1, i32 0, i32 poison, i32 2>
  %lane = extractelement <4 x i16> %turned, i32 3
  %wide = sext i16 %lane to i32
  br label %end
float:
  %scaled = fmul double %real, 1.000000e-01
  %called = call i32 (ptr, ...) @report(ptr @"odd name", double %scaled, ptr %copy)
  br label %end
loop:
  %count = phi i32 [ %kind, %entry ], [ %next, %loop ]
  %place = getelementptr [2 x %pair], ptr @table, i32 0, i32 0, i32 1, i32 %count
  %value = load i64, ptr %place
  %next = udiv i32 %count, 7
  %again = icmp ugt i64 %value, 2
  br i1 %again, label %loop, label %end
end:
  %result = phi i32 [ 0, %entry ], [ %wide, %vector ], [ %called, %float ], [ %next, %loop ]
  ret i32 %result
}
