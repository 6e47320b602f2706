/* PTX, decoded. It has the instructions that the project's kernels need, and refuses others. */
#ifndef GPU_MODEL_PROGRAM_H
#define GPU_MODEL_PROGRAM_H

#include "model.h"

/* clang-format off */
#define OPERATIONS(EACH) \
    EACH(mov) EACH(cvt) EACH(cvta) EACH(add) EACH(sub) EACH(mul) EACH(mad) EACH(fma) EACH(div) \
    EACH(rem) EACH(min) EACH(max) EACH(neg) EACH(not) EACH(and) EACH(or) EACH(xor) EACH(shl) \
    EACH(shr) EACH(popc) EACH(bfe) EACH(bfi) EACH(selp) EACH(setp) EACH(ld) EACH(st) EACH(atom) \
    EACH(shfl) EACH(bar) EACH(barrier) EACH(membar) EACH(fence) EACH(pmevent) EACH(bra) \
    EACH(activemask) EACH(ret) EACH(trap)
#define SPACES(EACH) EACH(generic) EACH(global) EACH(shared) EACH(local) EACH(param)
#define RELATIONS(EACH) EACH(eq) EACH(ne) EACH(lt) EACH(le) EACH(gt) EACH(ge)
#define AS_OPERATION(name) OP_##name,
#define AS_SPACE(name) SPACE_##name,
#define AS_RELATION(name) IS_##name,
enum operation { OPERATIONS(AS_OPERATION) OP_pack, OP_unpack, OP_clock };
enum space { SPACES(AS_SPACE) };
enum relation { RELATIONS(AS_RELATION) };
/* clang-format on */

/* A thread's first registers. Those of a position are three in a row. */
enum {
    REGISTER_ZERO,
    REGISTER_SINK,
    REGISTER_TID,
    REGISTER_NTID = REGISTER_TID + 3,
    REGISTER_CTAID = REGISTER_NTID + 3,
    REGISTER_NCTAID = REGISTER_CTAID + 3,
    REGISTER_LANEID = REGISTER_NCTAID + 3,
    REGISTER_SMID,
    REGISTER_NSMID,
    REGISTER_ENVREG1, /* the halves of the address of a grid's barrier */
    REGISTER_ENVREG2,
    REGISTER_CLOCK64,
    REGISTER_GLOBALTIMER,
    FIRST_FREE_REGISTER
};

enum {
    MOST_OPERANDS = 6,
    MOST_PARAMETERS = 8,
    DYNAMIC_SHARED_ADDRESS = 1 << 20
};

struct type {
    char kind; /* b, u, s or f. A predicate is one bit of b. */
    uint8_t bits;
};

/* A register plus a constant, which covers numbers, symbols, labels and addresses. */
struct operand {
    uint32_t place;
    uint64_t constant;
};

struct instruction {
    enum operation operation, atomic_operation;
    enum space space;
    enum relation relation;
    struct type type, source_type;
    uint8_t vector_length;
    bool is_warp, is_from_generic, may_be_spinning;
    uint32_t guard; /* it is left out if this register's lowest bit is `skip_if` */
    bool skip_if;
    struct operand operands[MOST_OPERANDS]; /* as written, with vectors spread out */
    const char *text;
};

struct kernel {
    const char *name;
    struct instruction *code;
    size_t length, registers;
    struct {
        size_t offset_bytes, size_bytes;
    } parameters[MOST_PARAMETERS];
    size_t parameter_count, parameter_bytes, shared_bytes, local_bytes;
    uint64_t most_threads;
};

struct program {
    struct kernel *kernels;
    size_t kernel_count;
};

/* It also puts the program's variables in the GPU's memory. Nothing is ever freed. */
struct program program_parse(const char *ptx);
/* NULL if there is none. */
const struct kernel *program_kernel(struct program program, const char *name);

/* Fills in what a word such as ld.global.v2.u64 says. */
void instruction_decode(struct instruction *instruction, const char *mnemonic);
/* The type that a word such as u32 names. Its kind is 0 if it names none. */
struct type type_named(const char *word);

#endif
