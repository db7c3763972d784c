; An undefined half of a wide integer is some number: an expansion that reads it twice must not see two.
; ANSWER 1 ON aarch64 esp8266 esp32
define i64 @least(i64 %a, i32 %low) noinline nounwind {
  %halves = insertelement <2 x i32> undef, i32 %low, i32 0
  %wide = bitcast <2 x i32> %halves to i64
  %least = call i64 @llvm.umin.i64(i64 %a, i64 %wide)
  ret i64 %least
}

define i32 @answer() nounwind {
  %least = call i64 @least(i64 4294967296, i32 5)
  %holds = icmp ule i64 %least, 4294967296
  %answer = zext i1 %holds to i32
  ret i32 %answer
}
