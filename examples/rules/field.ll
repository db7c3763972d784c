; RUN: pyllc -march=xtensa -rules=%S/field.rules %s -o - | FileCheck %s

; Bits 12 to 23 of a word.
define i32 @field(i32 %word) {
  %high = shl i32 %word, 8
  %field = lshr i32 %high, 20
  ret i32 %field
}
