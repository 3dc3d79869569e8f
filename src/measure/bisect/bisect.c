/* The search goes along one line of commits. Where it ends at a merge, the merged branch is a line
 * to be searched in turn. If no rise is on that, the merge itself has made it. */
#include "measure/bisect/bisect.h"

#include "analysis/compare/judge.h"
#include "base/context.h"
#include "base/text.h"
#include "measure/bisect/line.h"
#include "measure/bisect/touched.h"
#include "measure/compare/versions.h"
#include "measure/count.h"

typedef struct {
    tr_builds *builds;
    const tr_case *c;
    const tr_bisect_rules *rules;
    tr_bisection *result;
    GHashTable *duels;   /* by "OLD NEW" */
    GHashTable *tried;   /* commits */
    GHashTable *working; /* those of them that have run */
    GRand *rng;
    GError *error;
    bool is_hopeless;
} hunt;

typedef struct {
    hunt *hunt;
    const GPtrArray *line;
} track;

static void clear_finding(void *data)
{
    tr_slowdown *f = data;
    g_free(f->before);
    g_free(f->after);
    g_free(f->subject);
    g_free(f->merge);
    g_free(f->touched);
    g_clear_pointer(&f->comparison, tr_comparison_free);
}

static void clear_measured(void *data)
{
    tr_measured_commit *m = data;
    g_free(m->commit);
    g_free(m->subject);
    g_free(m->against);
    g_clear_pointer(&m->comparison, tr_comparison_free);
}

void tr_bisection_free(tr_bisection *bisection)
{
    g_free(bisection->title);
    g_clear_pointer(&bisection->ends, tr_comparison_free);
    g_array_unref(bisection->findings);
    g_array_unref(bisection->measured);
    g_free(bisection);
}

/* The search is taken to need its ends, and two commits more than halving would. */
static void show_progress(const hunt *h, const char *doing, const char *commit)
{
    double tried = g_hash_table_size(h->tried), likely = log2(h->rules->line->len) + 4;
    g_autofree char *text = g_strdup_printf("%s %.8s; %zu runs", doing, commit, h->result->runs);
    tr_progress("bisecting", tried / fmax(likely, tried + 1), text);
}

/* Without its ends there is no search. A commit that has run must not be blamed for a bad node. */
static tr_pair_answer pass_over(hunt *h, const char *commit, const char *reason, const char *logs)
{
    const GPtrArray *line = h->rules->line;
    bool is_good = strcmp(commit, line->pdata[0]) == 0,
         is_bad = strcmp(commit, line->pdata[line->len - 1]) == 0;
    if (g_hash_table_contains(h->working, commit)) {
        g_set_error(
            &h->error, TR_ERROR, TR_ERROR_USAGE,
            "%.8s ran before, but now %s; the output is below %s, and the same command goes on",
            commit, reason, logs);
    } else if (is_good || is_bad) {
        g_set_error(&h->error, TR_ERROR, TR_ERROR_USAGE,
                    "at the %s commit, %s; the output is in %s", is_good ? "good" : "bad", reason,
                    logs);
        h->is_hopeless = true;
    } else {
        tr_note(h->builds->notes, "passed over %.8s: %s", commit, reason);
    }
    return h->error ? TR_PAIR_STOPPED : TR_PAIR_UNUSABLE;
}

static tr_pair_answer build(hunt *h, const char *commit)
{
    if (tr_pause(0) || (h->rules->only_replays && !tr_is_built(h->builds, commit)))
        return TR_PAIR_STOPPED;
    show_progress(h, "building", commit);
    const tr_build *b = tr_build_commit(h->builds, commit, &h->error);
    if (!b)
        return TR_PAIR_STOPPED;
    g_hash_table_add(h->tried, g_strdup(commit));
    return b->failure ? pass_over(h, commit, b->failure, b->log) : TR_PAIR_MEASURED;
}

static tr_duel *find_duel(const hunt *h, const char *old, const char *new)
{
    g_autofree char *key = g_strjoin(" ", old, new, NULL);
    return g_hash_table_lookup(h->duels, key);
}

static tr_pair_answer begin_duel(hunt *h, const char *const commits[TR_SIDES])
{
    for (size_t side = 0; side < TR_SIDES; side++) {
        tr_pair_answer answer = build(h, commits[side]);
        if (answer != TR_PAIR_MEASURED)
            return answer;
    }
    tr_duel *duel = tr_duel_new(h->builds, h->c, commits, &h->error);
    h->is_hopeless = !duel;
    if (duel)
        g_hash_table_insert(h->duels, g_strjoin(" ", commits[TR_OLD], commits[TR_NEW], NULL), duel);
    return duel ? TR_PAIR_MEASURED : TR_PAIR_STOPPED;
}

