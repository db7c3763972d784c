.data
.macro pair first, second=9
  .byte \first, \second
.endm
pair 1, 2
pair 3
pair second=5, first=4
pair 1 + 5, (3 + 4)

.macro countdown from
  .if \from > 0
    .byte \from
    countdown (\from - 1)
  .elseif \from == 0
    .byte 0xaa
  .else
    .error "below zero"
  .endif
.endm
countdown 3

.macro named stem:req, rest:vararg
\stem\()_start: .byte \rest
.Lunique\@: .long .Lunique\@ - \stem\()_start
.endm
named one, 1, 2, 3
named two, 4

.macro optional value
  .ifb \value
    .byte 0xbb
    .exitm
  .endif
  .byte \value
.endm
optional
optional 6
.purgem optional

.set index, 0
.rept 3
  .irp scale, 1, 16
    .byte index * \scale
  .endr
  .set index, index + 1
.endr
.irpc digit, 789
  .byte \digit
.endr
.ifdef index; .byte 1; .else; .byte 2; .endif
.ifndef absent; .byte 3; .endif
.ifc left, left; .byte 4; .endif
.ifnc left, right; .byte 5; .endif
