#include "cli/compare/pairs.h"

#include "analysis/compare/judge.h"
#include "base/context.h"

#include "formats/results/import.h"
#include "measure/record.h"

typedef struct {
    cli_versions *versions;
    cli_pairing rules;
    tr_gate *gate;
    GPtrArray *ledgers; /* one for each case */
    tr_notes *notes;
} match;

static const tr_case *case_of(const match *m, size_t side, size_t index)
{
    return m->versions->sides[side].cases->pdata[index];
}

static const char *name_of(const tr_case *c)
{
    return c->parameters->len > 0 ? c->name : c->benchmark->name;
}

static bool is_stopped(void)
{
    return tr_pause(0) || tr_is_cancelled();
}

static bool run_once(const match *m, size_t side, size_t index, int repetition, GError **error)
{
    const cli_version *version = &m->versions->sides[side];
    const tr_case *c = case_of(m, side, index);
    tr_outcome outcome;
    if (is_stopped())
        return true;
    if (!cli_enter(version->folder, error) ||
        !tr_run_trial(version->lab, c, repetition, &outcome, error)) {
        g_prefix_error(error, "in the %s version, ", side == TR_OLD ? "old" : "new");
        return false;
    }
    if (outcome.ending == TR_ENDED_OK || outcome.ending == TR_ENDED_INTERRUPTED)
        return true;
    g_autofree char *what = g_strdup_printf("the %s version of %s", side == TR_OLD ? "old" : "new",
                                            name_of(c)),
                    *log = tr_trial_log(version->lab, c, repetition);
    m->versions->keeps_logs = true;
    return cli_fail_with_log(what, &outcome, log, error);
}

/* `*culprit` is the side that ran last. */
static bool run_pair(const match *m, tr_turn turn, size_t *culprit, GError **error)
{
    int warmups = turn.pair == 1 ? case_of(m, TR_NEW, turn.index)->benchmark->warmup : 0;
    for (int round = -warmups; round <= 0; round++)
        for (size_t i = 0; i < TR_SIDES; i++) {
            *culprit = i ^ turn.new_first;
            if (!run_once(m, *culprit, turn.index, round < 0 ? 0 : turn.pair, error))
                return false;
        }
    for (size_t side = 0; !is_stopped() && side < TR_SIDES; side++) {
        g_autofree char *path =
            tr_record_path(m->versions->sides[side].lab, case_of(m, side, turn.index), turn.pair);
        if (!tr_import_stored(m->ledgers->pdata[turn.index], path, error))
            return false;
        *culprit = TR_NEW;
    }
    return true;
}

static bool judge(const match *m, size_t index, bool blames, tr_comparison *into, tr_notes *notes,
                  GError **error)
{
    const tr_ledger *ledger = m->ledgers->pdata[index];
    tr_history_query query = {.metrics = m->rules.metrics, .whole_only = !blames};
    return ledger->entries->len == 0 ||
           tr_judge_pairs(into, ledger, name_of(case_of(m, TR_NEW, index)), &query,
                          tr_gate_alpha(m->gate), notes, error);
}

/* The first pair of a case shows how many tests it has. */
static bool look(const match *m, tr_turn turn, GError **error)
{
    g_autoptr(tr_comparison) so_far = tr_comparison_new(NULL, NULL, m->rules.threshold, true);
    if (!judge(m, turn.index, false, so_far, NULL, error))
        return false;
    bool is_settled = turn.is_look;
    for (size_t i = 0; i < so_far->judgements->len; i++)
        is_settled &= tr_judgement_at(so_far, i)->is_settled;
    m->gate->tests += turn.pair == 1 ? so_far->judgements->len : 0;
    if (is_settled)
        tr_gate_close(m->gate);
    return true;
}

/* A benchmark may be younger than the reference; that is no failure, if the new version can run it.
 */
static bool take_turn(const match *m, tr_turn turn, GError **error)
{
    g_autoptr(GError) failure = NULL;
    size_t culprit = TR_NEW;
    if (run_pair(m, turn, &culprit, &failure))
        return (turn.pair > 1 && !turn.is_look) || look(m, turn, error);
    if (culprit == TR_OLD && turn.pair == 1 && m->versions->worktrees->len > 0 &&
        m->ledgers->len > 1) {
        tr_note(m->notes, "left out %s: %s", name_of(case_of(m, TR_NEW, turn.index)),
                failure->message);
        tr_gate_close(m->gate);
        return run_once(m, TR_NEW, turn.index, 0, error);
    }
    g_propagate_error(error, g_steal_pointer(&failure));
    return false;
}

/* Every case gets one pair, whatever the budget. A pair that would end past it is not begun. */
static bool take_turns(const match *m, GError **error)
{
    g_autofree double *latest_s = g_new0(double, m->ledgers->len);
    g_autoptr(GTimer) clock = g_timer_new();
    bool ok = true;
    for (tr_turn turn; ok && !is_stopped() && tr_gate_next(m->gate, &turn);) {
        double start_s = g_timer_elapsed(clock, NULL);
        const tr_case *c = case_of(m, TR_NEW, turn.index);
        if (turn.pair > 1 && start_s + latest_s[turn.index] > m->rules.budget_s) {
            tr_note(m->notes, "the time ran out before all was settled; --budget gives more");
            tr_gate_close(m->gate);
            continue;
        }
        g_autofree char *text = g_strdup_printf("pair %d of %.36s", turn.pair, name_of(c));
        tr_progress("settled", 1 - (double)m->gate->open->len / m->ledgers->len, text);
        ok = take_turn(m, turn, error);
        latest_s[turn.index] = (g_timer_elapsed(clock, NULL) - start_s) /
                               (turn.pair == 1 ? 1 + c->benchmark->warmup : 1);
    }
    tr_progress_end();
    return ok;
}

tr_comparison *cli_run_pairs(cli_versions *versions, cli_pairing pairing, tr_notes *notes,
                             GError **error)
{
    size_t cases = versions->sides[TR_NEW].cases->len;
    g_autoptr(tr_gate) gate = tr_gate_new(cases, pairing.fixed_pairs, pairing.seed);
    g_autoptr(GPtrArray) ledgers = g_ptr_array_new_with_free_func((GDestroyNotify)tr_ledger_free);
    for (size_t i = 0; i < cases; i++)
        g_ptr_array_add(ledgers, tr_ledger_new());
    match m = {versions, pairing, gate, ledgers, notes};
    g_autoptr(tr_comparison) c = tr_comparison_new(
        versions->sides[TR_OLD].name, versions->sides[TR_NEW].name, pairing.threshold, true);
    bool ok = take_turns(&m, error);
    for (size_t i = 0; ok && i < cases; i++)
        ok = judge(&m, i, true, c, notes, error);
    if (ok && c->judgements->len == 0)
        ok = tr_fail(error, TR_ERROR_USAGE, "%s%s",
                     is_stopped() ? "interrupted" : "nothing could be compared: ",
                     is_stopped()     ? ""
                     : notes->len > 0 ? (char *)notes->pdata[notes->len - 1]
                                      : "the two versions share no metric");
    if (ok && is_stopped())
        tr_note(notes, "interrupted; this is what the finished pairs show");
    return ok ? g_steal_pointer(&c) : NULL;
}
