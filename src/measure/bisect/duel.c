#include "measure/bisect/duel.h"

#include "analysis/compare/judge.h"
#include "base/files.h"
#include "formats/results/import.h"
#include "measure/compare/ending.h"
#include "measure/compare/versions.h"
#include "measure/record.h"
#include "measure/worktree.h"

/* A commit that has run before gets this many tries at a pair, since a node can have a hiccup. */
enum { TRIES = 3 };

typedef struct {
    tr_planner planner;
    tr_duel *duel;
    int pair, runs_left;
    bool is_new_first, is_running;
} turn;

char *tr_duel_records(const tr_builds *builds)
{
    return g_build_filename(builds->folder, "runs", NULL);
}

void tr_duel_free(tr_duel *duel)
{
    for (tr_duellist *side = duel->sides; side < duel->sides + TR_SIDES; side++) {
        g_free(side->benchmark.folder);
        g_free(side->failure);
        g_clear_pointer(&side->lab, tr_lab_free);
    }
    tr_ledger_free(duel->pairs);
    g_free(duel);
}

static bool set_up(tr_duellist *side, tr_builds *builds, const tr_case *c, const char *commit,
                   const char *folder, GError **error)
{
    const tr_build *build = tr_build_commit(builds, commit, error);
    if (!build)
        return false;
    side->benchmark = *c->benchmark;
    side->benchmark.folder = g_strdup(c->benchmark->folder);
    side->c = *c;
    side->c.benchmark = &side->benchmark;
    side->lab = tr_lab_new(folder, true, builds->notes);
    side->lab->directory = g_strdup(build->directory);
    char *branch = g_steal_pointer(&side->lab->checkout.branch);
    tr_checkout_clear(&side->lab->checkout);
    side->lab->checkout = tr_checkout_of(commit);
    side->lab->checkout.branch = branch;
    return tr_move_benchmark(&side->benchmark, builds->top, build->tree, builds->notes, error);
}

tr_duel *tr_duel_new(tr_builds *builds, const tr_case *c, const char *const commits[TR_SIDES],
                     GError **error)
{
    tr_duel *duel = g_new0(tr_duel, 1);
    duel->pairs = tr_ledger_new();
    g_autofree char *records = tr_duel_records(builds);
    for (size_t side = 0; duel && side < TR_SIDES; side++) {
        g_autofree char *folder = g_strdup_printf("%s/%.12s-%.12s/%s", records, commits[TR_OLD],
                                                  commits[TR_NEW], TR_SIDE_WORDS[side]);
        if (!set_up(&duel->sides[side], builds, c, commits[side], folder, error))
            g_clear_pointer(&duel, tr_duel_free);
    }
    return duel;
}

static int next_pair(const tr_duel *duel)
{
    return (int)(duel->pairs->entries->len / TR_SIDES) + 1;
}

/* Where it is noted that the later commit does not run. */
static char *failure_path(const tr_duel *duel)
{
    return tr_trial_path(duel->sides[TR_NEW].lab, &duel->sides[TR_NEW].c, 1, "failure");
}

static bool has_records(const tr_duel *duel)
{
    for (const tr_duellist *side = duel->sides; side < duel->sides + TR_SIDES; side++) {
        tr_recorded found;
        if (!tr_look_up_record(side->lab, &side->c, next_pair(duel), &found, side->lab->notes,
                               NULL) ||
            !found.is_ok)
            return false;
    }
    return true;
}

bool tr_duel_has_next(const tr_duel *duel)
{
    g_autofree char *path = failure_path(duel);
    return g_file_test(path, G_FILE_TEST_EXISTS) || has_records(duel);
}

static tr_duellist *side_to_run(const turn *t)
{
    return &t->duel->sides[(size_t)(t->runs_left % TR_SIDES) ^ t->is_new_first];
}

static bool next_run(tr_planner *self, tr_trial *trial)
{
    turn *t = (turn *)self;
    if (t->is_running || t->runs_left == 0)
        return false;
    tr_duellist *side = side_to_run(t);
    *trial = (tr_trial){side->lab, &side->c, t->runs_left > TR_SIDES ? 0 : t->pair};
    t->is_running = true;
    return true;
}

static bool observe_run(tr_planner *self, const tr_finished *finished, G_GNUC_UNUSED GError **error)
{
    turn *t = (turn *)self;
    tr_duellist *side = side_to_run(t);
    side->failure = tr_explain_trial(finished);
    t->runs_left = side->failure ? 0 : t->runs_left - 1;
    t->is_running = false;
    return true;
}

static bool has_failure(const tr_duel *duel)
{
    return duel->sides[TR_OLD].failure || duel->sides[TR_NEW].failure;
}

/* Half a pair is of no use, and could be taken for the partner of a later run. */
static void discard_pair(const tr_duel *duel, int pair)
{
    for (const tr_duellist *side = duel->sides; side < duel->sides + TR_SIDES; side++) {
        g_autofree char *path = tr_record_path(side->lab, &side->c, pair);
        (void)remove(path);
    }
}

void tr_duel_discard_last(const tr_duel *duel)
{
    discard_pair(duel, next_pair(duel) - 1);
}

static bool run_pair(tr_duel *duel, GRand *rng)
{
    int rounds = 1 + (duel->is_warm ? 0 : duel->sides[TR_NEW].benchmark.warmup);
    turn t = {
        {next_run, observe_run}, duel, next_pair(duel), TR_SIDES * rounds, g_rand_boolean(rng)};
    g_autoptr(tr_executor) here = tr_local_executor_new();
    for (size_t side = 0; side < TR_SIDES; side++)
        g_clear_pointer(&duel->sides[side].failure, g_free);
    discard_pair(duel, t.pair);
    duel->is_warm = tr_execute(&t.planner, here, NULL) && t.runs_left == 0 && !has_failure(duel);
    if (!duel->is_warm)
        discard_pair(duel, t.pair);
    return duel->is_warm;
}

static bool obtain_pair(tr_duel *duel, GRand *rng)
{
    g_autofree char *path = failure_path(duel), *folder = g_path_get_dirname(path);
    char **failure = &duel->sides[TR_NEW].failure;
    if (*failure || g_file_get_contents(path, failure, NULL, NULL))
        return false;
    if (has_records(duel))
        return true;
    for (int tries = 0; tries < TRIES && !tr_pause(0); tries++) {
        if (run_pair(duel, rng))
            return true;
        if (*failure && !duel->has_run && !tr_pause(0)) {
            if (tr_make_folder(folder, NULL))
                g_file_set_contents(path, *failure, -1, NULL);
            break;
        }
    }
    return false;
}

tr_comparison *tr_duel_next(tr_duel *duel, const tr_history_query *query, GRand *rng,
                            GError **error)
{
    if (!obtain_pair(duel, rng))
        return NULL;
    g_autoptr(tr_ledger) alone = tr_ledger_new();
    int pair = next_pair(duel);
    for (const tr_duellist *side = duel->sides; side < duel->sides + TR_SIDES; side++) {
        g_autofree char *path = tr_record_path(side->lab, &side->c, pair);
        if (!tr_import_stored(alone, path, error) || !tr_import_stored(duel->pairs, path, error))
            return NULL;
    }
    tr_history_query whole = *query;
    whole.whole_only = true;
    g_autoptr(tr_comparison) c = tr_comparison_new(NULL, NULL, 0, true);
    return tr_judge_pairs(c, alone, "", &whole, TR_FALSE_ALARM_CHANCE, NULL, error)
               ? g_steal_pointer(&c)
               : NULL;
}
