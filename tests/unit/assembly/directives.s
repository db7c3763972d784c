/* Data, symbols, sections and expressions,
   in the spellings that both targets have. */
.data
.globl numbers, size_of_numbers
.type numbers, @object
numbers:
  .byte 1, -1, 'a', '\n', 0x7f, 0b101, 017
  .short 0x1234; .2byte -2
  .balign 8, 0xee
  .long 1 + 2 * 3, (1 + 2) * 3, 1 << 4 + 1, 7 & 3 + 1, 100 / 7, 100 % 7, ~5, -(3), 6 ^ 3, 8 | 1
  .long 1 == 1, 1 < 2, 2 <= 1, 1 != 1, 3 && 0, 3 || 0, !0
  .quad 0xffffffffffffffff, -0x7fffffffffffffff
  .float 1.5, -0.25
  .double 3.0e10
  .ascii "a;b//c#d", "\x41\101\t\"\\"
  .asciz "end"
  .string "more"
  .uleb128 0, 127, 128, 624485, 2f - numbers
  .sleb128 -1, 63, 64, -123456
  .zero 3
  .space 2, 0x55
  .skip 1
  .fill 2, 2, 0x0102
  .p2align 4, 0xaa, 15
  .p2align 8, 0xbb, 1
2:
.size numbers, . - numbers
size_of_numbers = 2b - numbers

.set step, 4
.equ double_step, step * 2
  .long step, double_step
.set step, step + 1
  .long step, later, outside, outside + 8, numbers + 3, outside - ., 1f - .
1: .long 1b - numbers
.equiv later, 77

.section .rodata, "a", @progbits
"quoted name": .byte 1
.weak feeble
.hidden feeble
feeble: .byte 2
.pushsection notes, "a"
  .long feeble
.popsection
.globl guarded, second_name
.protected guarded
guarded: .byte 3
.set second_name, guarded
.section .rodata.str1.1, "aMS", @progbits, 1
  .asciz "merged"
.previous
  .byte 4
.section .data.shared, "awG", @progbits, shared, comdat
.weak shared
shared: .long 5
.bss
  .zero 9
.comm common, 8, 8
.local own
.comm own, 4, 4