/* Why a duel has given no pair that can be used. */
static tr_pair_answer explain_failure(hunt *h, const tr_duel *duel,
                                      const char *const commits[TR_SIDES])
{
    size_t side = duel->sides[TR_OLD].failure ? TR_OLD : TR_NEW;
    const tr_duellist *own = &duel->sides[side];
    if (tr_pause(0))
        return TR_PAIR_STOPPED;
    if (!own->failure && duel->has_run)
        tr_duel_discard_last(duel);
    /* Without a failure, the metric is missing or has no logarithm. */
    g_autofree char *reason =
        own->failure ? g_strjoin(" ", h->result->title, own->failure, NULL)
        : h->error   ? g_strdup(h->error->message)
                     : g_strdup_printf("%s has no value above 0 for '%s'", h->result->title,
                                       (const char *)h->rules->query.metrics->pdata[0]);
    g_autofree char *logs = tr_case_folder(own->lab, &own->c, "work");
    g_clear_error(&h->error);
    return pass_over(h, commits[side], reason, logs);
}

/* A new comparison of all pairs of two commits; NULL if they have none. */
static tr_comparison *compare(const hunt *h, const char *old, const char *new)
{
    const tr_duel *duel = find_duel(h, old, new);
    g_autoptr(tr_comparison) c = tr_comparison_new(old, new, h->rules->threshold, true);
    bool ok = duel && duel->pairs->entries->len > 0 &&
              tr_judge_pairs(c, duel->pairs, h->result->title, &h->rules->query, TR_SEARCH_ALPHA,
                             NULL, NULL);
    return ok && c->judgements->len > 0 ? g_steal_pointer(&c) : NULL;
}

static double cost_difference(const tr_comparison *c)
{
    const tr_judgement *j = tr_judgement_at(c, 0);
    return j->better == TR_BETTER_HIGHER ? -log1p(j->change) : log1p(j->change);
}

/* Valgrind is slow, and its counts repeat. Once a few pairs have shown that, they answer for all
 * further ones. NaN until then. */
static double known_difference(const hunt *h, const char *const commits[TR_SIDES])
{
    const tr_benchmark *b = h->c->benchmark;
    g_autoptr(tr_comparison) c = b->counts && tr_counter_is_exact(b->counter)
                                     ? compare(h, commits[TR_OLD], commits[TR_NEW])
                                     : NULL;
    const tr_judgement *j = c ? tr_judgement_at(c, 0) : NULL;
    return j && j->high - j->low < h->rules->threshold / 10 ? cost_difference(c) : NAN;
}

/* Of the next pair's costs; NaN if there is none. */
static double next_difference(hunt *h, tr_duel *duel)
{
    g_autoptr(tr_comparison) pair = tr_duel_next(duel, &h->rules->query, h->rng, &h->error);
    return pair && pair->judgements->len > 0 ? cost_difference(pair) : NAN;
}

static tr_pair_answer measure_pair(void *data, size_t earlier, size_t later, double *difference)
{
    const track *t = data;
    hunt *h = t->hunt;
    const char *commits[] = {t->line->pdata[earlier], t->line->pdata[later]};
    *difference = known_difference(h, commits);
    if (isfinite(*difference))
        return TR_PAIR_MEASURED;
    tr_pair_answer answer =
        find_duel(h, commits[TR_OLD], commits[TR_NEW]) ? TR_PAIR_MEASURED : begin_duel(h, commits);
    tr_duel *duel = find_duel(h, commits[TR_OLD], commits[TR_NEW]);
    if (duel && (tr_pause(0) || (h->rules->only_replays && !tr_duel_has_next(duel))))
        answer = TR_PAIR_STOPPED;
    if (duel && answer == TR_PAIR_MEASURED) {
        show_progress(h, "running", commits[TR_NEW]);
        duel->has_run = g_hash_table_contains(h->working, commits[TR_NEW]);
        *difference = next_difference(h, duel);
        answer = isfinite(*difference) ? answer : explain_failure(h, duel, commits);
    }
    for (size_t side = 0; answer == TR_PAIR_MEASURED && side < TR_SIDES; side++) {
        g_hash_table_add(h->working, g_strdup(commits[side]));
        h->result->runs++;
    }
    h->result->is_finished &= answer != TR_PAIR_STOPPED;
    return answer;
}

static char *subject_of(const char *commit)
{
    return tr_git(NULL, "log", "-1", "--no-show-signature", "--format=%s", commit);
}

static void add_measured(hunt *h, const char *against, const char *commit)
{
    guint place = 0;
    bool is_on_line =
        g_ptr_array_find_with_equal_func((GPtrArray *)h->rules->line, commit, g_str_equal, &place);
    tr_measured_commit m = {g_strdup(commit), subject_of(commit), g_strdup(against),
                            is_on_line ? (double)place : NAN};
    if (against) {
        m.pairs = find_duel(h, against, commit)->pairs->entries->len / TR_SIDES;
        m.comparison = compare(h, against, commit);
    }
    g_array_append_val(h->result->measured, m);
}

static int by_place(const void *left, const void *right)
{
    const tr_measured_commit *a = left, *b = right;
    int order = isnan(a->place) - isnan(b->place);
    order = order ? order : (a->place > b->place) - (a->place < b->place);
    order = order ? order : strcmp(a->commit, b->commit);
    return order ? order : g_strcmp0(a->against, b->against);
}

