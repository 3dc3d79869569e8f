#include "ops/inputs/regions.h"

#include "analysis/runs/groups.h"
#include "analysis/select/derive.h"
#include "analysis/select/path_query.h"

const tr_option tr_region_section[] = {
    {"filter", "CONDITION",
     "keep the regions that fit: 'time > 1 and not name starts with \"MPI_\"'", TR_STUDY(filters)},
    {"query", "QUERY", "keep the regions on the paths that a Hatchet query matches; or @FILE",
     TR_STUDY(queries)},
    {"rows", "any|all", "test each rank of each run (default: the reduced value of any run)",
     TR_STUDY(rows), .first = TR_ROWS_ANY},
    {"dropped", "hide|discard|parent",
     "what becomes of the time of the other regions (default: hide)", TR_STUDY(dropped)},
    {"trees", "union|intersection", "keep the regions of any run (default), or of all",
     TR_STUDY(intersection)},
    {"root", "NAME", "keep only these regions, as roots, and all below them; repeatable",
     TR_STUDY(roots)},
    {"rename", "OLD=NEW", "rename regions, merging siblings; ~OLD is a pattern; repeatable",
     TR_STUDY(renames)},
    {"derive", "NAME=EXPRESSION", "add a computed metric; repeatable", TR_STUDY(formulas)},
    {0},
};

bool tr_changes_regions(const tr_request *r)
{
    const tr_study_options *o = &r->study;
    return o->intersection ||
           o->filters->len + o->queries->len + o->formulas->len + o->renames->len + o->roots->len >
               0;
}

bool tr_follows_paths(const tr_request *r)
{
    const tr_study_options *o = &r->study;
    return o->queries->len + o->renames->len + o->roots->len > 0 || o->dropped != TR_DROPPED_HIDE;
}

static bool *run_query(const tr_query_scope *scope, const char *text, GError **error)
{
    g_autofree char *contents = NULL;
    if (*text == '@' && !g_file_get_contents(text + 1, &contents, NULL, error))
        return NULL;
    return tr_query(scope, contents ? contents : text, error);
}

static bool *shared_nodes(const tr_study *study)
{
    g_autofree uint32_t *runs = tr_count_runs_by_node(study, study->runs);
    bool *shared = g_new(bool, study->tree->count);
    for (size_t node = 0; node < study->tree->count; node++)
        shared[node] = runs[node] == study->runs->len;
    return shared;
}

/* All conditions look at the same tree, and a region has to meet them all. */
static bool select_regions(const tr_request *r, tr_study **study, tr_reduce reduce, GError **error)
{
    const tr_study_options *o = &r->study;
    size_t count = (*study)->tree->count;
    tr_query_scope scope = {.study = *study, .reduce = reduce, .rows = o->rows, .notes = r->notes};
    g_autofree bool *keep = o->intersection ? shared_nodes(*study) : NULL;
    for (size_t i = 0; i < o->filters->len; i++) {
        g_autoptr(tr_expr) filter =
            tr_expr_parse(*study, o->filters->pdata[i], reduce, true, error);
        if (!filter)
            return false;
        tr_join_sets(&keep, TR_SET_AND, tr_expr_select(filter, scope.rows), count);
    }
    for (size_t i = 0; i < o->queries->len; i++) {
        bool *matched = run_query(&scope, o->queries->pdata[i], error);
        if (!matched)
            return false;
        tr_join_sets(&keep, TR_SET_AND, matched, count);
    }
    return !keep || tr_squash(study, keep, o->dropped, r->notes, error);
}

bool tr_apply_region_options(const tr_request *r, tr_study **study, tr_reduce reduce,
                             GError **error)
{
    const tr_study_options *o = &r->study;
    for (size_t i = 0; i < o->renames->len; i++)
        if (!tr_rename(study, o->renames->pdata[i], r->notes, error))
            return false;
    if (o->roots->len > 0) {
        g_autofree bool *keep = tr_subtrees_named((*study)->tree, o->roots, error);
        if (!keep || !tr_squash(study, keep, TR_DROPPED_HIDE, r->notes, error))
            return false;
    }
    for (size_t i = 0; i < o->formulas->len; i++)
        if (!tr_derive(*study, o->formulas->pdata[i], error))
            return false;
    return select_regions(r, study, reduce, error);
}
