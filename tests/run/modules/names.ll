; Names that an assembler could take for something else.
source_filename = "a \22quoted\22 \5C name.c"

$"a group" = comdat any

@"with space" = global i32 1
@"with,comma" = global i32 2
@"with;semicolon#hash" = internal global i32 3
@"private, too" = private global i32 4
@"1st" = global i32 5
@"caf\C3\A9" = global i32 6
@"\01unprefixed" = global i32 7
@"a-b+c" = global i32 8
@"$dollar" = global i32 9
@x0 = global i32 10
@0 = global i32 11
@1 = private global i32 12
@func_end0 = private global i32 13
@BB0_1 = private global i32 14
@grouped = linkonce_odr global i32 15, comdat($"a group")
@sectioned = global i32 16, section "a section, named"
@"with\22quote" = global i32 17

@all = constant [17 x ptr] [
  ptr @"with space", ptr @"with,comma", ptr @"with;semicolon#hash", ptr @"private, too", ptr @"1st", ptr @"caf\C3\A9",
  ptr @"\01unprefixed", ptr @"a-b+c", ptr @"$dollar", ptr @x0, ptr @0, ptr @1, ptr @func_end0, ptr @BB0_1,
  ptr @grouped, ptr @sectioned, ptr @"with\22quote"]

define i32 @"sum of (all)"() nounwind {
entry:
  br label %loop
loop:
  %index = phi i32 [0, %entry], [%next, %loop]
  %sum = phi i32 [0, %entry], [%total, %loop]
  %slot = getelementptr ptr, ptr @all, i32 %index
  %address = load ptr, ptr %slot
  %value = load i32, ptr %address
  %total = add i32 %sum, %value
  %next = add i32 %index, 1
  %more = icmp ult i32 %next, 17
  br i1 %more, label %loop, label %done
done:
  ret i32 %total
}

define i32 @main() nounwind {
  %sum = call i32 @"sum of (all)"()
  %two = load i32, ptr @"with,comma"
  %eight = load i32, ptr @"a-b+c"
  %ten = load i32, ptr @x0
  %partial = add i32 %sum, %two
  %more = add i32 %partial, %eight
  %total = add i32 %more, %ten
  %difference = sub i32 %total, 173
  ret i32 %difference
}
