#include "textflag.h"

// PAIR sets sum = a + b and difference = a - b.
#define PAIR(a, b, sum, difference) \
	VADDPD b, a, sum; \
	VSUBPD b, a, difference

// BUTTERFLY8 transforms the rows Y0 to Y7 into Y8 to Y15.
#define BUTTERFLY8 \
	PAIR(Y0, Y1, Y8, Y9); \
	PAIR(Y2, Y3, Y10, Y11); \
	PAIR(Y4, Y5, Y12, Y13); \
	PAIR(Y6, Y7, Y14, Y15); \
	PAIR(Y8, Y10, Y0, Y2); \
	PAIR(Y9, Y11, Y1, Y3); \
	PAIR(Y12, Y14, Y4, Y6); \
	PAIR(Y13, Y15, Y5, Y7); \
	PAIR(Y0, Y4, Y8, Y12); \
	PAIR(Y1, Y5, Y9, Y13); \
	PAIR(Y2, Y6, Y10, Y14); \
	PAIR(Y3, Y7, Y11, Y15)

// QUAD loads four cells and transforms them within the register x.
#define QUAD(from, x) \
	VMOVUPD    from, x; \
	VPERMILPD  $5, x, Y8; \
	VADDPD     Y8, x, Y9; \
	VSUBPD     x, Y8, Y8; \
	VBLENDPD   $10, Y8, Y9, x; \
	VPERM2F128 $1, x, x, Y8; \
	VADDPD     Y8, x, Y9; \
	VSUBPD     x, Y8, Y8; \
	VBLENDPD   $12, Y8, Y9, x

// func butterfly8AVX(x *float64, stride, n int)
TEXT ·butterfly8AVX(SB), NOSPLIT, $0-24
	MOVQ x+0(FP), SI       // rows 0 to 3
	MOVQ stride+8(FP), AX
	MOVQ n+16(FP), CX
	SHLQ $3, AX            // one row, in bytes
	LEAQ (AX)(AX*2), BX    // three rows
	LEAQ (SI)(AX*4), DI    // rows 4 to 7

loop:
	VMOVUPD (SI), Y0
	VMOVUPD (SI)(AX*1), Y1
	VMOVUPD (SI)(AX*2), Y2
	VMOVUPD (SI)(BX*1), Y3
	VMOVUPD (DI), Y4
	VMOVUPD (DI)(AX*1), Y5
	VMOVUPD (DI)(AX*2), Y6
	VMOVUPD (DI)(BX*1), Y7

	BUTTERFLY8

	VMOVUPD Y8, (SI)
	VMOVUPD Y9, (SI)(AX*1)
	VMOVUPD Y10, (SI)(AX*2)
	VMOVUPD Y11, (SI)(BX*1)
	VMOVUPD Y12, (DI)
	VMOVUPD Y13, (DI)(AX*1)
	VMOVUPD Y14, (DI)(AX*2)
	VMOVUPD Y15, (DI)(BX*1)

	ADDQ $32, SI
	ADDQ $32, DI
	SUBQ $4, CX
	JNZ  loop

	VZEROUPPER
	RET

// func leavesAVX(x *float64, count int)
TEXT ·leavesAVX(SB), NOSPLIT, $0-16
	MOVQ x+0(FP), SI
	MOVQ count+8(FP), CX

loop:
	QUAD(0(SI), Y0)
	QUAD(32(SI), Y1)
	QUAD(64(SI), Y2)
	QUAD(96(SI), Y3)
	QUAD(128(SI), Y4)
	QUAD(160(SI), Y5)
	QUAD(192(SI), Y6)
	QUAD(224(SI), Y7)

	BUTTERFLY8

	VMOVUPD Y8, 0(SI)
	VMOVUPD Y9, 32(SI)
	VMOVUPD Y10, 64(SI)
	VMOVUPD Y11, 96(SI)
	VMOVUPD Y12, 128(SI)
	VMOVUPD Y13, 160(SI)
	VMOVUPD Y14, 192(SI)
	VMOVUPD Y15, 224(SI)

	ADDQ $256, SI
	DECQ CX
	JNZ  loop

	VZEROUPPER
	RET
