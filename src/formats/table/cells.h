/* Numbers as people write them: "1,5", "1 234,5", "12%", "3.2 ms", "1:02:03", "1m2.5s", "4.1x". */
#pragma once

#include <stdbool.h>

typedef struct {
    double value;
    char unit[24]; /* "" if it has none */
    /* The value is a duration in several parts. It is in seconds, except for "1:30": that is 90,
     * with no unit, since it could be either minutes or hours. */
    bool is_clock;
    bool is_loose; /* it is rounded to thousands, as "1.5M" is, or has a remark after it */
} tr_cell_number;

/** True for an empty cell, "NA", "--", "OOM" and the like. */
bool tr_cell_is_missing(const char *cell);

/** False unless the cell is one number with this decimal mark. An uncertainty or a remark after it,
 *  as in "3.2 ± 0.1" or "3.2 (1.9x)", is passed over. */
bool tr_cell_read(const char *cell, char decimal_mark, tr_cell_number *number);

static inline bool tr_cell_is_number(const char *cell)
{
    tr_cell_number ignored;
    return tr_cell_read(cell, '.', &ignored) || tr_cell_read(cell, ',', &ignored);
}
