/* The numbers in a line of the probe's files. */
#pragma once

#include "base/error.h"
#include "base/number.h"

/** Takes `count` words that are numbers from 0 to `max`, and the blank after them. */
static inline bool tr_take_counts(tr_str *rest, double *numbers, size_t count, double max,
                                  GError **error)
{
    for (size_t i = 0; i < count; i++)
        if (!tr_parse_number(tr_str_take_word(rest), &numbers[i]) ||
            !(numbers[i] >= 0 && numbers[i] <= max))
            return tr_fail(error, TR_ERROR_INPUT, "expected %zu whole numbers", count);
    tr_str_skip(rest, " ");
    return true;
}
