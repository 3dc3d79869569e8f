/* Tables as text, CSV, JSON and Markdown. */
#pragma once

#include "base/sink.h"
#include "data/result/table.h"

typedef enum { TR_FORMAT_TEXT, TR_FORMAT_CSV, TR_FORMAT_JSON, TR_FORMAT_MD } tr_format;

/** Gets tables as they are, for a caller in the same process. */
typedef struct {
    void (*call)(void *data, const tr_table *table);
    void *data;
} tr_table_taker;

typedef struct {
    tr_format format;
    bool colour;
    tr_table_taker take; /* if it is set, it gets each table, and none is written */
} tr_style;

void tr_render_table(tr_sink *out, const tr_table *table, tr_style style);

/** A line of prose above or between tables, for people; CSV and JSON have none. */
void tr_render_caption(tr_sink *out, tr_style style, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The parts of tr_render_table. */
void tr_render_csv(tr_sink *out, const tr_table *table);
void tr_render_aligned(tr_sink *out, const tr_table *table, tr_style style);
char *tr_join_items(const char *items); /* of a list cell, with commas; a new string */
