/* Fixed-width numbers in binary files, at any alignment. The caller has checked the bounds. */
#pragma once

#include "base/str.h"

/** An unsigned number of 1 to 8 bytes. */
static inline uint64_t tr_unsigned_at(const char *at, size_t size, bool big_endian)
{
    uint64_t word = 0;
    memcpy(&word, at, size);
    return big_endian ? GUINT64_FROM_BE(word) >> (64 - 8 * size) : GUINT64_FROM_LE(word);
}

static inline int64_t tr_signed_at(const char *at, size_t size, bool big_endian)
{
    uint64_t sign = (uint64_t)1 << (8 * size - 1);
    return (int64_t)((tr_unsigned_at(at, size, big_endian) ^ sign) - sign);
}

static inline double tr_double_at(const char *at, bool big_endian)
{
    uint64_t bits = tr_unsigned_at(at, sizeof bits, big_endian);
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/** True if `count` items of `size` bytes from `offset` on end within `total`. Cannot overflow. */
static inline bool tr_fits(uint64_t offset, uint64_t count, uint64_t size, uint64_t total)
{
    return offset <= total && (size == 0 || count <= (total - offset) / size);
}
