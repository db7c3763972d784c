// Each relocation, and the spellings that no declaration has as its own.
.text
.globl entry
.type entry, %function
entry:
  adrp x0, variable
  add x0, x0, :lo12:variable
  add x0, x0, #:lo12:variable+4
  ldrb w1, [x0, :lo12:variable]
  ldrh w1, [x0, :lo12:variable]
  ldr w1, [x0, :lo12:variable]
  ldr x1, [x0, :lo12:variable]
  str q1, [x0, #:lo12:variable]
  adrp x0, :got:variable
  ldr x0, [x0, :got_lo12:variable]
  adr x0, variable
  ldr x0, variable
  adrp x0, :gottprel:mine
  ldr x0, [x0, :gottprel_lo12:mine]
  add x0, x0, #:tprel_hi12:mine, lsl #12
  add x0, x0, :tprel_lo12_nc:mine
  adrp x0, :tlsdesc:mine
  ldr x1, [x0, :tlsdesc_lo12:mine]
  add x0, x0, :tlsdesc_lo12:mine
  .tlsdesccall mine
  blr x1
  bl outside
  b outside
  b.eq entry
  cbz w0, entry
  tbnz x0, #40, entry
1:
  beq 1b; bhs 1f; B.NE .+8
1:
  adr x0, 1b
  ldr w0, 2f
  .p2align 4
  ADD X0, X1, #-8
  sub sp, sp, #0x3000
  add x0, x1, 1, lsl 12
  adds w0, w1, -1
  cmp x0, #-5
  cmn w0, #-5
  cmp sp, x1
  add x0, sp, x1
  mov fp, sp
  mov lr, x16
  mov x0, #-1
  mov w0, #0xffff0000
  mov x0, #0x5555555555555555
  mov w0, -65537
  movz x0, #1, lsl #48
  movk w0, 2
  and x0, x1, #~15
  and sp, x1, #-16
  bic x0, x1, #15
  bics w0, w1, #1
  orn w0, w1, #0xff
  tst w0, #1 << 3
  add x0, x1, x2, lsl #0
  add x0, x1, w2, uxtw
  ldr x0, [x1, #-8]
  ldr x0, [x1, #1]
  ldr x0, [x1, #0]
  ldr x0, [x1, x2]
  ldr x0, [x1, w2, sxtw #3]
  ldaxr x0, [x1, #0]
  stp x29, x30, [sp, #-16]!
  ldp x29, x30, [sp], 16
  lsl x0, x1, #3
  lsl x0, x1, x2
  lslv w0, w1, w2
  ror w0, w1, #7
  ubfx x0, x1, #3, #5
  bfi w0, w1, #3, #5
  bfxil w0, w1, #3, #5
  sxtw x0, w1
  uxtb w0, w1
  cset w0, cs
  csetm x0, lo
  cinc x0, x1, ne
  neg x0, x1
  mvn w0, w1
  fmov d0, #1.0
  fmov s0, -2.5
  fmov d0, xzr
  fcmp s0, #0.0
  mov v0.16b, v1.16b
  mov v0.s[1], w0
  ins v0.d[1], v1.d[0]
  umov w0, v1.b[3]
  movi v0.2d, #0
  movi v0.16b, #0xff
  ld1 {v0.16b}, [x0], #16
  ld1 {v0.4s-v3.4s}, [x0]
  st2 {v31.8h, v0.8h}, [x0], x1
  tbl v0.16b, {v1.16b}, v2.16b
  mrs x0, CNTVCT_EL0
  mrs x0, s3_3_c13_c0_2
  msr daifset, #2
  dmb ISH
  dc civac, x0
  prfm pldl1keep, [x0]
  hint #34
  bti c
  svc 0
  brk #0x3e8
  .inst 0xd503201f
  ret x30
  ret
2: .word 7
.size entry, . - entry

.data
.balign 16
variable: .xword entry, outside - .
  .hword 1
.section .tdata, "awT", @progbits
mine: .word 1
