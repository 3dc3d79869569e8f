/* Numbers as spreadsheets show them: "1,5", "1,234.5", "1 234,5", "12%", "3.2 ms", "1:02:03". */
#pragma once

#include <stdbool.h>

typedef struct {
    double value;
    const char *unit; /* within the cell; "" if it has none, and "s" for a clock's reading */
} tr_cell_number;

/** True for an empty cell, "NA", "-" and the like. */
bool tr_cell_is_missing(const char *cell);

/** False unless the cell is one number with this decimal mark. */
bool tr_cell_read(const char *cell, char decimal_mark, tr_cell_number *number);

static inline bool tr_cell_is_number(const char *cell)
{
    tr_cell_number ignored;
    return tr_cell_read(cell, '.', &ignored) || tr_cell_read(cell, ',', &ignored);
}
