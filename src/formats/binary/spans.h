/* Sorted arrays whose elements start with a range of addresses. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct {
    uint64_t start, end;
} tr_span;

static inline int tr_span_compare(const void *left, const void *right)
{
    const tr_span *a = left, *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

/** The last element that starts at or before the address, if it holds it. Otherwise NULL. */
static inline void *tr_span_find(GArray *spans, uint64_t address)
{
    size_t size = g_array_get_element_size(spans), low = 0, high = spans->len;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (((const tr_span *)(void *)(spans->data + middle * size))->start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    tr_span *span = low > 0 ? (void *)(spans->data + (low - 1) * size) : NULL;
    return span && address < span->end ? span : NULL;
}
