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
    size_t width;        /* that text keeps to, in terminal columns; 0 for no limit */
} tr_style;

void tr_render_table(tr_sink *out, const tr_table *table, tr_style style);

/** As text, with the branches drawn. It needs a column of them, and one of shares for colour. */
void tr_render_tree(tr_sink *out, const tr_table *table, tr_style style);

/** A paragraph above or between tables, for people; CSV and JSON have none. One that is indented
 *  and starts with "treering" is a command, and is wrapped so that it can still be copied. */
void tr_render_caption(tr_sink *out, tr_style style, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The parts of tr_render_table. */
void tr_render_csv(tr_sink *out, const tr_table *table);
void tr_render_aligned(tr_sink *out, const tr_table *table, tr_style style);
void tr_render_markdown(tr_sink *out, const tr_table *table);
char *tr_join_items(const char *items); /* of a list cell, with commas; a new string */
