/* real_add and real_mul of ../emulated/real.h, with no branch and no conditional instruction.
 * A shift by a register gives 0 for amounts from 32 to 255, which covers the negative ones here. */
    .syntax unified
    .thumb

.macro function name, last
    .section .text.\name, "ax", %progbits
    .global \name
    .type \name, %function
    .balign 4
\name:
    push.w {r4-\last, lr}
.endm

.macro return name, last
    pop {r4-\last, pc}
    .size \name, . - \name
.endm

/* Replaces the sign and exponent of a high word by the hidden bit, which a zero lacks. */
.macro unpack high, exponent, scratch
    ubfx \exponent, \high, #20, #11
    usat \scratch, #1, \exponent
    bfi \high, \scratch, #20, #12
.endm

/* a is r1:r0 and b is r3:r2. Their significands are added in 96 bits. Each long shift is the sum of
 * two products by powers of two, one of which is 0. */
function falcon_real_add, r6
    /* The larger in size goes to r5:r4, and the other to r3:r2. */
    lsls r4, r1, #1
    cmp r0, r2
    sbcs r4, r4, r3, lsl #1
    sbcs r4, r4
    uadd8 r4, r4, r4
    eor r12, r1, r3             /* its sign says whether to subtract */
    sel r4, r2, r0
    sel r2, r0, r2
    sel r5, r3, r1
    sel r3, r1, r3

    lsrs r0, r5, #20
    bfi r12, r0, #0, #12        /* the result's sign, and the larger exponent */
    unpack r5, r0, r6
    unpack r3, r1, r6
    subs r0, r1
    usat r0, #6, r0

    /* Shift the smaller down by r0, into r2:r1:r0. What falls off joins the bits below the three
     * that rounding can need. */
    adds r2, r2
    adcs r3, r3
    mov r6, #0x80000000
    sub r1, r0, #32
    lsr r1, r6, r1
    lsrs r6, r0
    umull lr, r0, r2, r1
    orr r0, r0, lr, lsr #3
    umull lr, r1, r3, r1
    orr r0, lr
    umlal r0, r1, r2, r6
    movs r2, #0
    umlal r1, r2, r3, r6

    /* Add it, or its complement and 1, into r5:r4:r0. */
    eor r0, r0, r12, asr #31
    eor r1, r1, r12, asr #31
    eor r2, r2, r12, asr #31
    cmn r12, r12
    adcs r0, #0
    adcs r4, r1
    adcs r5, r2

    /* Shift that up by r2, from 0 to 54, into r1:r5:r2, with the top bit at 21. */
    clz r2, r5
    clz r3, r4
    lsrs r6, r2, #5
    mla r2, r3, r6, r2
    subs r2, #10
    sub r12, r2
    movs r3, #1
    sub r6, r2, #32
    lsl r6, r3, r6
    lsls r3, r2
    mul r1, r5, r3
    mla r1, r4, r6, r1
    umull r2, r5, r0, r3
    umlal r5, r1, r4, r3
    umlal r5, r1, r0, r6

    /* The last bit of r5 is half a place. It carries if more follows, or the place is odd. The
     * hidden bit will add 1 to the exponent, and a zero result has neither. */
    sbfx r3, r1, #21, #1
    and r12, r3
    lsrs r3, r5, #2
    adcs r2, r2, #0xffffffff
    adcs r5, #0
    adc r1, #0
    lsrs r1, #1
    rrx r0, r5
    add r1, r1, r12, lsl #20
return falcon_real_add, r6

function falcon_real_mul, r7
    eor r12, r1, r3
    unpack r1, r4, lr
    unpack r3, r5, r6
    and lr, r6                  /* 0 if either is zero */
    add r4, r5

    /* The product is r7:r6:r0:r5, with its top bit at 8 or 9 of r7. */
    umull r5, r6, r0, r2
    umull r0, r7, r0, r3
    umaal r0, r6, r1, r2
    umaal r6, r7, r1, r3

    lsrs r2, r7, #9
    add r4, r2
    sub r4, #1024
    mul r4, lr, r4
    and r12, #0x80000000
    add r12, r12, r4, lsl #20

    /* Shift it up by 12 or 11, by multiplying. */
    mov r3, #1 << 12
    lsrs r3, r2
    umull r4, r0, r0, r3
    muls r7, r3
    movs r1, #0
    umlal r0, r1, r6, r3
    add r1, r7

    /* r4 and r5 are below the last place. */
    cmp r5, #1
    adcs r4, #0
    lsrs r2, r0, #1
    sbcs r4, #0x80000000
    adcs r0, #0
    adc r1, r12
return falcon_real_mul, r7
