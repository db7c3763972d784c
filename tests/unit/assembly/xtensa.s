# What GNU as rewrites. f(0) is 0x123458b3, and f(5) is 0x4570.
.section .rodata
.align 4
words: .fill 400, 4, 3
.text
.literal_position
.literal .Lpair, 0x4000, words
.global f
.type f, @function
.align 4
f:
  addi sp, sp, -304
  s32i a0, sp, 0
  beqi a2, 0, .Lfar
  l32r a3, .Lpair
  add a2, a2, a3
  addi a2, a2, 1384
  l32r a4, .Lpair + 4
  l32i a5, a4, 1200
  add a2, a2, a5
  j.l .Ldone, a6
  .fill 3000, 1, 0
.Lfar:
  movi a2, 0x12345678
  movi a3, 0xffff0000
  srli a3, a3, 23
  add.n a2, a2, a3
  slli a2, a2, 0
  movi a4, words
  l8ui a5, a4, 4
  bne a2, a5, 1f
  .fill 300, 1, 0
1:
  .begin longcalls
  call0 plus_sixty
  .end longcalls
  .begin no-transform
  mov a2, a2
  .end no-transform
  _nop
  rsr.sar a7
  wsr a7, SAR
.Ldone:
  l32i a0, sp, 0
  addi sp, sp, 304
  ret
.size f, . - f

.align 4
plus_sixty:
  addi a2, a2, 60
  ret.n
