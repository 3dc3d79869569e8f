#include "measure/compare/pairs.h"

#include "analysis/compare/judge.h"
#include "analysis/compare/recorded.h"
#include "base/context.h"
#include "formats/results/import.h"
#include "measure/compare/ending.h"

/** What is known of one case. */
typedef struct {
    tr_ledger *ledger;        /* its finished pairs, each with its old run first */
    char *failures[TR_SIDES]; /* how a version failed, or NULL */
    char *logs[TR_SIDES];     /* of those failures, if they left any */
    double pair_s;            /* how long its latest pair took */
} standing;

typedef struct {
    tr_planner planner;
    tr_two_versions *versions;
    tr_pairing rules;
    tr_notes *notes;
    tr_gate *gate;
    GArray *standings; /* one for each case */
    GTimer *clock;
    tr_ledger *all_pairs; /* of all cases, if there is a target */

    /* The turn that is under way: rounds of warm-ups, and then the pair. */
    tr_turn turn;
    int runs_left; /* 0 between turns */
    bool is_running;
    double start_s;
} match;

static void clear_standing(void *data)
{
    standing *s = data;
    tr_ledger_free(s->ledger);
    for (size_t side = 0; side < TR_SIDES; side++) {
        g_free(s->failures[side]);
        g_free(s->logs[side]);
    }
}

static standing *standing_of(const match *m, size_t index)
{
    return &g_array_index(m->standings, standing, index);
}

static const tr_case *case_of(const match *m, size_t side, size_t index)
{
    return m->versions->sides[side].cases->pdata[index];
}

static const char *name_of(const match *m, size_t index)
{
    return tr_case_title(case_of(m, TR_NEW, index));
}

static int rounds_of(const match *m)
{
    return m->turn.pair == 1 ? 1 + case_of(m, TR_NEW, m->turn.index)->benchmark->warmup : 1;
}

static size_t side_to_run(const match *m)
{
    return (size_t)(m->runs_left % TR_SIDES) ^ m->turn.new_first;
}

/* Every case gets one pair, whatever the budget. A pair that would end past it is not begun. */
static bool begin_turn(match *m)
{
    while (tr_gate_next(m->gate, &m->turn)) {
        m->start_s = g_timer_elapsed(m->clock, NULL);
        if (m->turn.pair == 1 ||
            m->start_s + standing_of(m, m->turn.index)->pair_s <= m->rules.budget_s) {
            g_autofree char *text =
                g_strdup_printf("pair %d of %.36s", m->turn.pair, name_of(m, m->turn.index));
            tr_progress("settled", 1 - (double)m->gate->open->len / m->standings->len, text);
            m->runs_left = TR_SIDES * rounds_of(m);
            return true;
        }
        tr_note(m->notes, "the time ran out before all was settled; --budget gives more");
        tr_gate_close(m->gate);
    }
    return false;
}

/* Two runs at once would slow each other, so there is one at a time on any executor. */
static bool next_run(tr_planner *self, tr_trial *trial)
{
    match *m = (match *)self;
    if (m->is_running || (m->runs_left == 0 && !begin_turn(m)))
        return false;
    size_t side = side_to_run(m);
    *trial = (tr_trial){m->versions->sides[side].lab, case_of(m, side, m->turn.index),
                        m->runs_left > TR_SIDES ? 0 : m->turn.pair};
    m->is_running = true;
    return true;
}

static bool judge(const match *m, size_t index, bool blames, tr_comparison *into, tr_notes *notes,
                  GError **error)
{
    tr_history_query query = {.metrics = m->rules.metrics,
                              .better = m->rules.better,
                              .whole_only = !blames && m->rules.held->len == 0,
                              .held = m->rules.held,
                              .count_threshold = m->rules.count_threshold};
    return tr_judge_pairs(into, standing_of(m, index)->ledger, name_of(m, index), &query,
                          tr_gate_alpha(m->gate), notes, error);
}

/* The first pair of a case shows how many tests it has. */
static bool look(const match *m, GError **error)
{
    g_autoptr(tr_comparison) so_far = tr_comparison_new(NULL, NULL, m->rules.threshold, true);
    if (!judge(m, m->turn.index, false, so_far, NULL, error))
        return false;
    bool is_settled = m->turn.is_look;
    for (size_t i = 0; i < so_far->judgements->len; i++)
        is_settled &= tr_judgement_at(so_far, i)->is_settled;
    m->gate->tests += m->turn.pair == 1 ? so_far->judgements->len : 0;
    if (is_settled)
        tr_gate_close(m->gate);
    return true;
}

static bool take_pair(const match *m, GError **error)
{
    standing *s = standing_of(m, m->turn.index);
    s->pair_s = (g_timer_elapsed(m->clock, NULL) - m->start_s) / rounds_of(m);
    for (size_t side = 0; side < TR_SIDES; side++) {
        g_autofree char *path = tr_record_path(m->versions->sides[side].lab,
                                               case_of(m, side, m->turn.index), m->turn.pair);
        if (!tr_import_stored(s->ledger, path, error) ||
            (m->rules.target.parameter && !tr_import_stored(m->all_pairs, path, error)))
            return false;
    }
    return (m->turn.pair > 1 && !m->turn.is_look) || look(m, error);
}

/* "the old version of app exited with 3; its output is in LOG", as a new text. */
static char *describe_failure(const match *m, size_t side, size_t index)
{
    const standing *s = standing_of(m, index);
    return g_strconcat("the ", TR_SIDE_WORDS[side], " version of ", name_of(m, index), " ",
                       s->failures[side], s->logs[side] ? "; its output is in " : NULL,
                       s->logs[side], NULL);
}

