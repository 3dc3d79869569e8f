#include "formats/profile/saved/numbers.h"

#include "data/profile/ranks.h"
#include "formats/profile/saved/fields.h"

static const tr_saved_table *values_table(const tr_column *column)
{
    return column->metric.combine == TR_COMBINE_MEAN ? &TR_SAVED_MEANS : &TR_SAVED_VALUES;
}

/* Writing. A table's cells are gathered row after row. */

static GArray *new_cells(void)
{
    return g_array_new(false, false, sizeof(double));
}

static void add_row(GArray *cells, const tr_saved_table *table, const double *row)
{
    g_array_append_vals(cells, row, (guint)tr_saved_width(table));
}

static void put_table(tr_json_writer *w, const tr_saved_table *table, const GArray *cells)
{
    size_t width = tr_saved_width(table);
    tr_json_open_flat(w, table->key, '{');
    for (size_t heading = 0; heading < width; heading++) {
        tr_json_open(w, table->headings[heading], '[');
        for (size_t i = heading; i < cells->len; i += width)
            tr_json_put_number(w, NULL, g_array_index(cells, double, i));
        tr_json_close(w, ']');
    }
    tr_json_close(w, '}');
}

static double whole_at(const tr_series *series, tr_node row)
{
    return series->whole ? series->whole[row] : NAN;
}

static double sample_at(const tr_series *series, tr_node row, uint32_t i)
{
    return series->located && i < series->located[row].count ? series->located[row].at[i].value
                                                             : NAN;
}

static void put_values(tr_json_writer *w, const tr_column *c, size_t rows)
{
    const tr_saved_table *table = values_table(c);
    g_autoptr(GArray) cells = new_cells();
    for (tr_node row = 0; row < rows; row++) {
        if (!isnan(whole_at(&c->value, row)))
            add_row(cells, table,
                    (double[]){row, NAN, c->value.whole[row], whole_at(&c->total, row),
                               whole_at(&c->weight, row)});
        tr_samples list = c->value.located ? c->value.located[row] : (tr_samples){0};
        for (uint32_t i = 0; i < list.count; i++)
            add_row(cells, table,
                    (double[]){row, list.at[i].location, list.at[i].value,
                               sample_at(&c->total, row, i), sample_at(&c->weight, row, i)});
    }
    put_table(w, table, cells);
}

static void put_folds(tr_json_writer *w, const tr_saved_table *table, const tr_fold *folds,
                      size_t rows)
{
    g_autoptr(GArray) cells = new_cells();
    for (tr_node row = 0; folds && row < rows; row++) {
        tr_fold f = folds[row];
        if (f.count > 0)
            add_row(cells, table, (double[]){row, f.sum, f.min, f.max, f.count});
    }
    put_table(w, table, cells);
}

static void put_values_or_folds(tr_json_writer *w, const tr_column *column, size_t rows)
{
    if (tr_column_is_folded(column)) {
        put_folds(w, &TR_SAVED_FOLDS[0], column->stored, rows);
        put_folds(w, &TR_SAVED_FOLDS[1], column->derived, rows);
    } else {
        put_values(w, column, rows);
    }
}

static void put_summaries(tr_json_writer *w, const GArray *summaries)
{
    g_autoptr(GArray) cells = new_cells();
    for (tr_node row = 0; row < summaries->len; row++) {
        tr_summary s = g_array_index(summaries, tr_summary, row);
        add_row(cells, &TR_SAVED_SUMMARIES,
                (double[]){row, s.mean, s.median, s.min, s.max, s.deviation, (double)s.count});
    }
    put_table(w, &TR_SAVED_SUMMARIES, cells);
}

static void put_spreads(tr_json_writer *w, const tr_saved_table *table,
                        const tr_thread_spread *spreads, size_t rows)
{
    g_autoptr(GArray) cells = new_cells();
    for (tr_node row = 0; row < rows; row++)
        if (!isnan(spreads[row].slowest))
            add_row(cells, table, (double[]){row, spreads[row].slowest, spreads[row].mean});
    put_table(w, table, cells);
}

static void put_on_device(tr_json_writer *w, const double *on_device, size_t rows)
{
    g_autoptr(GArray) cells = new_cells();
    for (tr_node row = 0; row < rows; row++)
        if (on_device[row] != 0)
            add_row(cells, &TR_SAVED_ON_DEVICE, (double[]){row, on_device[row]});
    put_table(w, &TR_SAVED_ON_DEVICE, cells);
}

