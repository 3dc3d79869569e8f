#include "report/trace/index/spans.h"

void tr_spans_clear(tr_spans *spans)
{
    for (int i = 0; i < spans->class_count; i++)
        tr_tape_clear(&spans->classes[i]);
    g_free(spans->classes);
}

void tr_spans_add(tr_spans *spans, tr_spool *spool, tr_window when, uint64_t *numbers, size_t count)
{
    numbers[0] = (uint64_t)(when.to - when.from);
    int number = (int)(g_bit_storage(numbers[0] | 1) - 1) / 2;
    if (number >= spans->class_count) {
        spans->classes = g_renew(tr_tape, spans->classes, (size_t)number + 1);
        while (spans->class_count <= number)
            spans->classes[spans->class_count++] = (tr_tape){0};
    }
    tr_tape_append(&spans->classes[number], spool, spans->is_by_end ? when.to : when.from, numbers,
                   count);
}

void tr_spans_finish(tr_spans *spans, tr_spool *spool)
{
    for (int i = 0; i < spans->class_count; i++)
        tr_tape_finish(&spans->classes[i], spool);
}

bool tr_spans_visit(const tr_spans *spans, tr_spool *spool, int number, tr_window window,
                    tr_span_visitor *visit, void *data)
{
    tr_ticks longest = tr_shortest_of_class(MIN(number + 1, 31));
    tr_window keys = spans->is_by_end ? (tr_window){window.from, window.to + longest}
                                      : (tr_window){window.from - longest, window.to};
    g_auto(tr_cursor) cursor = {&spans->classes[number], spool};
    for (bool more = tr_cursor_seek(&cursor, keys.from); more && cursor.time <= keys.to;
         more = tr_cursor_next(&cursor)) {
        const uint8_t *at = cursor.numbers;
        tr_ticks length = (tr_ticks)tr_unpack_number(&at),
                 from = spans->is_by_end ? cursor.time - length : cursor.time;
        if (from <= window.to && from + length >= window.from &&
            !visit(data, (tr_window){from, from + length}, at))
            return false;
    }
    return true;
}
