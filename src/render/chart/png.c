#include "render/chart/png.h"

#include <stdbool.h>
#include <zlib.h>

static void append_u32(GString *out, uint32_t value)
{
    value = GUINT32_TO_BE(value);
    g_string_append_len(out, (const char *)&value, sizeof value);
}

/* Empties `body`, which starts with the chunk's type. */
static void append_chunk(GString *out, GString *body)
{
    append_u32(out, (uint32_t)body->len - 4);
    g_string_append_len(out, body->str, (gssize)body->len);
    append_u32(out, (uint32_t)crc32_z(0, (const Bytef *)body->str, body->len));
    g_string_truncate(body, 0);
}

/* A zlib stream (RFC 1950) of one block in the fixed code of RFC 1951, whose only matches are runs
 * of zeros. A run costs by its codes, not by its bytes. */
typedef struct {
    GString *out;
    uint64_t bits;
    unsigned bit_count;
    size_t zeros;              /* not yet written */
    uint64_t sum, sum_of_sums; /* Adler-32 */
} deflater;

static void put_bits(deflater *d, unsigned value, unsigned count)
{
    d->bits |= (uint64_t)value << d->bit_count;
    for (d->bit_count += count; d->bit_count >= 8; d->bit_count -= 8, d->bits >>= 8)
        g_string_append_c(d->out, (char)d->bits);
}

/* Huffman codes go in with their highest bit first. */
static void put_symbol(deflater *d, unsigned symbol)
{
    unsigned length = symbol < 144 ? 8 : symbol < 256 ? 9 : symbol < 280 ? 7 : 8;
    unsigned code = symbol < 144   ? 0x30 + symbol
                    : symbol < 256 ? 0x100 + symbol
                    : symbol < 280 ? symbol - 256
                                   : symbol - 88;
    code = (code & 0x5555) << 1 | (code >> 1 & 0x5555);
    code = (code & 0x3333) << 2 | (code >> 2 & 0x3333);
    code = (code & 0x0F0F) << 4 | (code >> 4 & 0x0F0F);
    put_bits(d, ((code & 0xFF) << 8 | code >> 8) >> (16 - length), length);
}

static void put_zeros(deflater *d)
{
    enum { SHORTEST = 3, LONGEST = 258, ADLER_MODULUS = 65521 };
    d->sum %= ADLER_MODULUS;
    d->sum_of_sums = (d->sum_of_sums + d->sum * d->zeros) % ADLER_MODULUS;
    for (bool first = true; d->zeros > 0; first = false) {
        size_t length = first || d->zeros < SHORTEST ? 1 : MIN(d->zeros, LONGEST);
        d->zeros -= length;
        if (length == 1) {
            put_symbol(d, 0);
            continue;
        }
        unsigned excess = (unsigned)length - SHORTEST;
        unsigned extra_bits = excess < 8 || length == LONGEST ? 0 : g_bit_storage(excess) - 3;
        put_symbol(d, length == LONGEST ? 285 : 257 + 4 * extra_bits + (excess >> extra_bits));
        put_bits(d, excess & ((1U << extra_bits) - 1),
                 extra_bits + 5); /* and five zeros: distance 1 */
    }
}

static void put_byte(deflater *d, uint8_t byte)
{
    if (byte == 0) {
        d->zeros++;
        return;
    }
    if (d->zeros > 0)
        put_zeros(d);
    put_symbol(d, byte);
    d->sum += byte;
    d->sum_of_sums += d->sum;
}

/* Each row is stored as its difference from the one above, which is zero nearly everywhere. */
static void append_rows(GString *body, const uint32_t *pixels, size_t width, size_t height)
{
    enum { FILTER_UP = 2, LAST_FIXED_BLOCK = 3, END_OF_BLOCK = 256, STRIDE = 8 };
    g_autofree uint32_t *black = g_new0(uint32_t, width);
    deflater d = {.out = g_string_append(body, "\x78\x01"), .sum = 1};
    put_bits(&d, LAST_FIXED_BLOCK, 3);
    for (size_t y = 0; y < height; y++) {
        const uint32_t *now = pixels + y * width, *above = y > 0 ? now - width : black;
        put_byte(&d, FILTER_UP);
        for (size_t x = 0; x < width; x++) {
            for (; x + STRIDE < width && memcmp(now + x, above + x, STRIDE * sizeof *now) == 0;
                 x += STRIDE)
                d.zeros += 3 * STRIDE;
            for (int shift = 16; shift >= 0; shift -= 8)
                put_byte(&d, (uint8_t)((now[x] >> shift) - (above[x] >> shift)));
        }
        put_zeros(&d);
    }
    put_symbol(&d, END_OF_BLOCK);
    put_bits(&d, 0, 7); /* completes the last byte */
    append_u32(body, (uint32_t)(d.sum_of_sums << 16 | d.sum));
}

void tr_append_png(GString *out, const uint32_t *pixels, uint32_t width, uint32_t height,
                   uint32_t dots_per_inch)
{
    g_string_append(out, "\x89PNG\r\n\x1A\n");
    g_autoptr(GString) body = g_string_new("IHDR");
    append_u32(body, width);
    append_u32(body, height);
    append_chunk(out, g_string_append_len(body, "\x08\x02\0\0\0", 5)); /* 8-bit RGB */

    uint32_t dots_per_metre = (dots_per_inch * 10000 + 127) / 254;
    append_u32(g_string_append(body, "pHYs"), dots_per_metre);
    append_u32(body, dots_per_metre);
    append_chunk(out, g_string_append_c(body, 1));

    append_rows(g_string_append(body, "IDAT"), pixels, width, height);
    append_chunk(out, body);
    append_chunk(out, g_string_append(body, "IEND"));
}