static void put_by_rank(tr_json_writer *w, const tr_by_rank *by_rank, const tr_run *run)
{
    tr_json_open(w, "by_rank", '{');
    put_values_or_folds(w, by_rank->column, run->rows);
    for (size_t view = 0; view < G_N_ELEMENTS(TR_SAVED_SPREADS); view++)
        if (by_rank->spreads[view])
            put_spreads(w, &TR_SAVED_SPREADS[view], by_rank->spreads[view], run->rows);
    if (by_rank->on_device)
        put_on_device(w, by_rank->on_device, run->rows);
    if (by_rank->works) {
        tr_json_open_flat(w, "works", '[');
        for (size_t i = 0; i < run->locations->len; i++)
            tr_json_put_flag(w, NULL, by_rank->works[i]);
        tr_json_close(w, ']');
    }
    tr_json_close(w, '}');
}

void tr_put_saved_numbers(tr_json_writer *w, const tr_column *column, const tr_run *run)
{
    put_values_or_folds(w, column, run->rows);
    if (column->summaries)
        put_summaries(w, column->summaries);
    if (column->by_rank)
        put_by_rank(w, column->by_rank, run);
}

/* Reading. */

typedef struct {
    const tr_json_doc *doc;
    const tr_run *run;
    GError **error;
} reader;

/* Takes one row of a table, whose region has been checked. */
typedef bool row_taker(const reader *r, void *target, tr_node row, const double *cells);

static bool is_index(double number, size_t count)
{
    return number >= 0 && number < (double)count && number == floor(number);
}

static bool read_cell(const tr_json *item, double *cell)
{
    *cell = item->type == TR_JSON_NUMBER ? item->number : NAN;
    return isfinite(*cell) || item->type == TR_JSON_NULL;
}

/* A table that is not there has no rows. */
static bool read_table(const reader *r, const tr_json *object, const tr_saved_table *table,
                       row_taker *take, void *target)
{
    const tr_json *given = tr_json_get(object, table->key, TR_JSON_OBJECT);
    const tr_json *arrays[G_N_ELEMENTS(table->headings)] = {0};
    size_t width = given ? tr_saved_width(table) : 0, length = 0;
    for (size_t h = 0; h < width; h++) {
        arrays[h] = tr_json_get(given, table->headings[h], TR_JSON_ARRAY);
        if (!arrays[h] || (h > 0 && arrays[h]->items.count != length))
            return tr_json_fail(r->error, r->doc, given, "expected '%s' for each region",
                                table->headings[h]);
        length = arrays[h]->items.count;
    }
    for (size_t i = 1; i <= length; i++) {
        double cells[G_N_ELEMENTS(table->headings)] = {0};
        for (size_t h = 0; h < width; h++)
            if (!read_cell(&arrays[h][i], &cells[h]))
                return tr_json_fail(r->error, r->doc, &arrays[h][i], "expected a number");
        if (!is_index(cells[0], r->run->tree->count) ||
            !take(r, target, (tr_node)cells[0], cells + 1))
            return tr_json_fail(r->error, r->doc, &arrays[0][i],
                                "this row of '%s' has a region, location or count out of range",
                                table->key);
    }
    return true;
}

static bool take_value(const reader *r, void *target, tr_node row, const double *cells)
{
    tr_column *column = target;
    if (!isnan(cells[0]) && !is_index(cells[0], r->run->locations->len))
        return false;
    uint32_t location = isnan(cells[0]) ? TR_WHOLE_RUN : (uint32_t)cells[0];
    bool is_mean = column->metric.combine == TR_COMBINE_MEAN;
    if (is_mean && isnan(cells[1] + cells[2] + cells[3])) /* the three lists stay parallel */
        return true;
    tr_series_add(column, &column->value, row, location, cells[1]);
    if (is_mean) {
        tr_series_add(column, &column->total, row, location, cells[2]);
        tr_series_add(column, &column->weight, row, location, cells[3]);
    }
    return true;
}

