/* Records that last for a time, such as calls, found by the window that they overlap.
 *
 * They are sorted by their length into classes, with a tape for each. A class has a longest length,
 * so only a little more than the window has to be read of its tape. A reader that wants only the
 * long records reads only their classes. */
#pragma once

#include "data/trace/player.h"
#include "report/trace/index/tape.h"

/** Set `is_by_end` if they come in the order of their ends, and not of their starts. */
typedef struct {
    bool is_by_end;
    int class_count;
    tr_tape *classes;
} tr_spans;

void tr_spans_clear(tr_spans *spans);

/** Each class holds lengths up to four times this. Class 0 also has those of no length. */
static inline tr_ticks tr_shortest_of_class(int number)
{
    return number > 0 ? (tr_ticks)1 << 2 * number : 0;
}

/** `numbers[0]` is left for this function to fill. */
void tr_spans_add(tr_spans *spans, tr_spool *spool, tr_window when, uint64_t *numbers,
                  size_t count);
void tr_spans_finish(tr_spans *spans, tr_spool *spool);

/** `numbers` starts at the record's second. Returns whether to go on. */
typedef bool tr_span_visitor(void *data, tr_window when, const uint8_t *numbers);

/** Visits the records of one class that overlap or touch `window`. False if the visitor stopped. */
bool tr_spans_visit(const tr_spans *spans, tr_spool *spool, int number, tr_window window,
                    tr_span_visitor *visit, void *data);
