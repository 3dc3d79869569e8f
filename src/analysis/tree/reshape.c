#include "analysis/tree/reshape.h"

#include "analysis/select/derive.h"

tr_shape *tr_shape_new(const tr_tree *old, tr_inclusive_rule inclusive)
{
    tr_shape *shape = g_new(tr_shape, 1);
    *shape = (tr_shape){.tree = tr_tree_new(),
                        .target = g_new(tr_node, old->count),
                        .heirloom = g_new0(bool, old->count),
                        .inclusive = inclusive};
    memset(shape->target, 0xFF, old->count * sizeof *shape->target);
    return shape;
}

void tr_shape_free(tr_shape *shape)
{
    tr_tree_free(shape->tree);
    g_free(shape->target);
    g_free(shape->heirloom);
    g_free(shape);
}

static void move_samples(tr_column *to, tr_series *series, tr_node to_row, tr_samples list,
                         const uint32_t *locations)
{
    for (uint32_t i = 0; i < list.count; i++) {
        uint32_t location = list.at[i].location;
        if (!isnan(list.at[i].value))
            tr_series_add(to, series, to_row, locations ? locations[location] : location,
                          list.at[i].value);
    }
}

void tr_move_row(tr_column *to, tr_node to_row, const tr_column *from, tr_node row,
                 const uint32_t *locations, uint32_t whole)
{
    const tr_series *sources[] = {&from->value, &from->total, &from->weight};
    tr_series *targets[] = {&to->value, &to->total, &to->weight};
    for (size_t i = 0; i < (to->metric.combine == TR_COMBINE_MEAN ? 3 : 1); i++) {
        if (sources[i]->located)
            move_samples(to, targets[i], to_row, sources[i]->located[row], locations);
        else if (!isnan(sources[i]->whole[row]))
            tr_series_add(to, targets[i], to_row, whole, sources[i]->whole[row]);
    }
}

typedef struct {
    const tr_shape *shape;
    bool *outermost; /* for each old node: no ancestor has its target */
    tr_node *row_of; /* for each new node: its row in the run being built */
    GArray *touched; /* the new nodes that have one */
    const tr_run *old;
    tr_run *new;
    tr_node *to_row; /* for each old row */
    bool merges;
    tr_notes *notes;
} mover;

/* The row of a node of the new tree, made together with the rows above it. */
static tr_node row_for(mover *m, tr_node node, GError **error)
{
    const tr_tree *tree = m->shape->tree;
    guint first = m->touched->len;
    for (tr_node n = node; n != TR_NO_NODE && m->row_of[n] == TR_NO_NODE; n = tree->parent[n])
        g_array_append_val(m->touched, n);
    for (guint i = m->touched->len; i-- > first;) {
        tr_node n = g_array_index(m->touched, tr_node, i), up = tree->parent[n];
        m->row_of[n] =
            tr_tree_adopt(m->new->tree, up == TR_NO_NODE ? up : m->row_of[up], tree, n, error);
        if (m->row_of[n] == TR_NO_NODE)
            return TR_NO_NODE;
    }
    return m->row_of[node];
}

static bool map_rows(mover *m, GError **error)
{
    size_t movers = 0;
    for (size_t row = 0; row < m->old->rows; row++) {
        tr_node target = m->shape->target[m->old->node[row]];
        m->to_row[row] = target == TR_NO_NODE ? target : row_for(m, target, error);
        if (target != TR_NO_NODE && m->to_row[row] == TR_NO_NODE)
            return false;
        movers += target != TR_NO_NODE;
    }
    m->new->root_is_process = m->old->root_is_process && m->to_row[0] == 0;
    m->merges = movers > m->new->tree->count;
    for (guint i = 0; i < m->touched->len; i++)
        m->row_of[g_array_index(m->touched, tr_node, i)] = TR_NO_NODE;
    g_array_set_size(m->touched, 0);
    return true;
}

static bool moves(const mover *m, size_t row, tr_kind kind, bool adds_up)
{
    tr_node node = m->old->node[row];
    if (m->to_row[row] == TR_NO_NODE)
        return false;
    if (m->shape->heirloom[node])
        return adds_up && kind == TR_KIND_EXCLUSIVE;
    return kind != TR_KIND_INCLUSIVE || m->outermost[node];
}

static tr_column *add_column(mover *m, const tr_metric *metric, bool adds_up)
{
    tr_column *column = tr_run_add_column(m->new, metric);
    if (adds_up && metric->combine != TR_COMBINE_MEAN) /* as the maximum over one rank does */
        column->value.combine = TR_COMBINE_SUM;
    return column;
}

static bool has_twin_of_kind(const tr_run *run, const tr_metric *metric, tr_kind kind)
{
    const tr_column *column =
        tr_measure_column(&(tr_measure){.metric = metric, .view = (tr_view)kind}, run);
    return column && column->metric.kind == kind;
}

/* How the threads share their rank's time was settled on the old tree, which had all of it. */
static void move_ranks(const mover *m, tr_column *to, const tr_column *from)
{
    if (!from->by_rank || !tr_column_shares_time(from, m->old))
        return;
    tr_column *ranks = tr_column_add_by_rank(to);
    tr_kind kind = to->metric.kind;
    tr_measure measure = {.metric = &from->metric, .view = (tr_view)kind, .by_rank = true};
    tr_samples *lists = tr_measure_samples(&measure, m->old);
    const double *on_device = from->by_rank->on_device;
    to->by_rank->works = g_memdup2(from->by_rank->works, m->old->locations->len * sizeof(bool));
    to->by_rank->on_device = on_device ? g_new0(double, m->new->tree->count) : NULL;
    for (size_t row = 0; row < m->old->rows; row++) {
        if (moves(m, row, kind, true))
            move_samples(ranks, &ranks->value, m->to_row[row], lists[row], NULL);
        if (on_device && moves(m, row, TR_KIND_EXCLUSIVE, true))
            to->by_rank->on_device[m->to_row[row]] += on_device[row];
    }
    tr_samples_free(lists, m->old->rows);
}

