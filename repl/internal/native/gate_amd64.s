//go:build (linux || windows) && !go1.27

#include "textflag.h"
#include "funcdata.h"
#include "go_asm.h"

// Generated code has its frame in R12, and finds the thread above the stack pointer. It changes neither BP, nor R14
// and X15, which Go expects to hold the goroutine and zero. A function value is called with its address in DX.

// enter has a frame only so that the stack is sure to have room for callGo and relay, which cannot grow it.
TEXT ·enter(SB), 0, $1024-16
	NO_LOCAL_POINTERS
	RET	start<>(SB)

TEXT start<>(SB), NOSPLIT|NOFRAME, $0-0
	MOVQ	8(SP), R15
	MOVQ	Thread_top(R15), R12
	MOVQ	16(SP), AX
	CALL	AX
	RET

// callGo is the gate. It first takes its return address off the stack, in an instruction that the assembler does not
// count, so that the runtime takes it to have been called by the caller of enter.
TEXT callGo<>(SB), NOSPLIT|NOFRAME, $0-0
	NO_LOCAL_POINTERS
	BYTE	$0x41; BYTE $0x5d // POPQ R13
	MOVQ	8(SP), R15
	MOVQ	R13, Thread_resume(R15)
	MOVQ	R12, Thread_top(R15)
	PUSHQ	BP
	MOVQ	SP, BP
	ADJSP	$192 // where the callee may save its arguments' registers
	MOVQ	(DX), R13
	CALL	R13
	ADJSP	$-192
	POPQ	BP
	MOVQ	8(SP), R15
	MOVQ	Thread_top(R15), R12
	MOVQ	Thread_resume(R15), R13
	BYTE	$0x41; BYTE $0x55 // PUSHQ R13
	RET

#define COPY(from, to, at) MOVUPS at(from), X15; MOVUPS X15, at(to)
#define COPY64(from, to, at) COPY(from, to, at); COPY(from, to, at+16); COPY(from, to, at+32); COPY(from, to, at+48)
#define COPY256(from, to) COPY64(from, to, 0); COPY64(from, to, 64); COPY64(from, to, 128); COPY64(from, to, 192)

// relay is the code of a Relay. Its frame has the arguments, room for saving registers, and the Relay's address.
TEXT relay<>(SB), NOSPLIT, $456-0
	NO_LOCAL_POINTERS
	LEAQ	Relay_Stack(DX), R13
	MOVQ	R13, 448(SP)
	COPY256(R13, SP)
	XORPS	X15, X15
	MOVQ	Relay_Target(DX), DX
	MOVQ	(DX), R13
	CALL	R13
	MOVQ	448(SP), R13
	COPY256(SP, R13)
	XORPS	X15, X15
	RET

// closure is the code of a Closure.
TEXT closure<>(SB), NOSPLIT|NOFRAME, $0-0
	CMPQ	Closure_Receiver(DX), $0
	JEQ	forward
	JMP	receive<>(SB)

forward:
	MOVQ	Closure_Forward(DX), DX
	MOVQ	(DX), R12
	JMP	R12

#define SAVED(i) (112+8*i)(SP)

// receive calls a Handler. Its frame has the argument held, room for saving the other two, and the words.
TEXT receive<>(SB), NOSPLIT, $368-0
	NO_LOCAL_POINTERS
	MOVQ AX, SAVED(0); MOVQ BX, SAVED(1); MOVQ CX, SAVED(2); MOVQ DI, SAVED(3); MOVQ SI, SAVED(4)
	MOVQ R8, SAVED(5); MOVQ R9, SAVED(6); MOVQ R10, SAVED(7); MOVQ R11, SAVED(8)
	MOVSD X0, SAVED(16); MOVSD X1, SAVED(17); MOVSD X2, SAVED(18); MOVSD X3, SAVED(19); MOVSD X4, SAVED(20)
	MOVSD X5, SAVED(21); MOVSD X6, SAVED(22); MOVSD X7, SAVED(23); MOVSD X8, SAVED(24); MOVSD X9, SAVED(25)
	MOVSD X10, SAVED(26); MOVSD X11, SAVED(27); MOVSD X12, SAVED(28); MOVSD X13, SAVED(29); MOVSD X14, SAVED(30)
	MOVUPS X15, 0(SP); MOVUPS X15, 16(SP); MOVUPS X15, 32(SP)
	MOVUPS X15, 48(SP); MOVUPS X15, 64(SP); MOVUPS X15, 80(SP)
	MOVQ	DX, AX
	LEAQ	SAVED(0), BX
	MOVQ	Closure_Receiver(AX), SI
	MOVQ	Receiver_count(SI), CX

hold:
	SUBQ	$1, CX
	JLT	held
	MOVQ	Receiver_pointers(SI)(CX*8), DI
	MOVQ	(BX)(DI*1), DI
	MOVQ	DI, (SP)(CX*8)
	JMP	hold

held:
	MOVQ	Receiver_handle(SI), DX
	MOVQ	(DX), R13
	CALL	R13
	MOVQ SAVED(0), AX; MOVQ SAVED(1), BX; MOVQ SAVED(2), CX; MOVQ SAVED(3), DI; MOVQ SAVED(4), SI
	MOVQ SAVED(5), R8; MOVQ SAVED(6), R9; MOVQ SAVED(7), R10; MOVQ SAVED(8), R11
	MOVSD SAVED(16), X0; MOVSD SAVED(17), X1; MOVSD SAVED(18), X2; MOVSD SAVED(19), X3; MOVSD SAVED(20), X4
	MOVSD SAVED(21), X5; MOVSD SAVED(22), X6; MOVSD SAVED(23), X7; MOVSD SAVED(24), X8; MOVSD SAVED(25), X9
	MOVSD SAVED(26), X10; MOVSD SAVED(27), X11; MOVSD SAVED(28), X12; MOVSD SAVED(29), X13; MOVSD SAVED(30), X14
	RET

TEXT ·addresses(SB), NOSPLIT, $0-24
	LEAQ	callGo<>(SB), AX
	MOVQ	AX, gate+0(FP)
	LEAQ	relay<>(SB), AX
	MOVQ	AX, relay+8(FP)
	LEAQ	closure<>(SB), AX
	MOVQ	AX, receive+16(FP)
	RET
