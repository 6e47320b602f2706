/* What the host can ask of extras.c. It takes the same `order` as acts.c. */
#ifndef TEST_DPU_EXTRAS_H
#define TEST_DPU_EXTRAS_H

#include "acts.h"

enum {
    RESULTS = 12,
    NO_BLOCK = -1, /* in place of an offset */
    TEXT_BYTES = 64
};

enum extra {
    /* Every tasklet does these. */
    EXTRA_COUNT_IN_POOL,    /* adds 1 to each of the heap's first `b` words, `a` times */
    EXTRA_COUNT_IN_VIRTUAL, /* likewise */
    EXTRA_COUNT_ATOMICALLY, /* in the two ints of word 0 and in a byte of word 1, `a` times */
    EXTRA_WRITE_OWN_PART,   /* `a` bytes of `text` each, side by side from byte `b` */
    EXTRA_WRITE_OWN_VALUES, /* an int, and a byte after all the ints */
    EXTRA_KEEP_VIRTUAL,     /* locks number `a` */
    /* Tasklet 0 alone does these. */
    EXTRA_READ_UNALIGNED,  /* `a` bytes from byte `b` into `text` */
    EXTRA_WRITE_UNALIGNED, /* 3 bytes from byte `a` of `text` to byte `b` */
    EXTRA_WRITE_INT,       /* at byte `a` */
    EXTRA_RELEASE_VIRTUAL,
    EXTRA_TAKE_BLOCKS, /* of `a` bytes, then reads `b` bytes into the first */
    EXTRA_BUDDY_INIT,
    EXTRA_BUDDY_ALLOC,   /* `a` bytes, marked with `b` */
    EXTRA_BUDDY_FREE,    /* at offset `a` */
    EXTRA_BUDDY_REALLOC, /* at offset `b`, to `a` bytes */
    EXTRA_BUDDY_RESET,
    EXTRA_BUDDY_READ,  /* `b` bytes into offset `a` */
    EXTRA_MULTIPLY,    /* `a` by `b`, in the order of built_ins.h */
    EXTRA_CUT_POINTER, /* to the heap, a variable or the stack, if `a` is 0, 1 or 2 */
    EXTRA_MISALIGN_VARIABLE
};

#endif
