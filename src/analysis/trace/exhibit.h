/* What a view of a trace returns. It owns what it holds, but its tables borrow from the trace. */
#pragma once

#include "data/result/chart.h"
#include "data/result/table.h"
#include "data/result/timeline.h"
#include "data/trace/excerpt.h"

typedef struct {
    char *title, *subtitle;
    tr_table *table;
    tr_table *brief; /* if not NULL, people get this in place of `table` */
    char *footnote;  /* may be NULL */
    bool is_record;  /* `table` has one row, which JSON gives as an object */
    bool is_ranking; /* its first rows matter most */
    /* At most one of these. */
    tr_chart *chart;
    tr_timeline *timeline;
    tr_matrix *matrix;
} tr_exhibit;

/** With an empty table of these columns, and the excerpt as its subtitle. */
tr_exhibit *tr_exhibit_new(const tr_excerpt *excerpt, const char *title, const tr_heading *headings,
                           size_t count);
void tr_exhibit_free(tr_exhibit *exhibit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_exhibit, tr_exhibit_free)

/** An empty record for a trace's largest loss: its sentence, state, place, size and worst instance.
 */
tr_exhibit *tr_loss_exhibit_new(const tr_excerpt *excerpt);

/** Gives the exhibit an empty chart under its titles. */
tr_chart *tr_exhibit_draw(tr_exhibit *exhibit, tr_chart_kind kind, const char *x, const char *y);