static bool take_fold(const reader *r, void *folds, tr_node row, const double *cells)
{
    bool is_count = is_index(cells[3], r->run->locations->len + 1);
    if (is_count)
        ((tr_fold *)folds)[row] = (tr_fold){cells[0], cells[1], cells[2], (uint32_t)cells[3]};
    return is_count;
}

static bool take_summary(const reader *r G_GNUC_UNUSED, void *column, tr_node row,
                         const double *cells)
{
    bool is_count = is_index(cells[5], G_MAXINT32);
    if (is_count)
        tr_column_set_summary(
            column, row,
            (tr_summary){cells[0], cells[1], cells[2], cells[3], cells[4], (size_t)cells[5]});
    return is_count;
}

static bool take_spread(const reader *r G_GNUC_UNUSED, void *spreads, tr_node row,
                        const double *cells)
{
    ((tr_thread_spread *)spreads)[row] = (tr_thread_spread){cells[0], cells[1]};
    return true;
}

static bool take_on_device(const reader *r G_GNUC_UNUSED, void *values, tr_node row,
                           const double *cells)
{
    ((double *)values)[row] = cells[0];
    return true;
}

static bool read_values_or_folds(const reader *r, const tr_json *object, tr_column *column,
                                 bool is_folded)
{
    if (!is_folded)
        return read_table(r, object, values_table(column), take_value, column);
    column->stored = g_new0(tr_fold, r->run->tree->count);
    column->derived = g_new0(tr_fold, r->run->tree->count);
    return read_table(r, object, &TR_SAVED_FOLDS[0], take_fold, column->stored) &&
           read_table(r, object, &TR_SAVED_FOLDS[1], take_fold, column->derived);
}

static bool read_spreads(const reader *r, const tr_json *object, tr_by_rank *by_rank)
{
    size_t rows = r->run->tree->count;
    for (size_t view = 0; view < G_N_ELEMENTS(TR_SAVED_SPREADS); view++) {
        by_rank->spreads[view] = g_new(tr_thread_spread, rows + 1);
        for (size_t row = 0; row <= rows; row++)
            by_rank->spreads[view][row] = (tr_thread_spread){NAN, NAN};
        if (!read_table(r, object, &TR_SAVED_SPREADS[view], take_spread, by_rank->spreads[view]))
            return false;
    }
    return true;
}

static bool read_by_rank(const reader *r, const tr_json *object, tr_column *column, bool is_folded)
{
    size_t locations = r->run->locations->len;
    const tr_json *works = tr_json_get(object, "works", TR_JSON_ARRAY);
    if (tr_run_ranks_shown(r->run) >= locations)
        return tr_json_fail(r->error, r->doc, object, "no rank of this run has several threads");
    if (works && works->items.count != locations)
        return tr_json_fail(r->error, r->doc, works, "expected a flag for each location");
    tr_column *ranks = tr_column_add_by_rank(column);
    tr_by_rank *by_rank = column->by_rank;
    by_rank->works = works ? g_new(bool, locations) : NULL;
    for (size_t i = 0; works && i < locations; i++)
        by_rank->works[i] = works[1 + i].type == TR_JSON_BOOL && works[1 + i].number != 0;
    if (tr_json_get(object, TR_SAVED_ON_DEVICE.key, TR_JSON_OBJECT))
        by_rank->on_device = g_new0(double, r->run->tree->count);
    return read_values_or_folds(r, object, ranks, is_folded) &&
           read_table(r, object, &TR_SAVED_ON_DEVICE, take_on_device, by_rank->on_device) &&
           (!is_folded || read_spreads(r, object, by_rank));
}

bool tr_read_saved_numbers(tr_column *column, const tr_run *run, const tr_json_doc *doc,
                           const tr_json *object, GError **error)
{
    const reader r = {doc, run, error};
    const tr_json *by_rank = tr_json_get(object, "by_rank", TR_JSON_OBJECT);
    bool is_folded = tr_json_get(object, TR_SAVED_FOLDS[0].key, TR_JSON_OBJECT);
    if (is_folded && run->locations->len < 2)
        return tr_json_fail(error, doc, object, "folded values need several locations");
    return read_values_or_folds(&r, object, column, is_folded) &&
           read_table(&r, object, &TR_SAVED_SUMMARIES, take_summary, column) &&
           (!by_rank || read_by_rank(&r, by_rank, column, is_folded));
}
