/* cmocka, with what it needs before it, and a comparison of doubles. */
#pragma once

#include <glib.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/** NaN equals NaN. */
static inline void assert_near(double got, double expected)
{
    if (!(fabs(got - expected) <= 1e-9 * fabs(expected)) && !(isnan(got) && isnan(expected)))
        fail_msg("got %.17g, expected %.17g", got, expected);
}

#define TEST(name) static void name(void **state G_GNUC_UNUSED)
