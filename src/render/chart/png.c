#include "render/chart/png.h"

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

/* Each row is stored as its difference from the one above, which is zero nearly everywhere. */
static void append_rows(GString *body, const uint32_t *pixels, size_t width, size_t height)
{
    enum { FILTER_UP = 2 };
    size_t row_bytes = 1 + 3 * width;
    g_autofree Bytef *row = g_malloc(row_bytes);
    g_autofree uint32_t *black = g_new0(uint32_t, width);
    z_stream z = {0};
    if (deflateInit2(&z, 1, Z_DEFLATED, MAX_WBITS, 8, Z_RLE) != Z_OK)
        g_error("out of memory");
    for (size_t y = 0; y < height; y++) {
        const uint32_t *now = pixels + y * width, *above = y > 0 ? now - width : black;
        memset(row, 0, row_bytes);
        row[0] = FILTER_UP;
        for (size_t x = 0; x < width; x++)
            for (int c = 0; now[x] != above[x] && c < 3; c++)
                row[1 + 3 * x + c] = (Bytef)((now[x] >> (16 - 8 * c)) - (above[x] >> (16 - 8 * c)));
        z.next_in = row;
        z.avail_in = (uInt)row_bytes;
        do {
            Bytef packed[4096];
            z.next_out = packed;
            z.avail_out = sizeof packed;
            deflate(&z, y + 1 < height ? Z_NO_FLUSH : Z_FINISH);
            g_string_append_len(body, (const char *)packed, z.next_out - packed);
        } while (z.avail_out == 0);
    }
    deflateEnd(&z);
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