static bool fail_as(const match *m, size_t side, size_t index, GError **error)
{
    g_autofree char *text = describe_failure(m, side, index);
    return tr_fail(error, TR_ERROR_USAGE, "%s", text);
}

/* A benchmark that a commit could never run is taken to be younger than that commit. */
static bool give_up_case(match *m, GError **error)
{
    size_t index = m->turn.index;
    m->runs_left = 0;
    tr_gate_close(m->gate);
    if (standing_of(m, index)->failures[TR_NEW])
        return true;
    if (m->turn.pair > 1 || m->versions->worktrees->len == 0)
        return fail_as(m, TR_OLD, index, error);
    g_autofree char *text = describe_failure(m, TR_OLD, index);
    tr_note(m->notes, "left out %s: %s", name_of(m, index), text);
    return true;
}

static bool observe_run(tr_planner *self, const tr_finished *finished, GError **error)
{
    match *m = (match *)self;
    standing *s = standing_of(m, m->turn.index);
    size_t side = side_to_run(m);
    m->is_running = false;
    m->runs_left--;
    s->failures[side] = tr_explain_trial(finished);
    if (s->failures[side] && !finished->failure) {
        s->logs[side] =
            tr_trial_log(finished->trial.lab, finished->trial.c, finished->trial.repetition);
        m->versions->keeps_logs = true;
    }
    if (!s->failures[TR_OLD] && !s->failures[TR_NEW])
        return m->runs_left > 0 || take_pair(m, error);
    /* What a failure means depends on the other version, so that is run at least once. */
    bool is_first_run = m->turn.pair == 1 && m->runs_left == TR_SIDES * rounds_of(m) - 1;
    return is_first_run || give_up_case(m, error);
}

static bool conclude(const match *m, size_t index, tr_comparison *c, GError **error)
{
    const standing *s = standing_of(m, index);
    if (!s->failures[TR_NEW])
        return s->ledger->entries->len == 0 || judge(m, index, true, c, m->notes, error);
    g_autofree char *reason = g_strconcat(
        s->failures[TR_NEW], s->failures[TR_OLD] ? " (the old version failed too)" : NULL, NULL);
    tr_comparison_fail(c, name_of(m, index), reason);
    if (s->logs[TR_NEW])
        tr_note(m->notes, "the output of %s is in %s", name_of(m, index), s->logs[TR_NEW]);
    return true;
}

/* If the old version runs nothing at all, the fault is in the set-up, and there is no verdict. */
static bool check_old_version(const match *m, GError **error)
{
    for (size_t i = 0; i < m->standings->len; i++)
        if (!standing_of(m, i)->failures[TR_OLD] || standing_of(m, i)->ledger->entries->len > 0)
            return true;
    return fail_as(m, TR_OLD, 0, error);
}

static void add_gone_cases(tr_comparison *c, const GPtrArray *gone)
{
    for (size_t i = 0; i < gone->len; i++) {
        tr_judgement *j = tr_comparison_add(c, gone->pdata[i], "", "");
        j->verdict = TR_MISSING;
        j->reason = g_strdup("it is no longer in the campaign");
    }
}

static tr_comparison *fail_build(const tr_two_versions *versions, double threshold)
{
    tr_comparison *c = tr_comparison_new(versions->sides[TR_OLD].name, versions->sides[TR_NEW].name,
                                         threshold, true);
    tr_comparison_fail(c, "the build", versions->failed_build);
    return c;
}

tr_comparison *tr_run_pairs(tr_two_versions *versions, tr_pairing rules, tr_executor *executor,
                            tr_notes *notes, GError **error)
{
    if (versions->failed_build)
        return fail_build(versions, rules.threshold);
    size_t cases = versions->sides[TR_NEW].cases->len;
    g_autoptr(tr_gate) gate = tr_gate_new(cases, rules.fixed_pairs, rules.seed);
    g_autoptr(GArray) standings = g_array_new(false, false, sizeof(standing));
    g_array_set_clear_func(standings, clear_standing);
    for (size_t i = 0; i < cases; i++)
        g_array_append_vals(standings, &(standing){tr_ledger_new()}, 1);
    g_autoptr(GTimer) clock = g_timer_new();
    g_autoptr(tr_ledger) all_pairs = tr_ledger_new();
    match m = {{next_run, observe_run}, versions, rules, notes, gate, standings, clock, all_pairs};
    bool ok = tr_execute(&m.planner, executor, error) && check_old_version(&m, error);
    tr_progress_end();
    g_autoptr(tr_comparison) c = tr_comparison_new(
        versions->sides[TR_OLD].name, versions->sides[TR_NEW].name, rules.threshold, true);
    for (size_t i = 0; ok && i < cases; i++)
        ok = conclude(&m, i, c, error);
    if (ok && c->judgements->len == 0)
        ok = tr_fail(error, TR_ERROR_USAGE, "%s",
                     tr_pause(0) ? "interrupted" : "the two versions share no metric");
    if (ok && rules.target.parameter)
        ok = tr_judge_pairs_at_target(
            c, all_pairs, &(tr_history_query){.metrics = rules.metrics, .better = rules.better},
            rules.target, notes, error);
    if (ok && tr_pause(0))
        tr_note(notes, "interrupted; this is what the finished pairs show");
    add_gone_cases(c, versions->gone);
    return ok ? g_steal_pointer(&c) : NULL;
}
