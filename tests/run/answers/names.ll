; Names that meet the compiler's own labels, a section, a register or one another.
; ANSWER 255 ON aarch64 esp8266 esp32
@func_end9 = private global i32 1
@BB9_0 = private global i32 2
@CPI0 = private global i32 4
@twin = private global i32 8
@.Ltwin = internal global i32 16
@table = internal global i32 32, section "table"
@"two\0Alines" = internal global i32 64
@.text = internal global i32 128

define i32 @sp(ptr %p, i32 %sum) noinline nounwind {
  %value = load i32, ptr %p
  %total = add i32 %value, %sum
  ret i32 %total
}

define i32 @answer() nounwind {
  %a = call i32 @sp(ptr @func_end9, i32 0)
  %b = call i32 @sp(ptr @BB9_0, i32 %a)
  %c = call i32 @sp(ptr @CPI0, i32 %b)
  %d = call i32 @sp(ptr @twin, i32 %c)
  %e = call i32 @sp(ptr @.Ltwin, i32 %d)
  %f = call i32 @sp(ptr @table, i32 %e)
  %g = call i32 @sp(ptr @"two\0Alines", i32 %f)
  %h = call i32 @sp(ptr @.text, i32 %g)
  ret i32 %h
}
