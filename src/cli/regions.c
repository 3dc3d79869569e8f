#include "cli/regions.h"

#include "analysis/runs/groups.h"
#include "analysis/select/derive.h"
#include "analysis/select/path_query.h"

static struct {
    GPtrArray *filters, *queries, *formulas, *renames, *roots;
    int rows, dropped, intersection;
} given;

const cli_option cli_region_options[] = {
    {"filter", "CONDITION",
     "keep the regions that fit: 'time > 1 and not name starts with \"MPI_\"'",
     .list = &given.filters},
    {"query", "QUERY", "keep the regions on the paths that a Hatchet query matches; or @FILE",
     .list = &given.queries},
    {"rows", "any|all", "test each rank of each run (default: the reduced value of any run)",
     .choice = &given.rows, .first = TR_ROWS_ANY},
    {"dropped", "hide|discard|parent",
     "what becomes of the time of the other regions (default: hide)", .choice = &given.dropped},
    {"trees", "union|intersection", "keep the regions of any run (default), or of all",
     .choice = &given.intersection},
    {"root", "NAME", "keep only these regions, as roots, and all below them; repeatable",
     .list = &given.roots},
    {"rename", "OLD=NEW", "rename regions, merging siblings; ~OLD is a pattern; repeatable",
     .list = &given.renames},
    {"derive", "NAME=EXPRESSION", "add a computed metric; repeatable", .list = &given.formulas},
    {0},
};

bool cli_changes_regions(void)
{
    return given.intersection || given.filters->len + given.queries->len + given.formulas->len +
                                         given.renames->len + given.roots->len >
                                     0;
}

bool cli_follows_paths(void)
{
    return given.queries->len + given.renames->len + given.roots->len > 0 ||
           given.dropped != TR_DROPPED_HIDE;
}

tr_dropped cli_dropped(void)
{
    return (tr_dropped)given.dropped;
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
static bool select_regions(tr_study **study, tr_reduce reduce, tr_notes *notes, GError **error)
{
    size_t count = (*study)->tree->count;
    tr_query_scope scope = {
        .study = *study, .reduce = reduce, .rows = (tr_rows)given.rows, .notes = notes};
    g_autofree bool *keep = given.intersection ? shared_nodes(*study) : NULL;
    for (size_t i = 0; i < given.filters->len; i++) {
        g_autoptr(tr_expr) filter =
            tr_expr_parse(*study, given.filters->pdata[i], reduce, true, error);
        if (!filter)
            return false;
        tr_join_sets(&keep, TR_SET_AND, tr_expr_select(filter, scope.rows), count);
    }
    for (size_t i = 0; i < given.queries->len; i++) {
        bool *matched = run_query(&scope, given.queries->pdata[i], error);
        if (!matched)
            return false;
        tr_join_sets(&keep, TR_SET_AND, matched, count);
    }
    return !keep || tr_squash(study, keep, cli_dropped(), notes, error);
}

bool cli_apply_region_options(tr_study **study, tr_reduce reduce, tr_notes *notes, GError **error)
{
    for (size_t i = 0; i < given.renames->len; i++)
        if (!tr_rename(study, given.renames->pdata[i], notes, error))
            return false;
    if (given.roots->len > 0) {
        g_autofree bool *keep = tr_subtrees_named((*study)->tree, given.roots, error);
        if (!keep || !tr_squash(study, keep, TR_DROPPED_HIDE, notes, error))
            return false;
    }
    for (size_t i = 0; i < given.formulas->len; i++)
        if (!tr_derive(*study, given.formulas->pdata[i], error))
            return false;
    return select_regions(study, reduce, notes, error);
}
