/* Fits a call tree into a page. The regions below one caller that are too small to keep become one
 * node, which holds their sum, so that callers still add up. */
#include "base/number.h"
#include "report/study/parts.h"

/* What a node costs besides its name, and what it costs in each run: its index, and the main metric
 * in both views at full width. */
enum { NODE_BYTES = 16, ROW_BYTES = 4 + 2 * 8 };

/* Each node's largest share of any run, and at least that of the nodes below it. */
static double *peak_shares(const tr_study_part *part)
{
    const tr_tree *tree = part->study->tree;
    tr_measure measure = g_array_index(part->measures, tr_measure, 0);
    if (tr_measure_adds_up(&measure, part->study))
        measure.view = TR_VIEW_INCLUSIVE;
    double *peak = g_new0(double, tree->count);
    for (size_t i = 0; i < part->study->runs->len; i++) {
        const tr_run *run = tr_study_run(part->study, i);
        g_autofree double *values = tr_measure_rows(&measure, run);
        double largest = 0;
        for (size_t row = 0; row < run->rows; row++)
            largest = fmax(largest, fabs(values[row]));
        for (size_t row = 0; row < run->rows; row++)
            peak[run->node[row]] = fmax(peak[run->node[row]], fabs(values[row]) / largest);
    }
    for (size_t node = tree->count; node-- > 0;)
        if (tree->parent[node] != TR_NO_NODE)
            peak[tree->parent[node]] = fmax(peak[tree->parent[node]], peak[node]);
    return peak;
}

/* Equal shares go in the order of the tree, so a caller is always ahead of what it calls. */
static int largest_first(const void *left, const void *right, void *shares)
{
    tr_node a = *(const tr_node *)left, b = *(const tr_node *)right;
    const double *share = shares;
    return share[a] != share[b] ? (share[a] < share[b]) - (share[a] > share[b]) : (a > b) - (a < b);
}

static size_t cost_of(const tr_tree *tree, const uint32_t *runs, tr_node node)
{
    return NODE_BYTES + tr_page_name_bytes(tree->name[node]) + (size_t)ROW_BYTES * runs[node];
}

static bool *choose_nodes(const tr_study_part *part, size_t bytes, size_t *used)
{
    const tr_tree *tree = part->study->tree;
    g_autofree uint32_t *runs = tr_count_runs_by_node(part->study, part->study->runs);
    bool *kept = g_new(bool, tree->count + 1);
    size_t total = 0;
    for (tr_node node = 0; node < tree->count; node++)
        total += cost_of(tree, runs, node);
    *used = MIN(total, bytes);
    memset(kept, total <= bytes, tree->count);
    if (total <= bytes)
        return kept;

    g_autofree double *shares = peak_shares(part);
    g_autoptr(GArray) order = g_array_sized_new(false, false, sizeof(tr_node), (guint)tree->count);
    for (tr_node node = 0; node < tree->count; node++)
        g_array_append_val(order, node);
    g_array_sort_with_data(order, largest_first, shares);
    total = (size_t)ROW_BYTES * part->study->runs->len;
    for (size_t i = 0; i < order->len; i++) {
        tr_node node = g_array_index(order, tr_node, i);
        bool may_get_a_fold = tree->end[node] > node + 1;
        total += cost_of(tree, runs, node) * (1 + may_get_a_fold);
        if (total > bytes)
            break;
        kept[node] = true;
    }
    return kept;
}

static tr_node add_node(tr_folding *folding, tr_node parent, tr_node source)
{
    g_array_append_val(folding->parents, parent);
    g_array_append_val(folding->sources, source);
    g_array_set_size(folding->counts, folding->sources->len);
    return folding->sources->len - 1;
}

void tr_fold_tree(tr_study_part *part, size_t bytes, tr_notes *notes)
{
    const tr_tree *tree = part->study->tree;
    size_t used = 0;
    g_autofree bool *kept = choose_nodes(part, bytes, &used);
    tr_folding *f = &part->folding;
    *f = (tr_folding){.parents = g_array_new(false, false, sizeof(tr_node)),
                      .sources = g_array_new(false, false, sizeof(tr_node)),
                      .counts = g_array_new(false, true, sizeof(uint32_t)),
                      .target = g_new(tr_node, tree->count),
                      .bytes = used};
    /* By the caller's index plus one, which is 0 above the roots. */
    g_autofree tr_node *fold_below = g_new(tr_node, tree->count + 1);
    memset(fold_below, 0xFF, (tree->count + 1) * sizeof *fold_below);
    for (tr_node node = 0; node < tree->count; node++) {
        tr_node up = tree->parent[node], above = up == TR_NO_NODE ? up : f->target[up];
        tr_node *fold = &fold_below[(tr_node)(up + 1)];
        if (kept[node])
            f->target[node] = add_node(f, above, node);
        else if (up != TR_NO_NODE && !kept[up])
            f->target[node] = above;
        else
            f->target[node] = *fold = *fold == TR_NO_NODE ? add_node(f, above, TR_NO_NODE) : *fold;
        g_array_index(f->counts, uint32_t, f->target[node])++;
        f->folded += !kept[node];
    }
    if (f->folded > 0)
        tr_note(notes,
                "the page has no room for all, so the %s smallest of %s regions are folded "
                "together below their callers; %s--where and --filter make room",
                tr_number_fixed((double)f->folded, 0, true).text,
                tr_number_fixed((double)tree->count, 0, true).text,
                part->is_served ? "" : "`treering serve`, ");
}

void tr_folding_clear(tr_folding *folding)
{
    g_clear_pointer(&folding->parents, g_array_unref);
    g_clear_pointer(&folding->sources, g_array_unref);
    g_clear_pointer(&folding->counts, g_array_unref);
    g_free(folding->target);
}