/* The other view has to be worked out on the old tree, where it means what was measured. */
static void keep_other_view(mover *m, const tr_column *from)
{
    tr_metric metric = from->metric;
    metric.kind = metric.kind == TR_KIND_INCLUSIVE ? TR_KIND_EXCLUSIVE : TR_KIND_INCLUSIVE;
    bool needed = metric.kind == TR_KIND_EXCLUSIVE || m->shape->inclusive == TR_INCLUSIVE_OUTERMOST;
    if (!needed || has_twin_of_kind(m->old, &from->metric, metric.kind))
        return;
    tr_column *to = add_column(m, &metric, true);
    to->unlisted = true;
    tr_measure measure = {
        .metric = &from->metric, .view = (tr_view)metric.kind, .over_entering_ranks = true};
    bool by_rank = from->stored;
    tr_samples *lists = by_rank ? tr_measure_samples(&measure, m->old) : NULL;
    g_autofree double *values = by_rank ? NULL : tr_measure_rows(&measure, m->old);
    for (size_t row = 0; row < m->old->rows; row++) {
        if (!moves(m, row, metric.kind, true))
            continue;
        if (by_rank) {
            move_samples(to, &to->value, m->to_row[row], lists[row], NULL);
        } else if (metric.combine == TR_COMBINE_MEAN) {
            double ranks =
                from->weight.whole[row] > 0 ? from->weight.whole[row] : (double)m->old->ranks;
            tr_column_add_mean(to, m->to_row[row], TR_WHOLE_RUN, values[row], NAN, ranks);
        } else {
            tr_column_add(to, m->to_row[row], TR_WHOLE_RUN, values[row]);
        }
    }
    tr_samples_free(lists, m->old->rows);
    move_ranks(m, to, from);
}

static void move_column(mover *m, const tr_column *from)
{
    const tr_metric *metric = &from->metric;
    bool adds_up = !from->skipped && tr_column_adds_up(from, m->old);
    tr_column *to = add_column(m, metric, adds_up);
    to->unlisted = from->unlisted;
    to->skipped = from->skipped || (adds_up && metric->kind == TR_KIND_INCLUSIVE &&
                                    m->shape->inclusive == TR_INCLUSIVE_RESUMMED);
    to->kept = true;
    for (size_t row = 0; !to->skipped && row < m->old->rows; row++)
        if (moves(m, row, metric->kind, adds_up))
            tr_move_row(to, m->to_row[row], from, (tr_node)row, NULL, TR_WHOLE_RUN);
    if (!to->skipped)
        move_ranks(m, to, from);
    if (adds_up)
        keep_other_view(m, from);
    else if (m->merges && metric->over_ranks && !from->skipped)
        tr_note(m->notes, "where regions merge, a minimum or maximum over ranks is that of one "
                          "part, and so only a bound");
}

static bool *find_outermost(const tr_tree *old, const tr_shape *shape)
{
    bool *outermost = g_new0(bool, old->count);
    g_autofree tr_node *covered_to = g_new0(tr_node, shape->tree->count);
    for (tr_node node = 0; node < old->count; node++) {
        tr_node target = shape->target[node];
        outermost[node] =
            target != TR_NO_NODE && !shape->heirloom[node] && node >= covered_to[target];
        if (outermost[node])
            covered_to[target] = old->end[node];
    }
    return outermost;
}

tr_study *tr_reshaped(const tr_study *study, const tr_shape *shape, tr_notes *notes, GError **error)
{
    g_autofree bool *outermost = find_outermost(study->tree, shape);
    g_autofree tr_node *row_of = g_new(tr_node, shape->tree->count);
    memset(row_of, 0xFF, shape->tree->count * sizeof *row_of);
    g_autoptr(GArray) touched = g_array_new(false, false, sizeof(tr_node));
    mover m = {.shape = shape,
               .outermost = outermost,
               .row_of = row_of,
               .touched = touched,
               .notes = notes};

    g_autoptr(GPtrArray) runs = tr_runs_new(), formulas = g_ptr_array_new();
    for (size_t i = 0; i < study->runs->len; i++) {
        m.old = tr_study_run(study, i);
        g_ptr_array_add(runs, m.new = tr_run_new_like(m.old));
        g_autofree tr_node *to_row = g_new(tr_node, m.old->rows);
        m.to_row = to_row;
        if (!map_rows(&m, error))
            return NULL;
        for (size_t c = 0; c < m.old->columns->len; c++) {
            const tr_column *column = m.old->columns->pdata[c];
            if (!column->formula)
                move_column(&m, column);
            else if (!g_ptr_array_find(formulas, column->formula, NULL))
                g_ptr_array_add(formulas, (char *)column->formula);
        }
        tr_run_finish(m.new, true);
    }
    g_autoptr(tr_study) reshaped = tr_study_new(g_steal_pointer(&runs), error);
    for (size_t i = 0; reshaped && i < formulas->len; i++)
        if (!tr_derive(reshaped, formulas->pdata[i], error))
            return NULL;
    return g_steal_pointer(&reshaped);
}

bool tr_replace_study(tr_study **study, tr_study *with)
{
    if (with) {
        tr_study_free(*study);
        *study = with;
    }
    return with;
}

bool tr_reshape(tr_study **study, const tr_shape *shape, tr_notes *notes, GError **error)
{
    return tr_replace_study(study, tr_reshaped(*study, shape, notes, error));
}
