/* A study from arrays. The builder only collects; tr_builder_finish makes the runs one by one. */
#include <treering/builder.h>

#include "api/api.h"
#include "base/bounds.h"
#include "data/profile/labels.h"
#include "data/profile/measure.h"
#include "formats/headings.h"

typedef struct {
    tr_node node;
    tr_location where; /* its rank is -1 for the whole run */
    size_t index;      /* into the metrics' values */
} place;

typedef struct {
    tr_run *run;
    const tr_run *like; /* or NULL */
    GArray *places;
} draft;

typedef struct {
    tr_metric metric;
    tr_measure like; /* its metric is NULL if there is none */
    double *values;
} series;

struct tr_builder {
    const tr_study *like;
    GHashTable *like_runs; /* by name */
    tr_reduce reduced;
    tr_tree *tree; /* starts as that of `like`, so their nodes have the same numbers */
    GArray *drafts, *series;
    size_t rows;
    GError *error;
};

#define refuse(builder, ...)                                                                       \
    g_set_error((builder)->error ? NULL : &(builder)->error, TR_ERROR, TR_ERROR_USAGE, __VA_ARGS__)

static void clear_draft(void *data)
{
    draft *d = data;
    g_clear_pointer(&d->run, tr_run_free);
    g_array_unref(d->places);
}

static void clear_series(void *data)
{
    g_free(((series *)data)->values);
}

tr_builder *tr_builder_new(const tr_study *like, tr_reduce reduced)
{
    tr_builder *builder = g_new(tr_builder, 1);
    *builder = (tr_builder){.like = like,
                            .like_runs = g_hash_table_new(g_str_hash, g_str_equal),
                            .reduced = reduced,
                            .tree = tr_tree_new(),
                            .drafts = g_array_new(false, false, sizeof(draft)),
                            .series = g_array_new(false, false, sizeof(series))};
    g_array_set_clear_func(builder->drafts, clear_draft);
    g_array_set_clear_func(builder->series, clear_series);
    if (like)
        g_free(tr_tree_merge(builder->tree, like->tree, NULL));
    for (size_t i = 0; like && i < like->runs->len; i++)
        g_hash_table_insert(builder->like_runs, (char *)tr_study_run(like, i)->name,
                            like->runs->pdata[i]);
    if ((unsigned)reduced > TR_REDUCE_MAX)
        refuse(builder, "%d is no reduction", reduced);
    return builder;
}

size_t tr_builder_add_run(tr_builder *builder, const char *name)
{
    draft d = {.like = g_hash_table_lookup(builder->like_runs, name),
               .places = g_array_new(false, false, sizeof(place))};
    d.run = d.like ? tr_run_new_like(d.like) : tr_run_new(name, "table");
    g_array_set_size(d.run->locations, 0);
    g_array_append_val(builder->drafts, d);
    return builder->drafts->len - 1;
}

void tr_builder_set_metadata(tr_builder *builder, size_t run, const char *key, const char *text)
{
    if (run >= builder->drafts->len) {
        refuse(builder, "there is no run %zu", run);
        return;
    }
    tr_run *own = g_array_index(builder->drafts, draft, run).run;
    tr_metadata_add_written(&own->metadata, key, text);
    if (strcmp(key, "ranks") == 0)
        tr_run_take_ranks(own, key);
}

tr_node tr_builder_add_node(tr_builder *builder, tr_node parent, const char *name)
{
    if (parent != TR_NO_NODE && parent >= builder->tree->count)
        refuse(builder, "there is no node %u", parent);
    return builder->error ? TR_NO_NODE
                          : tr_tree_child(builder->tree, parent, tr_str_of(name), &builder->error);
}

