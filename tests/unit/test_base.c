#include "check.h"

#include <stdlib.h>

#include "base/number.h"
#include "base/text.h"

TEST(the_short_path_for_decimals_rounds_as_strtod_does)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 200000; i++) {
        char text[32] = {0};
        int size = g_rand_int_range(random, 1, 20);
        for (int at = 0; at < size; at++)
            text[at] = (char)g_rand_int_range(random, '0', '9' + 1);
        if (size > 1)
            text[g_rand_int_range(random, 1, size)] = i % 8 ? '.' : '7';
        double value = 0;
        assert_true(tr_parse_number(tr_str_of(text), &value));
        assert_true(value == g_ascii_strtod(text, NULL));
    }
}

TEST(only_whole_finite_numbers_parse)
{
    double value = 0;
    assert_true(tr_parse_number(tr_str_of("+1.5E3"), &value) && value == 1500);
    const char *bad[] = {"", "1x", "1,5", " 1", "nan", "1e999", "0x10", "-"};
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
        assert_false(tr_parse_number(tr_str_of(bad[i]), &value));
}

TEST(numbers_print_for_programs_and_for_people)
{
    assert_string_equal(tr_number_exact(1e6).text, "1000000");
    assert_string_equal(tr_number_exact(0.1 + 0.2).text, "0.30000000000000004");
    assert_string_equal(tr_number_exact(-0.0).text, "0");
    assert_string_equal(tr_number_fixed(-1234567.891, 1, true).text, "-1,234,567.9");
    assert_string_equal(tr_number_fixed(1e300, 2, true).text, "1e+300");
}

TEST(searching_by_words_finds_what_a_plain_loop_does)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int i = 0; i < 5000; i++) {
        int size = g_rand_int_range(random, 1, 40);
        g_autofree char *text = g_malloc((size_t)size);
        for (int at = 0; at < size; at++)
            text[at] = "=<>\xBD\0x"[g_rand_int_range(random, 0, 6)];
        const char *end = text + size, *first = memchr(text, '=', (size_t)size);
        assert_ptr_equal(tr_find_byte(text, end, '='), first ? first : end);
        unsigned count = 0;
        for (const char *p = text; p < end; p++)
            if (*p == '=')
                assert_ptr_equal(tr_skip_bytes(text, end, '=', ++count), p + 1);
        assert_null(tr_skip_bytes(text, end, '=', count + 1));
    }
}

TEST(texts_sort_with_their_numbers_by_size)
{
    const char *sorted[] = {"", "a", "a01", "a1", "a2", "a10", "a10b", "a19", "a100", "b"};
    for (size_t i = 0; i < G_N_ELEMENTS(sorted); i++) {
        for (size_t j = 0; j < G_N_ELEMENTS(sorted); j++) {
            int order = tr_text_compare(sorted[i], sorted[j]);
            assert_int_equal((order > 0) - (order < 0), (i > j) - (i < j));
        }
    }
}

TEST(shortening_counts_characters)
{
    g_autofree char *text = tr_text_shorten("αβγδεζηθικ", 6);
    assert_string_equal(text, "αβγ…ικ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_short_path_for_decimals_rounds_as_strtod_does),
        cmocka_unit_test(only_whole_finite_numbers_parse),
        cmocka_unit_test(numbers_print_for_programs_and_for_people),
        cmocka_unit_test(searching_by_words_finds_what_a_plain_loop_does),
        cmocka_unit_test(texts_sort_with_their_numbers_by_size),
        cmocka_unit_test(shortening_counts_characters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
