#include "check.h"

#include <string.h>
#include <zlib.h>

#include "render/chart/png.h"

/* Runs of every length, between random pixels, come back from zlib as they went in. */
TEST(zlib_unpacks_the_pixels)
{
    enum { WIDTH = 400, HEIGHT = 300, ROW_BYTES = 1 + 3 * WIDTH, HEADER_BYTES = 8 + 25 + 21 + 8 };
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autofree uint32_t *pixels = g_new0(uint32_t, WIDTH * HEIGHT);
    for (size_t i = 0; i < WIDTH * HEIGHT; i++) {
        pixels[i] = i >= WIDTH ? pixels[i - WIDTH] : 0;
        if (g_rand_int_range(random, 0, 1 + (int)(i / WIDTH)) == 0)
            pixels[i] ^= g_rand_int(random) >> 8 * g_rand_int_range(random, 1, 4);
    }
    g_autoptr(GString) png = g_string_new(NULL);
    tr_append_png(png, pixels, WIDTH, HEIGHT, 150);

    uLongf size = ROW_BYTES * HEIGHT;
    g_autofree uint8_t *rows = g_malloc(size);
    assert_memory_equal(png->str + HEADER_BYTES - 4, "IDAT", 4);
    assert_int_equal(
        uncompress(rows, &size, (Bytef *)png->str + HEADER_BYTES, png->len - HEADER_BYTES), Z_OK);
    assert_int_equal(size, ROW_BYTES * HEIGHT);
    for (size_t i = 0; i < WIDTH * HEIGHT; i++) {
        uint8_t *rgb = rows + i / WIDTH * ROW_BYTES + 1 + i % WIDTH * 3;
        for (int c = 0; i >= WIDTH && c < 3; c++)
            rgb[c] += rgb[c - ROW_BYTES];
        assert_int_equal(rgb[0] << 16 | rgb[1] << 8 | rgb[2], pixels[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(zlib_unpacks_the_pixels)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
