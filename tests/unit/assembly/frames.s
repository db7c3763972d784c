first:
  .cfi_startproc
  .cfi_personality 0x9b, outside
  .cfi_lsda 0x1b, table
  nop
  .cfi_def_cfa_offset 32
  .cfi_offset x30, -8
  .cfi_rel_offset 29, 16
  .cfi_offset d8, -24
  .fill 100, 4, 0
  .cfi_def_cfa x29, 16
  .cfi_remember_state
  .fill 300, 4, 0
  .cfi_adjust_cfa_offset 16
  .cfi_register x19, x20
  .cfi_undefined x21
  .cfi_same_value x22
  nop
  .cfi_restore_state
  nop
  .cfi_def_cfa_register sp
  .cfi_restore x30
  .cfi_escape 0x0e, 0x40
  nop
  .cfi_endproc
second:
  .cfi_startproc
  .cfi_signal_frame
  nop
  .cfi_negate_ra_state
  nop
  .cfi_endproc
table: .long 0
