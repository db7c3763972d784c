; A variable has the alignment that opt assumes: the preferred one, or 16 if it is large and states none.
; ANSWER 0 ON aarch64 esp8266 esp32
@odd1 = global i8 1, align 1
@large = global [17 x i8] c"0123456789abcdefg"
@odd2 = global i8 1, align 1
@byte = global i8 1
@odd3 = global i8 1, align 1
@record = global { i8, i8 } { i8 1, i8 2 }
@odd4 = global i8 0, align 1
@zeros = internal global [40 x i8] zeroinitializer
@addresses = global [4 x ptr] [ptr @large, ptr @byte, ptr @record, ptr @zeros]

define i32 @low_bits(i32 %which, i32 %mask) noinline nounwind {
  %slot = getelementptr ptr, ptr @addresses, i32 %which
  %p = load volatile ptr, ptr %slot
  %bits = ptrtoint ptr %p to i32
  %low = and i32 %bits, %mask
  ret i32 %low
}

define i32 @answer() nounwind {
  %a = call i32 @low_bits(i32 0, i32 15)
  %b = call i32 @low_bits(i32 1, i32 3)
  %c = call i32 @low_bits(i32 2, i32 7)
  %d = call i32 @low_bits(i32 3, i32 15)
  %ab = or i32 %a, %b
  %cd = or i32 %c, %d
  %all = or i32 %ab, %cd
  ret i32 %all
}
