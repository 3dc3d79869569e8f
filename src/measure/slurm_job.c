#include "measure/slurm_job.h"

#include <glib/gstdio.h>

#include "base/files.h"
#include "base/text.h"
#include "measure/launcher.h"
#include "measure/origin.h"
#include "measure/setup.h"

const char *tr_slurm_case(void)
{
    return g_getenv(TR_SLURM_CASE_VARIABLE);
}

static bool has_parameter(const tr_benchmark *b, const char *name)
{
    return tr_pairs_get(b->parameters, name) || tr_pairs_get(b->derived, name);
}

void tr_slurm_default_launcher(tr_benchmark *b)
{
    if (b->launcher || !b->command || !has_parameter(b, "ranks"))
        return;
    tr_command_files files = tr_find_command_files(tr_lookup_here(), b->command);
    if (!tr_mentions_launcher(files.text->str))
        tr_benchmark_set(b, "launcher",
                         has_parameter(b, "threads")
                             ? "srun --ntasks={ranks} --cpus-per-task={threads}"
                             : "srun --ntasks={ranks}",
                         NULL);
    tr_command_files_clear(&files);
}

static char *job_file(const tr_lab *lab, const tr_case *c, const char *name)
{
    g_autofree char *folder = tr_case_folder(lab, c, "jobs");
    return g_build_filename(folder, name, NULL);
}

static void append_word(GString *script, const char *before, const char *word)
{
    g_autofree char *quoted = tr_text_shell_word(word);
    g_string_append(g_string_append(script, before), quoted);
}

/* With sbatch's --export=NONE, srun would inherit that, and start ranks without even a PATH. */
static char *script_for(const tr_lab *lab, const tr_case *c, char *const *argv)
{
    g_autofree char *here = g_get_current_dir(), *ended = job_file(lab, c, "ended"),
                    *program = g_file_read_link("/proc/self/exe", NULL);
    GString *script = g_string_new("#!/bin/sh\nunset SLURM_EXPORT_ENV\n");
    append_word(script, "export " TR_SLURM_CASE_VARIABLE "=", c->name);
    append_word(script, "\ncd ", here);
    append_word(script, " && ", program ? program : *argv);
    for (char *const *word = argv + 1; *word; word++)
        append_word(script, " ", *word);
    append_word(script, "\nstatus=$?\n[ $status -ge 128 ] || : >", ended);
    return g_string_free(g_string_append(script, "\nexit $status\n"), false);
}

/* In the name of a log, % and \ are sbatch's own. */
static char *output_option(const char *folder)
{
    GString *option = g_string_new(folder);
    g_string_replace(option, "%", strchr(folder, '\\') ? "%" : "%%", 0);
    g_string_replace(option, "\\", "\\\\", 0);
    return g_string_free(g_string_append(g_string_prepend(option, "--output="), "/log.txt"), false);
}

/* The user's options come later than ours, and so count for more. */
static GPtrArray *sbatch_command(const tr_case *c, size_t runs, const char *folder,
                                 const char *script)
{
    const tr_benchmark *b = c->benchmark;
    const struct {
        const char *name;
        double count;
    } needs[] = {{"ntasks", c->ranks > 0 ? c->ranks : MAX(c->nodes, 1)},
                 {"cpus-per-task", c->threads},
                 {"nodes", c->nodes},
                 {"gpus", c->gpus},
                 {"time", b->timeout_s > 0 ? ceil((double)runs * (b->timeout_s + 5) / 60) + 1 : 0}};
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(words, g_strdup("sbatch"));
    g_ptr_array_add(words, g_strdup("--parsable"));
    g_ptr_array_add(words, g_strconcat("--job-name=", c->name, NULL));
    g_ptr_array_add(words, output_option(folder));
    for (size_t i = 0; i < G_N_ELEMENTS(needs); i++)
        if (needs[i].count > 0)
            g_ptr_array_add(words, g_strdup_printf("--%s=%.0f", needs[i].name, needs[i].count));
    for (size_t i = 0; i < b->sbatch_options->len; i++)
        g_ptr_array_add(words, tr_case_fill(c, b->sbatch_options->pdata[i], folder, NULL));
    g_ptr_array_add(words, g_strdup(script));
    g_ptr_array_add(words, NULL);
    return words;
}

static bool save_fingerprint(tr_lab *lab, const tr_case *c, GError **error)
{
    g_auto(tr_trial_setup) s = {0};
    if (!tr_set_up(&s, lab, c, 0, error))
        return false;
    g_autoptr(tr_fingerprint) f = tr_setup_fingerprint(&s, lab);
    g_autoptr(GString) text = g_string_new(NULL);
    tr_fingerprint_write(f, &(tr_json_writer){.out = text}, NULL);
    g_autofree char *path = job_file(lab, c, "fingerprint");
    return g_file_set_contents(path, text->str, -1, error);
}

void tr_enter_job(tr_lab *lab, const tr_case *c)
{
    g_autofree char *path = job_file(lab, c, "fingerprint");
    g_autoptr(tr_stream) in = tr_stream_open(path, NULL, NULL);
    g_autoptr(tr_json_doc) doc = tr_json_read(in, NULL);
    lab->submitted = tr_fingerprint_read(doc ? tr_json_root(doc) : NULL);
}

tr_job *tr_submit_case(tr_lab *lab, const tr_case *c, size_t runs, char *const *argv,
                       GError **error)
{
    g_autofree char *folder = tr_case_folder(lab, c, "jobs"), *text = script_for(lab, c, argv),
                    *script = job_file(lab, c, "job.sh"), *id = job_file(lab, c, "id");
    tr_remove_tree(folder); /* of an earlier job */
    if (!tr_make_folder(folder, error) || !save_fingerprint(lab, c, error) ||
        !g_file_set_contents_full(script, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, error))
        return NULL;
    g_autoptr(GPtrArray) words = sbatch_command(c, runs, folder, script);
    g_autoptr(tr_job) job = tr_job_submit((const char *const *)words->pdata, error);
    g_remove(script); /* Slurm has its own copy, and the command line may hold secrets */
    if (!job) {
        g_prefix_error(error, "%s: ", c->name);
        return NULL;
    }
    g_autofree char *name = g_strjoin(";", job->id, job->cluster, NULL);
    return g_file_set_contents(id, name, -1, error) ? g_steal_pointer(&job) : NULL;
}

bool tr_job_has_signed_off(const tr_lab *lab, const tr_case *c)
{
    g_autofree char *path = job_file(lab, c, "ended");
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

void tr_sign_job_off(const tr_lab *lab, const tr_case *c)
{
    g_autofree char *path = job_file(lab, c, "ended");
    g_file_set_contents(path, "", 0, NULL);
}

tr_job *tr_earlier_job(const tr_lab *lab, const tr_case *c)
{
    g_autofree char *path = job_file(lab, c, "id"), *text = NULL;
    return !tr_job_has_signed_off(lab, c) && g_file_get_contents(path, &text, NULL, NULL)
               ? tr_job_parse(text)
               : NULL;
}
