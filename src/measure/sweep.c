#include "measure/sweep.h"

#include "base/context.h"
#include "base/tally.h"
#include "formats/profile/own/record.h"
#include "measure/record.h"

typedef struct {
    tr_trial trial;
    int round;
    guint32 position; /* random */
} step;

typedef struct {
    tr_planner planner;
    GArray *steps;
    size_t next, planned;
    bool shows_progress;
} sweep;

/* A new array of int: the repetitions of a case that have no record of success. */
static GArray *pending_repetitions(const tr_lab *lab, const tr_case *c, GError **error)
{
    g_autoptr(GArray) pending = g_array_new(false, false, sizeof(int));
    for (int repetition = 1; repetition <= c->benchmark->repeat; repetition++) {
        tr_recorded found;
        if (!tr_look_up_record(lab, c, repetition, &found, NULL, error))
            return NULL;
        if (!found.is_ok)
            g_array_append_val(pending, repetition);
    }
    return g_steal_pointer(&pending);
}

/* The sort is stable, so warm-ups stay before the run whose position they share. */
static int by_round_and_position(const void *left, const void *right)
{
    const step *a = left, *b = right;
    return a->round != b->round ? a->round - b->round
                                : (a->position > b->position) - (a->position < b->position);
}

static bool list_steps(sweep *s, tr_lab *lab, const GPtrArray *cases, guint32 seed, GError **error)
{
    enum { MAX_RUNS = 1000 * 1000 };
    g_autoptr(GRand) rng = g_rand_new_with_seed(seed);
    for (size_t i = 0; i < cases->len; i++) {
        const tr_case *c = cases->pdata[i];
        g_autoptr(GArray) pending = pending_repetitions(lab, c, error);
        if (!pending)
            return false;
        for (int round = 0; round < (int)pending->len; round++) {
            step one = {{lab, c, 0}, round, g_rand_int(rng)};
            for (int warmup = 0; round == 0 && warmup < c->benchmark->warmup; warmup++)
                g_array_append_val(s->steps, one);
            one.trial.repetition = g_array_index(pending, int, round);
            g_array_append_val(s->steps, one);
        }
        s->planned += pending->len;
        if (s->steps->len > MAX_RUNS)
            return tr_fail(error, TR_ERROR_USAGE, "more runs than the limit of %d", MAX_RUNS);
    }
    g_array_sort(s->steps, by_round_and_position);
    return true;
}

static bool next_step(tr_planner *self, tr_trial *trial)
{
    sweep *s = (sweep *)self;
    if (s->next == s->steps->len)
        return false;
    *trial = g_array_index(s->steps, step, s->next).trial;
    if (s->shows_progress) {
        g_autofree char *detail =
            g_strdup_printf("%zu/%u %.36s", s->next, s->steps->len, trial->c->name);
        tr_progress("runs", (double)s->next / s->steps->len, detail);
    }
    s->next++;
    return true;
}

/* A run that fails has its record, and does not stop the others. */
static bool observe_step(tr_planner *self G_GNUC_UNUSED, const tr_finished *finished,
                         GError **error)
{
    if (finished->failure)
        g_propagate_error(error, g_error_copy(finished->failure));
    return !finished->failure;
}

bool tr_run_sweep(tr_lab *lab, const GPtrArray *cases, guint32 seed, tr_executor *executor,
                  size_t *planned, GError **error)
{
    g_autoptr(GArray) steps = g_array_new(false, false, sizeof(step));
    /* An executor that takes many trials at once knows better how far they have come. */
    sweep s = {{next_step, observe_step}, steps, .shows_progress = executor->capacity == 1};
    bool ok = list_steps(&s, lab, cases, seed, error) && tr_execute(&s.planner, executor, error);
    tr_progress_end();
    if (planned)
        *planned = s.planned;
    return ok;
}

tr_table *tr_sweep_table(const tr_lab *lab, const GPtrArray *cases, size_t *lacking, GError **error)
{
    enum {
        OK,
        FAILED,
        TIMED_OUT,
        MISSING,
        COUNTS,
        FIRST_TIME = 1 + COUNTS,
        INSTRUCTIONS = FIRST_TIME + 4
    };
    static const tr_heading HEADINGS[] = {{"case", TR_CELL_TEXT},
                                          {"ok"},
                                          {"failed"},
                                          {"timed_out"},
                                          {"missing"},
                                          {"time", .unit = "s"},
                                          {"stddev", .unit = "s"},
                                          {"min", .unit = "s"},
                                          {"max", .unit = "s"},
                                          {TR_COUNT_METRIC}};
    g_autoptr(tr_table) table = tr_table_new(NULL);
    tr_table_columns(table, HEADINGS, G_N_ELEMENTS(HEADINGS));
    double all[COUNTS] = {0};
    size_t counted = 0;
    for (size_t i = 0; i < cases->len; i++) {
        const tr_case *c = cases->pdata[i];
        double counts[COUNTS] = {0};
        tr_tally times = {0}, instructions = {0};
        counted += c->benchmark->counts;
        for (int repetition = 1; repetition <= c->benchmark->repeat; repetition++) {
            tr_recorded found;
            if (!tr_look_up_record(lab, c, repetition, &found, lab->notes, error))
                return NULL;
            int status = found.is_ok        ? OK
                         : found.is_timeout ? TIMED_OUT
                         : found.exists     ? FAILED
                                            : MISSING;
            counts[status]++;
            all[status]++;
            tr_tally_add(&times, found.is_ok ? found.wall_s : NAN);
            tr_tally_add(&instructions, found.is_ok ? found.instructions : NAN);
        }
        tr_table_text(table, c->name);
        tr_table_numbers(table, counts, COUNTS);
        tr_table_numbers(table,
                         (double[]){tr_tally_mean(&times), sqrt(tr_tally_variance(&times)),
                                    tr_tally_min(&times), tr_tally_max(&times)},
                         4);
        tr_table_number(table, round(tr_tally_mean(&instructions)));
    }
    for (int status = FAILED; status < COUNTS; status++)
        g_array_index(table->headings, tr_heading, 1 + status).detail = all[status] == 0;
    for (int column = FIRST_TIME; column <= INSTRUCTIONS; column++)
        g_array_index(table->headings, tr_heading, column).detail =
            counted == (column == INSTRUCTIONS ? 0 : cases->len);
    *lacking = (size_t)(all[FAILED] + all[TIMED_OUT] + all[MISSING]);
    return g_steal_pointer(&table);
}
