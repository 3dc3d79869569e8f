#include "analysis/trace/stacks.h"

#include "base/text.h"

enum { CHARTED_PARTS = 14, LISTED_PARTS = 6, LONGEST_HEADING = 18 };

static const char SENDING[] = "(sending)", UNRECORDED[] = "(unrecorded)", OVERHEAD[] = "(overhead)",
                  OTHER[] = "(other)";

const char *tr_part_name(const tr_trace *trace, uint32_t part)
{
    return part == TR_PART_OVERHEAD     ? OVERHEAD
           : part == TR_PART_UNRECORDED ? UNRECORDED
           : part == TR_PART_SENDING    ? SENDING
                                        : tr_trace_region_at(trace, part)->name;
}

const char *tr_part_kind(const tr_trace *trace, uint32_t part)
{
    return part == TR_PART_OVERHEAD     ? "overhead"
           : part == TR_PART_UNRECORDED ? "unrecorded"
           : part == TR_PART_SENDING    ? "work"
                                     : tr_region_kind_name(tr_trace_region_at(trace, part)->kind);
}

typedef struct {
    size_t bar;
    const char *part;
    double value;
} piece;

tr_stacks tr_stacks_new(void)
{
    return (tr_stacks){g_ptr_array_new_with_free_func(g_free),
                       g_array_new(false, false, sizeof(piece))};
}

void tr_stacks_clear(tr_stacks *stacks)
{
    g_ptr_array_unref(stacks->labels);
    g_array_unref(stacks->pieces);
}

size_t tr_stacks_bar(tr_stacks *stacks, char *label)
{
    g_ptr_array_add(stacks->labels, label);
    return stacks->labels->len - 1;
}

void tr_stacks_add(tr_stacks *stacks, size_t bar, const char *part, double value)
{
    g_array_append_vals(stacks->pieces, &(piece){bar, part, value}, 1);
}

static int largest_first(const void *left, const void *right)
{
    const piece *a = left, *b = right;
    return a->value != b->value ? (a->value < b->value) - (a->value > b->value)
                                : strcmp(a->part, b->part);
}

/* The `most` largest parts and then, if there are more, one for the others; overhead comes last.
 * Returns a new array of their values, part by part, in which `merged` bars become one. */
static double *condense(const tr_stacks *stacks, size_t most, size_t merged, GPtrArray *names)
{
    g_auto(tr_index) index = {0}, chosen = {0};
    g_autoptr(GArray) parts = g_array_new(false, true, sizeof(piece));
    for (size_t i = 0; i < stacks->pieces->len; i++) {
        piece p = g_array_index(stacks->pieces, piece, i);
        uint32_t place = tr_index_add(&index, (uintptr_t)p.part);
        if (place == parts->len)
            g_array_append_val(parts, p);
        else
            g_array_index(parts, piece, place).value += p.value;
    }
    if (!stacks->keeps_order)
        g_array_sort(parts, largest_first);
    bool has_overhead = tr_index_find(&index, (uintptr_t)OVERHEAD) != TR_NOT_INDEXED;
    size_t plain = parts->len - has_overhead, named = plain <= most + 1 ? plain : most;
    for (size_t i = 0; names->len < named; i++)
        if (g_array_index(parts, piece, i).part != OVERHEAD)
            g_ptr_array_add(names, (char *)g_array_index(parts, piece, i).part);
    if (named < plain)
        g_ptr_array_add(names, (char *)OTHER);
    if (has_overhead)
        g_ptr_array_add(names, (char *)OVERHEAD);
    for (size_t n = 0; n < names->len; n++)
        tr_index_add(&chosen, (uintptr_t)names->pdata[n]);

    size_t all = stacks->labels->len, bars = (all + merged - 1) / merged;
    double *values = g_new0(double, bars * names->len + 1);
    for (size_t i = 0; i < stacks->pieces->len; i++) {
        piece p = g_array_index(stacks->pieces, piece, i);
        size_t part = tr_index_find(&chosen, (uintptr_t)p.part), bar = p.bar / merged;
        values[(part == TR_NOT_INDEXED ? named : part) * bars + bar] +=
            p.value / (double)MIN(merged, all - bar * merged);
    }
    return values;
}

void tr_stacks_draw(const tr_stacks *stacks, tr_chart *chart, size_t max_bars)
{
    size_t merged = stacks->labels->len / (max_bars + 1) + 1;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autofree double *values = condense(stacks, CHARTED_PARTS, merged, names);
    chart->stacked = true;
    for (size_t bar = 0; bar < stacks->labels->len; bar += merged)
        g_ptr_array_add(chart->x_labels, g_strdup(stacks->labels->pdata[bar]));
    if (merged > 1) {
        g_autofree char *label = chart->x.label;
        chart->x.label = g_strdup_printf("%s (means of %zu)", label, merged);
    }
    for (size_t n = 0, bars = chart->x_labels->len; n < names->len; n++) {
        const char *name = names->pdata[n];
        bool is_rest = n + 1 == names->len && (name == OVERHEAD || name == OTHER);
        memcpy(tr_chart_add(chart, name, is_rest ? TR_ROLE_REST : TR_ROLE_PLAIN)->y,
               values + n * bars, bars * sizeof *values);
    }
}

tr_table *tr_stacks_table(const tr_stacks *stacks, const char *what, tr_cell_type type)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autofree double *values = condense(stacks, LISTED_PARTS, 1, names);
    tr_table *table = tr_table_new(NULL);
    tr_table_column(table, (tr_heading){what, TR_CELL_TEXT});
    for (size_t n = 0; n < names->len; n++) {
        g_autofree char *name = tr_text_shorten(names->pdata[n], LONGEST_HEADING);
        tr_table_column(table, (tr_heading){name, type, .title = tr_table_keep(table, name)});
    }
    for (size_t bar = 0, bars = stacks->labels->len; bar < bars; bar++) {
        tr_table_text(table, tr_table_keep(table, stacks->labels->pdata[bar]));
        for (size_t n = 0; n < names->len; n++)
            tr_table_number(table, values[n * bars + bar] / (type == TR_CELL_SHARE ? 100 : 1));
    }
    return table;
}
