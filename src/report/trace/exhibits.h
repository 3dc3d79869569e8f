/* The results of a trace's analyses on the page, with links into the timeline. */
#pragma once

#include "analysis/trace/exhibit.h"
#include "report/page.h"

/** Gives a new link for a row of a table, or NULL. */
typedef char *tr_row_linker(const void *data, const tr_table *table, size_t row);

/** Adds the table for people, and the chart, to the data, and the table to the plain half too. A
 *  long table is cut. `link` may be NULL. */
void tr_put_exhibit(tr_page *page, const char *key, const tr_exhibit *exhibit, tr_row_linker *link,
                    const void *data);

/** `finding` is a record that starts with the sentence, which `basis` follows unless it is NULL.
 *  Without a link, it leads to the timeline. */
void tr_put_finding(tr_page *page, const char *topic, const tr_exhibit *finding, const char *basis,
                    const char *link);

/** The shares of an efficiency's record, each in a row of its own. */
void tr_put_efficiency(tr_page *page, const tr_exhibit *record);
