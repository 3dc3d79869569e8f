/* A page while it is put together. It has two halves that say the same:
 *
 *   - findings, tables and pictures as plain HTML, for a reader without JavaScript;
 *   - data for the script in web/, which replaces the tables and pictures by its views.
 *
 * The data is one JSON object, whose shape web/src/data.ts declares, and arrays of numbers that it
 * refers to as {"@": [offset, count, bytes per number]}. The answer to a question (questions.h) is
 * such data alone. */
#pragma once

#include "base/json_writer.h"
#include "data/result/chart.h"
#include "data/result/table.h"

/** The cap on a page's data before compression. In Base64, that stays below 10 MB. */
enum { TR_PAGE_DATA_BYTES = 7 * 1000 * 1000 };

/** The same for a served page, which no e-mail has to carry, and for an answer. */
enum { TR_SERVED_DATA_BYTES = 50 * 1000 * 1000 };

/** In characters. A longer name or value loses its middle, and control characters are spelt out. */
enum { TR_PAGE_LONGEST_NAME = 1000, TR_PAGE_LONGEST_CELL = 300 };

typedef struct {
    char *title;
    GPtrArray *facts; /* short strings for the line below the title */
    GString *findings, *sections;
    tr_notes *notes; /* borrowed */

    tr_json_writer json; /* inside the outermost object */
    size_t cap;
    GByteArray *arrays;
    GHashTable *offsets; /* by the digest of an array, so that equal ones are stored once */

    char *words;           /* the inputs and options that give this page, for a shell; or NULL */
    GHashTable *questions; /* NULL unless the page is served */
} tr_page;

/** Without a title, the first part that suggests one names the page. */
tr_page *tr_page_new(const char *title, tr_notes *notes);
void tr_page_free(tr_page *page);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_page, tr_page_free)

void tr_page_suggest_title(tr_page *page, const char *title);
void tr_page_fact(tr_page *page, const char *format, ...) G_GNUC_PRINTF(2, 3);
void tr_page_count(tr_page *page, size_t count, const char *noun); /* the fact "12 runs" */

/** A new text that names a state of the page, from keys and values up to a NULL. Values name things
 *  by what they are, never by their place in a list: "view", "tree", "region", "main/solve". */
char *tr_page_link(const char *key, ...) G_GNUC_NULL_TERMINATED;

/** `link` is the state that shows more. */
void tr_page_finding(tr_page *page, const char *topic, const char *link, const char *sentence);

/* The plain half. A long table is cut and a large picture left out, and the page says so. */
void tr_page_heading(tr_page *page, const char *text);
void tr_page_table(tr_page *page, const char *caption, const tr_table *table);
void tr_page_chart(tr_page *page, const tr_chart *chart);
void tr_page_picture(tr_page *page, const GString *svg, const char *description);

/** The page prints every digit before the point, and a float has only the first seven right. */
static inline bool tr_page_needs_double(double value)
{
    return fabs(value) >= 1e6 || (value != 0 && fabs(value) < FLT_MIN);
}

/* The data. An array of numbers is of floats, unless one of them needs a double. */
void tr_page_put_numbers(tr_page *page, const char *key, const double *values, size_t count);
void tr_page_put_doubles(tr_page *page, const char *key, const double *values, size_t count);
void tr_page_put_indices(tr_page *page, const char *key, const uint32_t *values, size_t count);
void tr_page_put_bytes(tr_page *page, const char *key, const uint8_t *values, size_t count);
void tr_page_put_name(tr_page *page, const char *key, const char *name);
void tr_page_put_names(tr_page *page, const char *key, const GPtrArray *names);
void tr_page_put_table(tr_page *page, const char *key, const tr_table *table);
void tr_page_put_chart(tr_page *page, const char *key, const tr_chart *chart);

/** About the bytes that a name takes of the data. */
size_t tr_page_name_bytes(const char *name);

/** The bytes of data that still fit under the cap. */
size_t tr_page_room(const tr_page *page);

/** True if it ends in .html. */
bool tr_is_page_name(const char *path);

/** The data alone: the JSON text, a zero byte and the arrays, deflated. Nothing can be added
 *  afterwards. */
GBytes *tr_page_pack(tr_page *page);

/** The document, with the notes so far, as a new text. Nothing can be added afterwards. */
char *tr_page_finish(tr_page *page);

/** The index of a column that the table has. */
size_t tr_column_named(const tr_table *table, const char *name);

/** Appends any bytes as text that is safe between tags, and in a quoted attribute. */
void tr_append_html(GString *out, const char *text);
