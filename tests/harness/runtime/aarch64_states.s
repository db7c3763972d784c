// Reads machine states from standard input, runs the code that each names, and writes the state that it leaves.
// meanings_aarch64.py has the layout. x29 points at the state, and x30 tells which way the code went.

	.set	SP, 8 * 32
	.set	FLAGS, 8 * 33
	.set	PLACE, 8 * 34
	.set	VECTORS, 8 * 36
	.set	WINDOW, VECTORS + 16 * 32
	.set	SIZE, WINDOW + 128
	.set	READ, 63
	.set	WRITE, 64
	.set	EXIT, 93

	.macro	registers, move
	.irp	n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28
	\move	x\n, [x29, #8 * \n]
	\move	q\n, [x29, #VECTORS + 16 * \n]
	.endr
	.irp	n, 29, 30, 31
	\move	q\n, [x29, #VECTORS + 16 * \n]
	.endr
	.endm

	// Both streams are files, so a call moves a whole state or none.
	.macro	transfer, call, stream
	mov	x0, #\stream
	mov	x1, x29
	mov	x2, #SIZE
	mov	x8, #\call
	svc	#0
	.endm

	.text
	.globl	_start, window, variable
_start:
	ldr	x29, =state
	ldr	x0, =thread
	msr	tpidr_el0, x0
next:
	transfer READ, 0
	cbz	x0, finish
	ldr	x0, [x29, #SP]
	mov	sp, x0
	ldr	x0, [x29, #FLAGS]
	lsl	x0, x0, #28
	msr	nzcv, x0
	registers ldr
	ldr	x30, [x29, #PLACE]
	br	x30

landing:
	adr	x30, landing
done:
	str	x30, [x29, #PLACE]
	registers str
	mov	x0, sp
	str	x0, [x29, #SP]
	mrs	x0, nzcv
	lsr	x0, x0, #28
	str	x0, [x29, #FLAGS]
	transfer WRITE, 1
	b	next

finish:
	mov	x8, #EXIT
	svc	#0
	.ltorg

	.bss
	.balign	4096
	.zero	4 * 4096
stack:
	.zero	4096
thread:
	.zero	1024
state:
	.zero	WINDOW
window:
	.zero	SIZE - WINDOW

	// Far enough into its block for both halves of its offset to count.
	.section .tbss, "awT", @nobits
	.balign	16
	.zero	0x5670
	.type	variable, @tls_object
variable:
	.zero	8

	// The probes follow.
	.text
