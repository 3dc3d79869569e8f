#include "measure/assess/stages.h"

#include "formats/profile/load.h"
#include "measure/record.h"
#include "measure/slurm.h"

void tr_batch_clear(tr_batch *batch)
{
    g_clear_pointer(&batch->cases, g_ptr_array_unref);
    g_clear_pointer(&batch->benchmark, tr_benchmark_free);
}

static bool set_all(tr_benchmark *b, const char *const *settings, GError **error)
{
    for (; *settings; settings += 2)
        if (settings[1] && !tr_benchmark_set(b, settings[0], settings[1], error))
            return false;
    return true;
}

static bool set_each(tr_benchmark *b, const char *key, const GPtrArray *values, GError **error)
{
    for (size_t i = 0; i < values->len; i++)
        if (!tr_benchmark_set(b, key, values->pdata[i], error))
            return false;
    return true;
}

bool tr_stage_plan(tr_batch *batch, const tr_stage *stage, const char *name,
                   const char *const *settings, GError **error)
{
    const tr_examination *x = stage->request;
    g_autofree char *size = *stage->sizes ? g_strconcat("size=", *stage->sizes, NULL) : NULL;
    const char *usual[] = {"repeat", x->repeat, "timeout", x->timeout, "warmup",
                           "0",      "param",   size,      NULL};
    tr_benchmark *b = batch->benchmark = tr_benchmark_new(name);
    b->command = g_strdupv(x->command);
    g_autoptr(GPtrArray) benchmarks = g_ptr_array_new();
    g_ptr_array_add(benchmarks, b);
    g_ptr_array_add(b->sbatch_options, g_strdup("--exclusive"));
    return set_all(b, usual, error) && set_each(b, "env", x->variables, error) &&
           set_each(b, "sbatch", x->sbatch_options, error) && set_all(b, settings, error) &&
           (batch->cases = tr_plan(benchmarks, error));
}

const char *tr_stage_launcher(const tr_stage *stage)
{
    const tr_examination *x = stage->request;
    g_autofree char *command = g_strjoinv(" ", x->command);
    return x->launcher                  ? x->launcher
           : strstr(command, "{ranks}") ? ""
           : x->slurm ? "srun --nodes={nodes} --ntasks={ranks} --cpus-per-task={threads} "
                        "--hint=nomultithread"
                      : "mpiexec -n {ranks} --bind-to core";
}

double tr_stage_best_seconds(const tr_stage *stage, const tr_case *c)
{
    double best_s = NAN;
    for (int repetition = 1; repetition <= c->benchmark->repeat; repetition++) {
        tr_recorded found;
        if (tr_look_up_record(stage->lab, c, repetition, &found, NULL, NULL) && found.is_ok)
            best_s = fmin(best_s, found.wall_s);
    }
    return best_s;
}

char *tr_stage_log(const tr_stage *stage, const tr_case *c, int repetition)
{
    g_autofree char *path = tr_trial_log(stage->lab, c, repetition);
    return g_build_filename(stage->request->folder, path + strlen(stage->lab->folder), NULL);
}

char *tr_stage_failure(const tr_stage *stage, const tr_case *c)
{
    tr_recorded found = {0};
    tr_look_up_record(stage->lab, c, 1, &found, NULL, NULL);
    g_autofree char *path =
        found.exists ? tr_stage_log(stage, c, 1)
                     : g_strdup_printf("%s/.jobs/%s/log.txt", stage->request->folder, c->name);
    g_autofree char *quote = tr_quote_last_line(path);
    return g_strdup_printf("%s %s%s (see %s)", c->name, found.is_timeout ? "timed out" : "failed",
                           quote, path);
}

char *tr_stage_records(const tr_stage *stage, const char *name)
{
    return g_build_filename(stage->request->folder, name, NULL);
}

tr_study *tr_stage_load(const tr_stage *stage, const char *name, GError **error)
{
    g_autofree char *folder = tr_stage_records(stage, name);
    GPtrArray *runs =
        tr_load((const char *[]){folder}, 1, &(tr_load_opts){.read.keep_ranks = true}, NULL, error);
    return runs ? tr_study_new(runs, error) : NULL;
}

/* That the probe saw nothing is for the topic of I/O to explain. */
void tr_stage_take_notes(const tr_stage *stage, tr_evidence *e, tr_topic topic)
{
    tr_notes *notes = stage->lab->notes;
    for (size_t i = 0; i < notes->len; i++)
        if (!g_str_has_prefix(notes->pdata[i], "the probe saw no "))
            tr_note(e->of[topic].warnings, "%s", (char *)notes->pdata[i]);
    g_ptr_array_set_size(notes, 0);
}

bool tr_stage_claim(const tr_stage *stage, const GPtrArray *cases, tr_claim claim, GError **error)
{
    return tr_claim_cases(stage->lab, cases, claim, error) &&
           tr_require_same_version(stage->lab, cases, "choose other --records", error);
}

bool tr_stage_sweep(const tr_stage *stage, const GPtrArray *cases, GError **error)
{
    g_autoptr(tr_executor) here = tr_local_executor_new();
    return tr_run_sweep(stage->lab, cases, g_random_int(), here, NULL, error);
}

bool tr_stage_submit(const tr_stage *stage, const GPtrArray *cases, GError **error)
{
    g_autoptr(tr_executor) slurm = tr_slurm_executor_new(stage->request->argv, true);
    return tr_run_sweep(stage->lab, cases, 0, slurm, NULL, error);
}
