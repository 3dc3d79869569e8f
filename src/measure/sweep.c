#include "measure/sweep.h"

#include "base/tally.h"
#include "measure/record.h"

typedef struct {
    const tr_case *c;
    int repetition, round;
    guint32 lot;
} step;

GArray *tr_pending_repetitions(const tr_lab *lab, const tr_case *c, GError **error)
{
    g_autoptr(GArray) pending = g_array_new(false, false, sizeof(int));
    for (int repetition = 1; repetition <= c->benchmark->repeat; repetition++) {
        tr_recorded found;
        if (!tr_look_up_record(lab, c, repetition, &found, error))
            return NULL;
        if (!found.is_ok)
            g_array_append_val(pending, repetition);
    }
    return g_steal_pointer(&pending);
}

/* The sort is stable, so warm-ups stay before the run whose lot they share. */
static int by_round_and_lot(const void *left, const void *right)
{
    const step *a = left, *b = right;
    return a->round != b->round ? a->round - b->round : (a->lot > b->lot) - (a->lot < b->lot);
}

static GArray *list_steps(tr_lab *lab, const GPtrArray *cases, guint32 seed, GError **error)
{
    enum { MAX_RUNS = 1000 * 1000 };
    g_autoptr(GArray) steps = g_array_new(false, false, sizeof(step));
    g_autoptr(GRand) rng = g_rand_new_with_seed(seed);
    for (size_t i = 0; i < cases->len; i++) {
        const tr_case *c = cases->pdata[i];
        g_autoptr(GArray) pending = tr_pending_repetitions(lab, c, error);
        if (!pending || (pending->len > 0 && !tr_check_case(lab, c, error)))
            return NULL;
        for (int round = 0; round < (int)pending->len; round++) {
            step s = {c, 0, round, g_rand_int(rng)};
            for (int warmup = 0; round == 0 && warmup < c->benchmark->warmup; warmup++)
                g_array_append_val(steps, s);
            s.repetition = g_array_index(pending, int, round);
            g_array_append_val(steps, s);
        }
        if (steps->len > MAX_RUNS) {
            g_set_error(error, TR_ERROR, TR_ERROR_USAGE, "more runs than the limit of %d",
                        MAX_RUNS);
            return NULL;
        }
    }
    g_array_sort(steps, by_round_and_lot);
    return g_steal_pointer(&steps);
}

bool tr_run_sweep(tr_lab *lab, const GPtrArray *cases, guint32 seed, tr_sweep_progress *progress,
                  GError **error)
{
    g_autoptr(GArray) steps = list_steps(lab, cases, seed, error);
    bool ok = steps;
    for (size_t i = 0; ok && i < steps->len && !tr_pause(0); i++) {
        const step *s = &g_array_index(steps, step, i);
        tr_outcome outcome;
        progress(i, steps->len, s->c);
        ok = tr_run_trial(lab, s->c, s->repetition, &outcome, error);
    }
    progress(0, 0, NULL);
    return ok;
}

tr_table *tr_sweep_table(const tr_lab *lab, const GPtrArray *cases, size_t *lacking, GError **error)
{
    enum { OK, FAILED, TIMED_OUT, MISSING, COUNTS };
    static const tr_heading HEADINGS[] = {
        {"case", TR_CELL_TEXT}, {"ok"},     {"failed"}, {"timed_out"}, {"missing"},
        {"time", .unit = "s"},  {"stddev"}, {"min"},    {"max"}};
    g_autoptr(tr_table) table = tr_table_new(NULL);
    tr_table_columns(table, HEADINGS, G_N_ELEMENTS(HEADINGS));
    double all[COUNTS] = {0};
    for (size_t i = 0; i < cases->len; i++) {
        const tr_case *c = cases->pdata[i];
        double counts[COUNTS] = {0};
        tr_tally times = {0};
        for (int repetition = 1; repetition <= c->benchmark->repeat; repetition++) {
            tr_recorded found;
            if (!tr_look_up_record(lab, c, repetition, &found, error))
                return NULL;
            int status = found.is_ok        ? OK
                         : found.is_timeout ? TIMED_OUT
                         : found.exists     ? FAILED
                                            : MISSING;
            counts[status]++;
            all[status]++;
            tr_tally_add(&times, found.is_ok ? found.wall_s : NAN);
        }
        tr_table_text(table, c->name);
        tr_table_numbers(table, counts, COUNTS);
        tr_table_numbers(table,
                         (double[]){tr_tally_mean(&times), sqrt(tr_tally_variance(&times)),
                                    tr_tally_min(&times), tr_tally_max(&times)},
                         4);
    }
    for (int status = FAILED; status < COUNTS; status++)
        g_array_index(table->headings, tr_heading, 1 + status).detail = all[status] == 0;
    *lacking = (size_t)(all[FAILED] + all[TIMED_OUT] + all[MISSING]);
    return g_steal_pointer(&table);
}