void tr_builder_set_rows(tr_builder *builder, size_t count, const size_t *runs,
                         const tr_node *nodes, const int64_t *ranks, const int64_t *threads)
{
    if (builder->rows > 0 || builder->series->len > 0)
        refuse(builder, "the rows are set once, before the metrics");
    builder->rows = count;
    for (size_t i = 0; !builder->error && i < count; i++) {
        place p = {nodes[i], {ranks ? MAX(ranks[i], -1) : -1}, i};
        p.where.thread = threads && p.where.rank >= 0 ? threads[i] : 0;
        if (runs[i] < builder->drafts->len && p.node < builder->tree->count)
            g_array_append_val(g_array_index(builder->drafts, draft, runs[i]).places, p);
        else
            refuse(builder, "row %zu names a run or a node that was not added", i);
    }
}

static series describe(const tr_study *like, const char *name, tr_view view)
{
    series s = {.metric = tr_metric_from_heading(name, TR_KIND_EXCLUSIVE)};
    tr_view named = TR_VIEW_STORED;
    tr_metric_stem(name, &named);
    if (like && tr_measure_find(&s.like, like, name, NULL) &&
        strcmp(tr_measure_name(&s.like, like), name) == 0) {
        s.metric = *s.like.metric;
        s.metric.kind = tr_measure_kind(&s.like);
        if (s.metric.kind != s.like.metric->kind)
            s.metric.name = s.metric.full_name = g_intern_string(name);
    } else if (like) {
        s.like.metric = NULL;
        s.metric.priority = -1;
        s.metric.kind = (tr_kind)named;
        s.metric.combine = named == TR_VIEW_STORED ? TR_COMBINE_NONE : TR_COMBINE_SUM;
    }
    if (view != TR_VIEW_STORED && (tr_kind)view != s.metric.kind) {
        s.metric.combine = s.metric.kind == TR_KIND_OTHER ? TR_COMBINE_SUM : s.metric.combine;
        s.metric.kind = (tr_kind)view;
    }
    return s;
}

void tr_builder_add_metric(tr_builder *builder, const char *name, tr_view view,
                           const double *values)
{
    if ((unsigned)view > TR_VIEW_EXCLUSIVE)
        refuse(builder, "%d is no view", view);
    if (builder->series->len >= TR_MAX_METRICS)
        refuse(builder, "more metrics than the limit of %d", TR_MAX_METRICS);
    for (size_t i = 0; i < builder->series->len; i++)
        if (strcmp(g_array_index(builder->series, series, i).metric.name, name) == 0)
            refuse(builder, "there is a metric named '%s' already", name);
    if (builder->error)
        return;
    series s = describe(builder->like, name, view);
    s.values = g_memdup2(values, builder->rows * sizeof *values);
    g_array_append_val(builder->series, s);
}

static int by_place(const void *left, const void *right)
{
    const place *a = left, *b = right;
    if (a->node != b->node)
        return a->node < b->node ? -1 : 1;
    if (a->where.rank != b->where.rank)
        return a->where.rank < b->where.rank ? -1 : 1;
    return (a->where.thread > b->where.thread) - (a->where.thread < b->where.thread);
}

/* For each node of the builder, its row in the run being made and in the one that it is like. */
typedef struct {
    tr_node *own, *like;
    GArray *touched;
} row_index;

static void add_row(const tr_tree *tree, tr_run *run, row_index *rows, tr_node node)
{
    guint first = rows->touched->len;
    for (; node != TR_NO_NODE && rows->own[node] == TR_NO_NODE; node = tree->parent[node])
        g_array_append_val(rows->touched, node);
    for (guint i = rows->touched->len; i-- > first;) {
        tr_node next = g_array_index(rows->touched, tr_node, i), up = tree->parent[next];
        rows->own[next] =
            tr_tree_adopt(run->tree, up == TR_NO_NODE ? up : rows->own[up], tree, next, NULL);
    }
}

