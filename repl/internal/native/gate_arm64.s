//go:build linux && !go1.27

#include "textflag.h"
#include "funcdata.h"
#include "go_asm.h"

// Generated code has its frame in R19 and the thread in R20. It changes neither R18, R29, nor the goroutine's
// register. A function value is called with its address in R26.

// enter has the gate inside it, so that its frame serves every call of Go. The frame begins with room for the callee
// to save its arguments' registers.
TEXT ·enter(SB), 0, $272-16
	NO_LOCAL_POINTERS
	MOVD	t+0(FP), R20
	ADR	gate, R0
	MOVD	R0, Thread_gate(R20)
	MOVD	Thread_top(R20), R19
	MOVD	code+8(FP), R0
	CALL	(R0)
	RET

gate:
	MOVD	R30, Thread_resume(R20)
	MOVD	R19, Thread_top(R20)
	MOVD	(R26), R16
	CALL	(R16)
	MOVD	t+0(FP), R20
	MOVD	Thread_top(R20), R19
	MOVD	Thread_resume(R20), R30
	WORD	$0xd65f03c0 // RET, without the assembler's epilogue

#define COPY(from, to, at) LDP at(from), (R16, R17); STP (R16, R17), at(to)
#define COPY64(from, to, at) COPY(from, to, at); COPY(from, to, at+16); COPY(from, to, at+32); COPY(from, to, at+48)
#define COPY256(from, to) COPY64(from, to, 0); COPY64(from, to, 64); COPY64(from, to, 128); COPY64(from, to, 192)

// relay is the code of a Relay. Its frame has the arguments, room for saving registers, and the Relay's address.
TEXT relay<>(SB), NOSPLIT, $520-0
	NO_LOCAL_POINTERS
	ADD	$Relay_Stack, R26, R19
	MOVD	R19, 520(RSP)
	ADD	$8, RSP, R20
	COPY256(R19, R20)
	MOVD	Relay_Target(R26), R26
	MOVD	(R26), R16
	CALL	(R16)
	MOVD	520(RSP), R19
	ADD	$8, RSP, R20
	COPY256(R20, R19)
	RET

// closure is the code of a Closure.
TEXT closure<>(SB), NOSPLIT|NOFRAME, $0-0
	MOVD	Closure_Receiver(R26), R19
	CBZ	R19, forward
	JMP	receive<>(SB)

forward:
	MOVD	Closure_Forward(R26), R26
	MOVD	(R26), R16
	JMP	(R16)

#define SAVED(i) (120+8*i)(RSP)

// receive calls a Handler. Its frame has the argument held, room for saving the other two, and the words.
TEXT receive<>(SB), NOSPLIT, $376-0
	NO_LOCAL_POINTERS
	STP (R0, R1), SAVED(0); STP (R2, R3), SAVED(2); STP (R4, R5), SAVED(4); STP (R6, R7), SAVED(6)
	STP (R8, R9), SAVED(8); STP (R10, R11), SAVED(10); STP (R12, R13), SAVED(12); STP (R14, R15), SAVED(14)
	FSTPD (F0, F1), SAVED(16); FSTPD (F2, F3), SAVED(18); FSTPD (F4, F5), SAVED(20)
	FSTPD (F6, F7), SAVED(22); FSTPD (F8, F9), SAVED(24); FSTPD (F10, F11), SAVED(26)
	FSTPD (F12, F13), SAVED(28); FSTPD (F14, F15), SAVED(30)
	STP (ZR, ZR), 8(RSP); STP (ZR, ZR), 24(RSP); STP (ZR, ZR), 40(RSP)
	STP (ZR, ZR), 56(RSP); STP (ZR, ZR), 72(RSP); STP (ZR, ZR), 88(RSP)
	MOVD	R26, R0
	ADD	$120, RSP, R1
	MOVD	Receiver_count(R19), R2
	ADD	$Receiver_pointers, R19, R3
	ADD	$8, RSP, R4

hold:
	SUBS	$1, R2
	BLT	held
	MOVD	(R3)(R2<<3), R5
	MOVD	(R1)(R5), R5
	MOVD	R5, (R4)(R2<<3)
	JMP	hold

held:
	MOVD	Receiver_handle(R19), R26
	MOVD	(R26), R16
	CALL	(R16)
	LDP SAVED(0), (R0, R1); LDP SAVED(2), (R2, R3); LDP SAVED(4), (R4, R5); LDP SAVED(6), (R6, R7)
	LDP SAVED(8), (R8, R9); LDP SAVED(10), (R10, R11); LDP SAVED(12), (R12, R13); LDP SAVED(14), (R14, R15)
	FLDPD SAVED(16), (F0, F1); FLDPD SAVED(18), (F2, F3); FLDPD SAVED(20), (F4, F5)
	FLDPD SAVED(22), (F6, F7); FLDPD SAVED(24), (F8, F9); FLDPD SAVED(26), (F10, F11)
	FLDPD SAVED(28), (F12, F13); FLDPD SAVED(30), (F14, F15)
	RET

TEXT ·addresses(SB), NOSPLIT, $0-24
	MOVD	ZR, gate+0(FP)
	MOVD	$relay<>(SB), R0
	MOVD	R0, relay+8(FP)
	MOVD	$closure<>(SB), R0
	MOVD	R0, receive+16(FP)
	RET
