/* Literals come before the code that loads them. */
ENTRY(_start)
SECTIONS {
  . = 0x400000;
  .text : { *(.literal .literal.* .text .text.*) }
  .rodata : { *(.rodata .rodata.*) }
  . = ALIGN(0x10000);
  .data : { *(.data .data.* .bss .bss.*) }
}