static void fill_column(const tr_builder *builder, const draft *d, const series *s,
                        const row_index *rows)
{
    const tr_column *old = d->like && s->like.metric ? tr_measure_column(&s->like, d->like) : NULL;
    tr_metric metric = s->metric;
    if (old && old->stored && d->run->locations->len == 0 && builder->reduced != TR_REDUCE_MEAN &&
        metric.combine == TR_COMBINE_SUM) {
        metric.over_ranks = true;
        metric.combine = builder->reduced == TR_REDUCE_SUM   ? TR_COMBINE_SUM
                         : builder->reduced == TR_REDUCE_MIN ? TR_COMBINE_MIN
                                                             : TR_COMBINE_MAX;
    }
    /* A profiler's mean covers only the ranks that entered the region, and still does. */
    const double *entered = old && tr_column_is_rank_mean(old) ? old->weight.whole : NULL;
    tr_column *column = tr_run_add_column(d->run, &metric);
    for (size_t i = 0; i < d->places->len; i++) {
        const place *p = &g_array_index(d->places, place, i);
        uint32_t location = p->where.rank < 0 ? TR_WHOLE_RUN : tr_run_location(d->run, p->where);
        tr_node row = rows->own[p->node], old_row = rows->like[p->node];
        if (metric.combine == TR_COMBINE_MEAN)
            tr_column_add_mean(column, row, location, s->values[p->index], NAN,
                               entered && old_row != TR_NO_NODE ? entered[old_row] : NAN);
        else
            tr_column_add(column, row, location, s->values[p->index]);
    }
}

static void fill_run(tr_builder *builder, draft *d, row_index *rows)
{
    g_array_sort(d->places, by_place);
    for (size_t i = 0; i < d->places->len; i++) {
        const place *p = &g_array_index(d->places, place, i);
        if (i > 0 && by_place(p - 1, p) == 0) {
            g_autoptr(GString) path = g_string_new(NULL);
            tr_append_path(path, builder->tree, p->node);
            refuse(builder, "%s: several rows are for %s; tell them apart by run, rank or thread",
                   d->run->path, path->str);
            return;
        }
        add_row(builder->tree, d->run, rows, p->node);
        if (p->where.rank >= 0)
            tr_run_location(d->run, p->where);
    }
    d->run->reduced |= d->run->locations->len == 0 && d->like && d->like->locations->len > 1;
    for (tr_node row = 0; d->like && row < d->like->rows; row++)
        rows->like[d->like->node[row]] = row;
    for (size_t m = 0; m < builder->series->len; m++)
        fill_column(builder, d, &g_array_index(builder->series, series, m), rows);
    tr_run_finish(d->run, true);

    for (size_t row = 0; d->like && row < d->like->rows; row++)
        rows->like[d->like->node[row]] = TR_NO_NODE;
    for (size_t i = 0; i < rows->touched->len; i++)
        rows->own[g_array_index(rows->touched, tr_node, i)] = TR_NO_NODE;
    g_array_set_size(rows->touched, 0);
}

static tr_study *make_study(tr_builder *builder)
{
    size_t nodes = builder->tree->count;
    if (builder->rows == 0 || builder->series->len == 0)
        refuse(builder, "a study needs at least one row and one metric");
    if (builder->error)
        return NULL;
    g_autofree tr_node *both = memset(g_new(tr_node, 2 * nodes), 0xFF, 2 * nodes * sizeof *both);
    g_autoptr(GArray) touched = g_array_new(false, false, sizeof(tr_node));
    g_autoptr(GPtrArray) runs = tr_runs_new();
    for (size_t i = 0; !builder->error && i < builder->drafts->len; i++) {
        draft *d = &g_array_index(builder->drafts, draft, i);
        if (d->places->len == 0)
            refuse(builder, "%s: the run has no row", d->run->path);
        fill_run(builder, d, &(row_index){both, both + nodes, touched});
        g_ptr_array_add(runs, g_steal_pointer(&d->run));
    }
    return builder->error ? NULL : tr_study_new(g_steal_pointer(&runs), &builder->error);
}

tr_status tr_builder_finish(tr_study **out, tr_builder *builder, tr_error *err)
{
    *out = make_study(builder);
    g_autoptr(GError) error = builder->error;
    g_hash_table_unref(builder->like_runs);
    tr_tree_free(builder->tree);
    g_array_unref(builder->drafts);
    g_array_unref(builder->series);
    g_free(builder);
    return *out ? TR_OK : api_report(error, err);
}
