/*
 * The histogram of call lengths: 16 buckets to each doubling, so the middle of a bucket is within
 * 3.2% of everything in it. The bucket numbers are stored in records.
 */
#ifndef LW_BASE_HISTOGRAM_H
#define LW_BASE_HISTOGRAM_H

#include <stdint.h>
#include <string.h>

enum {
    LW_OCTAVE_BUCKETS = 16,
    LW_OCTAVES = 64,
    LW_BUCKETS = LW_OCTAVES * LW_OCTAVE_BUCKETS
};

struct lw_bucket {
    uint32_t index;
    uint64_t count;
};

/*
 * For 1 <= ticks < 2^62. A double's exponent and first four bits are the bucket, and the
 * conversion is quicker than a bit scan on processors without lzcnt.
 */
static inline uint32_t lw_bucket_of(uint64_t ticks)
{
    const double real = (double)(int64_t)ticks;
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    return (uint32_t)(bits >> 48) - 1023 * LW_OCTAVE_BUCKETS;
}

/* The middle of the whole numbers in a bucket. */
static inline double lw_bucket_ticks(uint32_t index)
{
    const double width =
        (double)(UINT64_C(1) << (index / LW_OCTAVE_BUCKETS)) / (double)LW_OCTAVE_BUCKETS;
    const double low = width * (LW_OCTAVE_BUCKETS + index % LW_OCTAVE_BUCKETS);
    return width > 1 ? low + (width - 1) / 2 : low;
}

#endif
