#include "measure/slurm.h"

#include <errno.h>

#include "base/command.h"
#include "base/text.h"

static const char CASE_VARIABLE[] = "TREERING_SLURM_CASE";

const char *tr_slurm_case(void)
{
    return g_getenv(CASE_VARIABLE);
}

static bool has_parameter(const tr_benchmark *b, const char *name)
{
    return tr_pairs_get(b->parameters, name) || tr_pairs_get(b->derived, name);
}

/* Since Slurm 22.05, srun does not take the CPUs of a task over from its job. */
void tr_slurm_default_launcher(tr_benchmark *b)
{
    static GRegex *launchers;
    bool launches = b->launcher || !b->command ||
                    tr_text_matches(&launchers, "(^|/)(srun|mpirun|mpiexec)[^/]*$", *b->command);
    if (!launches && has_parameter(b, "ranks"))
        tr_benchmark_set(b, "launcher",
                         has_parameter(b, "threads")
                             ? "srun --ntasks={ranks} --cpus-per-task={threads}"
                             : "srun --ntasks={ranks}",
                         NULL);
}

/* The ids of this user's jobs, each on a line. Asking for a job by id fails once it is forgotten.
 */
static char **list_queue(GError **error)
{
    g_autofree char *listed = tr_ask_program(
        (const char *[]){"squeue", "--noheader", "--format=%i", "--user", g_get_user_name(), NULL},
        error);
    return listed ? g_strsplit(listed, "\n", -1) : NULL;
}

static char *script_for(const tr_case *c, char *const *argv)
{
    g_autofree char *here = g_get_current_dir(),
                    *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = tr_text_shell_word(here), *name = tr_text_shell_word(c->name);
    GString *script = g_string_new(NULL);
    g_string_printf(script, "#!/bin/sh\ncd %s || exit\nexport %s=%s\nexec", folder, CASE_VARIABLE,
                    name);
    for (char *const *word = argv; *word; word++) {
        g_autofree char *quoted = tr_text_shell_word(word == argv && program ? program : *word);
        g_string_append_printf(script, " %s", quoted);
    }
    return g_string_free(g_string_append_c(script, '\n'), false);
}

/* In the name of a log, % and \ are sbatch's own. */
static char *output_option(const char *folder)
{
    GString *option = g_string_new(folder);
    g_string_replace(option, "%", strchr(folder, '\\') ? "%" : "%%", 0);
    g_string_replace(option, "\\", "\\\\", 0);
    return g_string_free(g_string_append(g_string_prepend(option, "--output="), "/log.txt"), false);
}

static char *submit(const tr_case *c, size_t runs, const char *folder, char *const *argv,
                    GError **error)
{
    const tr_benchmark *b = c->benchmark;
    g_autofree char *script = script_for(c, argv), *path = g_build_filename(folder, "job.sh", NULL);
    if (g_mkdir_with_parents(folder, 0777) != 0 || !g_file_set_contents(path, script, -1, NULL)) {
        g_set_error(error, TR_ERROR, TR_ERROR_OUTPUT, "cannot write %s: %s", path,
                    g_strerror(errno));
        return NULL;
    }
    const struct {
        const char *name;
        double count;
    } needs[] = {{"ntasks", c->ranks > 0 ? c->ranks : MAX(c->nodes, 1)},
                 {"cpus-per-task", c->threads},
                 {"nodes", c->nodes},
                 {"gpus", c->gpus},
                 {"time", b->timeout_s > 0
                              ? ceil(((double)runs + b->warmup) * (b->timeout_s + 5) / 60) + 1
                              : 0}};
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(words, g_strdup("sbatch"));
    g_ptr_array_add(words, g_strdup("--parsable"));
    g_ptr_array_add(words, g_strconcat("--job-name=", c->name, NULL));
    g_ptr_array_add(words, output_option(folder));
    for (size_t i = 0; i < G_N_ELEMENTS(needs); i++)
        if (needs[i].count > 0)
            g_ptr_array_add(words, g_strdup_printf("--%s=%.0f", needs[i].name, needs[i].count));
    for (size_t i = 0; i < b->sbatch_options->len;
         i++) /* which come later, and so count for more */
        g_ptr_array_add(words, tr_case_fill(c, b->sbatch_options->pdata[i], folder, NULL));
    g_ptr_array_add(words, g_strdup(path));
    g_ptr_array_add(words, NULL);
    char *id = tr_ask_program((const char *const *)words->pdata, error);
    if (id)
        id[strcspn(id, ";")] = '\0';
    else
        g_prefix_error(error, "%s: ", c->name);
    return id;
}

GPtrArray *tr_slurm_submit(tr_lab *lab, const GPtrArray *cases, char *const *argv, GError **error)
{
    g_autoptr(GPtrArray) jobs = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < cases->len; i++)
        if (!tr_check_case(lab, cases->pdata[i], error))
            return NULL;
    g_auto(GStrv) queue = list_queue(error);
    for (size_t i = 0; queue && i < cases->len && !tr_pause(0); i++) {
        const tr_case *c = cases->pdata[i];
        g_autofree char *folder = tr_case_folder(lab, c, "jobs"),
                        *note = g_build_filename(folder, "id", NULL), *id = NULL;
        if (g_file_get_contents(note, &id, NULL, NULL) &&
            g_strv_contains((const char *const *)queue, id)) {
            g_ptr_array_add(jobs, g_steal_pointer(&id));
            continue;
        }
        g_autoptr(GArray) pending = tr_pending_repetitions(lab, c, error);
        if (pending && pending->len == 0)
            continue;
        char *fresh = pending ? submit(c, pending->len, folder, argv, error) : NULL;
        if (!fresh)
            return NULL;
        g_ptr_array_add(jobs, fresh);
        if (!g_file_set_contents(note, fresh, -1, error))
            return NULL;
    }
    return queue ? g_steal_pointer(&jobs) : NULL;
}

bool tr_slurm_wait(GPtrArray *jobs, tr_sweep_progress *progress, const tr_case *shown,
                   GError **error)
{
    enum { LONGEST_PAUSE_S = 30, MAX_FAILURES = 5 }; /* a busy controller may not answer */
    size_t all = jobs->len, failures = 0;
    for (int round = 1; jobs->len > 0 && failures < MAX_FAILURES; round++) {
        progress(all - jobs->len, all, shown);
        if (tr_pause(fmin(0.25 * round, LONGEST_PAUSE_S)))
            break;
        g_auto(GStrv) queue = list_queue(failures + 1 == MAX_FAILURES ? error : NULL);
        failures = queue ? 0 : failures + 1;
        for (guint i = jobs->len; queue && i-- > 0;)
            if (!g_strv_contains((const char *const *)queue, jobs->pdata[i]))
                g_ptr_array_remove_index(jobs, i);
    }
    progress(0, 0, NULL);
    return failures < MAX_FAILURES;
}
