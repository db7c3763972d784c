; Poison that a select or a freeze stops must not reach the result. Each function gives one digit.
; ANSWER 111011 ON aarch64 esp8266 esp32
@two = global i8 2
@far = global i32 255

; rustc's Option<bool>::unwrap_or(true).
define i32 @unwrap_or(i8 %tag) noinline nounwind {
  %none = icmp eq i8 %tag, 2
  %bit = trunc nuw i8 %tag to i1
  %either = select i1 %none, i1 true, i1 %bit
  %digit = zext i1 %either to i32
  ret i32 %digit
}

define i32 @frozen_bit(i8 %tag) noinline nounwind {
  %bit = trunc nuw i8 %tag to i1
  %frozen = freeze i1 %bit
  %wide = zext i1 %frozen to i32
  %small = icmp ule i32 %wide, 1
  %digit = zext i1 %small to i32
  ret i32 %digit
}

; NEON shifts left for a right shift by 255.
define i32 @vector_shift(i32 %n) noinline nounwind {
  %byte = trunc i32 %n to i8
  %one = insertelement <8 x i8> poison, i8 %byte, i32 0
  %amount = shufflevector <8 x i8> %one, <8 x i8> poison, <8 x i32> zeroinitializer
  %shifted = lshr <8 x i8> splat (i8 1), %amount
  %frozen = freeze <8 x i8> %shifted
  %masked = and <8 x i8> %frozen, splat (i8 1)
  %lane = extractelement <8 x i8> %masked, i32 3
  %high = lshr i8 %lane, 1
  %digit = zext i8 %high to i32
  ret i32 %digit
}

; Two arithmetic shifts that are each in range add up to one that is not.
define i32 @two_shifts(i32 %x) noinline nounwind {
  %a = ashr i32 %x, 20
  %b = ashr i32 %a, 20
  %digit = sub i32 0, %b
  ret i32 %digit
}

; Both uses of a frozen compare agree, though its operand is undefined on this path.
define i32 @frozen_compare(i32 %x) noinline nounwind {
  %lanes = insertelement <2 x i32> undef, i32 %x, i32 0
  %lane = extractelement <2 x i32> %lanes, i32 1
  %less = icmp ult i32 %lane, %x
  %frozen = freeze i1 %less
  %a = select i1 %frozen, i32 1, i32 0
  %b = select i1 %frozen, i32 0, i32 1
  %digit = add i32 %a, %b
  ret i32 %digit
}

; The lane number and the amount become constants only in the legalizer.
define i32 @late_constants(<4 x i32> %v, i32 %x) noinline nounwind {
  %k = call i32 @llvm.fshr.i32(i32 %x, i32 127, i32 0)
  %inserted = insertelement <4 x i32> %v, i32 %x, i32 %k
  %lane = extractelement <4 x i32> %inserted, i32 0
  %shifted = shl i32 %lane, %k
  %zero = icmp eq i32 %x, 0
  %digit = select i1 %zero, i32 %shifted, i32 1
  ret i32 %digit
}

define i32 @append(i32 %digits, i32 %digit) noinline nounwind {
  %tens = mul i32 %digits, 10
  %sum = add i32 %tens, %digit
  ret i32 %sum
}

define i32 @answer() nounwind {
  %two = load volatile i8, ptr @two
  %far = load volatile i32, ptr @far
  %a = call i32 @unwrap_or(i8 %two)
  %b = call i32 @frozen_bit(i8 %two)
  %c = call i32 @two_shifts(i32 -5)
  %d = call i32 @vector_shift(i32 %far)
  %e = call i32 @frozen_compare(i32 %far)
  %f = call i32 @late_constants(<4 x i32> zeroinitializer, i32 %far)
  %ab = call i32 @append(i32 %a, i32 %b)
  %abc = call i32 @append(i32 %ab, i32 %c)
  %abcd = call i32 @append(i32 %abc, i32 %d)
  %abcde = call i32 @append(i32 %abcd, i32 %e)
  %all = call i32 @append(i32 %abcde, i32 %f)
  ret i32 %all
}