static void list_measured(hunt *h)
{
    GHashTableIter each;
    void *key = NULL;
    for (g_hash_table_iter_init(&each, h->duels); g_hash_table_iter_next(&each, &key, NULL);) {
        g_auto(GStrv) commits = g_strsplit(key, " ", TR_SIDES);
        if (g_hash_table_contains(h->working, commits[TR_NEW]))
            add_measured(h, commits[TR_OLD], commits[TR_NEW]);
    }
    for (g_hash_table_iter_init(&each, h->tried); g_hash_table_iter_next(&each, &key, NULL);)
        if (!g_hash_table_contains(h->working, key))
            add_measured(h, NULL, key);
    g_array_sort(h->result->measured, by_place);
}

static void add_finding(hunt *h, tr_rise_kind kind, const char *before, const char *after,
                        const char *merge)
{
    tr_slowdown f = {kind,
                     g_strdup(before),
                     g_strdup(after),
                     subject_of(after),
                     tr_count_commits(before, after),
                     g_strdup(merge),
                     kind == TR_RISE_UNFINISHED ? NULL : compare(h, before, after),
                     tr_touched_functions(before, after, h->builds->folder)};
    g_array_append_val(h->result->findings, f);
}

// NOLINTBEGIN(misc-no-recursion): as deep as merges are nested
static tr_ends search_line(hunt *h, const GPtrArray *line, const char *main, const char *merge);

/* For a step from `before` to its child `after`. Returns false if there is no branch to blame. */
static bool search_branches(hunt *h, const char *before, const char *after, const char *merge)
{
    g_auto(GStrv) parents = tr_git_parents(".", after);
    guint known = h->result->findings->len;
    bool is_cleared = true;
    if (!parents || g_strv_length(parents) < 2)
        return false;
    for (char **parent = parents; *parent; parent++) {
        g_autoptr(GPtrArray) branch = tr_line_of_branch(before, *parent);
        if (branch)
            is_cleared &=
                search_line(h, branch, before, merge ? merge : after).verdict != TR_ENDS_UNCLEAR;
    }
    if (h->result->findings->len > known)
        return true;
    add_finding(h, TR_RISE_STEP, before, after, merge);
    if (is_cleared)
        g_array_index(h->result->findings, tr_slowdown, known).suspects = 1;
    return true;
}

/* For a branch, `main` is what it was merged into. What that has already is not the branch's. */
static tr_ends search_line(hunt *h, const GPtrArray *line, const char *main, const char *merge)
{
    g_autoptr(GArray) rises = g_array_new(false, false, sizeof(tr_rise));
    tr_ends ends = {TR_ENDS_UNCLEAR};
    if (h->result->is_finished)
        ends = tr_search_commits(line->len, h->rules->threshold, measure_pair, &(track){h, line},
                                 rises);
    for (size_t i = 0; i < rises->len; i++) {
        tr_rise rise = g_array_index(rises, tr_rise, i);
        const char *before = line->pdata[rise.before], *after = line->pdata[rise.after];
        bool is_one_step = rise.kind == TR_RISE_STEP && rise.after == rise.before + 1;
        g_autofree char *second = g_strconcat(after, "^2", NULL),
                        *merged = main && is_one_step ? tr_git_resolve(".", second) : NULL;
        if (merged && tr_count_commits(main, merged) == 0)
            continue;
        if (!is_one_step || !search_branches(h, before, after, merge))
            add_finding(h, rise.kind, before, after, merge);
    }
    return ends;
}
// NOLINTEND(misc-no-recursion)

tr_bisection *tr_bisect(tr_builds *builds, const tr_case *c, const tr_bisect_rules *rules,
                        bool *is_hopeless, GError **error)
{
    g_autoptr(tr_bisection) result = g_new(tr_bisection, 1);
    *result = (tr_bisection){
        g_strdup(tr_case_title(c)), .findings = g_array_new(false, false, sizeof(tr_slowdown)),
        .measured = g_array_new(false, false, sizeof(tr_measured_commit)), .is_finished = true};
    g_array_set_clear_func(result->measured, clear_measured);
    g_array_set_clear_func(result->findings, clear_finding);
    g_autoptr(GHashTable) duels =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)tr_duel_free),
                          tried = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                          working = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GRand) rng = g_rand_new_with_seed(rules->seed);
    hunt h = {builds, c, rules, result, duels, tried, working, rng};
    result->verdict = search_line(&h, rules->line, NULL, NULL).verdict;
    tr_progress_end();
    result->ends = compare(&h, rules->line->pdata[0], rules->line->pdata[rules->line->len - 1]);
    list_measured(&h);
    result->commits = g_hash_table_size(tried);
    *is_hopeless = h.is_hopeless;
    if (tr_pause(0))
        g_clear_error(&h.error);
    if (!h.error)
        return g_steal_pointer(&result);
    g_propagate_error(error, h.error);
    return NULL;
}
