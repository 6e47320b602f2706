/* What instructions compute. A register's bits above those of its type mean nothing. */
#ifndef GPU_MODEL_ARITHMETIC_H
#define GPU_MODEL_ARITHMETIC_H

#include "program.h"

#include <math.h>
#include <string.h>

static inline uint64_t widen(uint64_t value, struct type type)
{
    const int spare = 64 - type.bits;
    return type.kind == 's' ? (uint64_t)((int64_t)(value << spare) >> spare)
                            : value << spare >> spare;
}

static inline bool is_less(uint64_t a, uint64_t b, struct type type)
{
    return type.kind == 's' ? (int64_t)a < (int64_t)b : a < b;
}

static inline bool holds(enum relation relation, bool is_below, bool is_equal)
{
    const bool results[] = {[IS_eq] = is_equal,
                            [IS_ne] = !is_equal,
                            [IS_lt] = is_below,
                            [IS_le] = is_below || is_equal,
                            [IS_gt] = !is_below && !is_equal,
                            [IS_ge] = !is_below};
    return results[relation];
}

static inline uint64_t divide(uint64_t a, uint64_t b, const struct instruction *instruction)
{
    if (b == 0)
        model_fail("\"%s\" divides by zero", instruction->text);
    return instruction->type.kind == 's' ? (uint64_t)((int64_t)a / (int64_t)b) : a / b;
}

static inline uint64_t insert_bits(uint64_t field, uint64_t into, uint8_t start, uint8_t length)
{
    const uint64_t ones = length < 64 ? (UINT64_C(1) << length) - 1 : UINT64_MAX;
    return start < 64 ? (into & ~(ones << start)) | (field & ones) << start : into;
}

static inline float float_of(uint64_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint64_t compute_real(enum operation operation, const struct instruction *instruction,
                                    const uint64_t in[4])
{
    const float a = float_of(in[0]), b = float_of(in[1]);
    float result;
    switch (instruction->type.bits == 32 ? operation : OP_trap) {
    case OP_add:
        result = a + b;
        break;
    case OP_sub:
        result = a - b;
        break;
    case OP_mul:
        result = a * b;
        break;
    case OP_fma:
        result = fmaf(a, b, float_of(in[2]));
        break;
    default:
        model_fail("it cannot compute \"%s\"", instruction->text);
    }
    uint64_t bits = 0;
    memcpy(&bits, &result, sizeof result);
    return bits;
}

/* `operation` is the instruction's own, or the one that an atomic applies. */
static inline uint64_t compute(enum operation operation, const struct instruction *instruction,
                               const uint64_t in[4])
{
    const struct type type = instruction->type;
    if (operation == OP_selp)
        return in[2] & 1 ? in[0] : in[1];
    if (type.kind == 'f' || instruction->source_type.kind == 'f')
        return compute_real(operation, instruction, in);
    const uint64_t a = widen(in[0], type), b = widen(in[1], type);
    const uint32_t shift = (uint32_t)in[1];
    switch (operation) {
    case OP_cvt:
        return widen(widen(in[0], instruction->source_type), type);
    case OP_add:
        return a + b;
    case OP_sub:
        return a - b;
    case OP_mul: /* the widened product holds both .lo and .wide */
        return a * b;
    case OP_mad:
        return a * b + in[2];
    case OP_div:
        return divide(a, b, instruction);
    case OP_rem:
        return a - divide(a, b, instruction) * b;
    case OP_min:
        return is_less(a, b, type) ? a : b;
    case OP_max:
        return is_less(a, b, type) ? b : a;
    case OP_neg:
        return -a;
    case OP_not:
        return ~a;
    case OP_and:
        return a & b;
    case OP_or:
        return a | b;
    case OP_xor:
        return a ^ b;
    case OP_shl:
        return shift < 64 ? a << shift : 0;
    case OP_shr:
        if (type.kind == 's')
            return (uint64_t)((int64_t)a >> (shift < 64 ? shift : 63));
        return shift < 64 ? a >> shift : 0;
    case OP_popc:
        return __builtin_popcountll(a);
    case OP_bfe: /* of a field that lies within its word */
        return widen(a >> (uint8_t)in[1], (struct type){type.kind, (uint8_t)in[2]});
    case OP_bfi:
        return insert_bits(a, b, (uint8_t)in[2], (uint8_t)in[3]);
    case OP_setp:
        return holds(instruction->relation, is_less(a, b, type), a == b);
    default:
        model_fail("it cannot compute \"%s\"", instruction->text);
    }
}

#endif
