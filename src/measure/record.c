#include "measure/record.h"

#include <errno.h>

#include "base/secrets.h"
#include "base/secrets_json.h"
#include "formats/json_profile.h"
#include "formats/profile/own/record.h"
#include "measure/origin.h"
#include "measure/placement.h"

/* With {output} as it was written, since it differs from run to run. NULL-terminated. */
static GPtrArray *command_of(const tr_case *c)
{
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    char **parts[] = {c->benchmark->launcher, c->benchmark->command};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        for (char **word = parts[i]; word && *word; word++)
            g_ptr_array_add(words, tr_case_fill(c, *word, "{output}", NULL));
    g_ptr_array_add(words, NULL);
    return words;
}

/* A weak secret could be guessed from a hash, so records have the redacted one. */
char *tr_record_key(const tr_case *c, bool redacts)
{
    g_autoptr(GPtrArray) words = command_of(c);
    g_autoptr(tr_secrets) known = tr_secrets_here();
    tr_secrets_learn_words(known, (const char *const *)words->pdata);
    g_auto(GStrv) clean = tr_redact_words(known, (const char *const *)words->pdata);
    g_autoptr(GString) all = g_string_new(c->benchmark->probe    ? "probe"
                                          : c->benchmark->counts ? c->benchmark->counter
                                                                 : "");
    for (char **word = redacts ? clean : (char **)words->pdata; *word; word++)
        g_string_append_printf(all, " %zu:%s", strlen(*word), *word);
    const GArray *lists[] = {c->parameters, c->benchmark->variables};
    for (size_t l = 0; l < G_N_ELEMENTS(lists); l++)
        TR_EACH_PAIR (pair, lists[l]) {
            const char *name =
                lists[l] == c->parameters ? tr_name_as_label(pair->name) : pair->name;
            g_autofree char *text = tr_redact_setting(known, name, pair->text);
            g_string_append_printf(all, "\n%s=%s", pair->name, redacts ? text : pair->text);
        }
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, all->str, -1);
}

static void put_settings(tr_json_writer *w, const char *key, const GArray *pairs)
{
    tr_json_open(w, key, '{');
    for (size_t i = 0; i < pairs->len; i++)
        tr_json_put_written(w, g_array_index(pairs, tr_pair, i).name,
                            g_array_index(pairs, tr_pair, i).text);
    tr_json_close(w, '}');
}

static double count_in(char **environment, const char *name)
{
    const char *text = g_environ_getenv(environment, name);
    return text && g_ascii_strtoll(text, NULL, 10) > 0 ? (double)g_ascii_strtoll(text, NULL, 10)
                                                       : NAN;
}

static double count_ranks(const tr_record *r)
{
    const tr_case *c = r->setup->c;
    double profiled = r->profile ? (double)tr_study_run(r->profile, 0)->ranks : NAN;
    if (c->ranks > 0 || r->ranks > 1)
        return MAX(c->ranks, r->ranks);
    /* One process may have started ranks that only its profile shows. */
    return r->profile ? profiled : r->ranks > 0 || !c->benchmark->launcher ? 1 : NAN;
}

/* By the parameters, else by the ranks, the profile or the environment; null where nothing tells.
 */
static void put_resources(tr_json_writer *w, const tr_record *r)
{
    const tr_case *c = r->setup->c;
    const char *visible = g_environ_getenv(r->environment, "CUDA_VISIBLE_DEVICES");
    g_auto(GStrv) devices = visible ? tr_visible_gpus(visible) : NULL;
    int threads = r->reports->len > 0 ? g_array_index(r->reports, tr_rank_report, 0).threads : 0,
        hosts = tr_count_hosts(r->reports);
    tr_json_open_flat(w, "resources", '{');
    tr_json_put_number(w, "ranks", count_ranks(r));
    tr_json_put_number(w, "threads",
                       c->threads > 0 ? c->threads
                       : threads > 0  ? threads
                                      : count_in(r->environment, "OMP_NUM_THREADS"));
    tr_json_put_number(w, "nodes",
                       c->nodes > 0 ? c->nodes
                       : hosts > 1  ? hosts
                                    : count_in(r->environment, "SLURM_JOB_NUM_NODES"));
    tr_json_put_number(w, "gpus",
                       tr_pairs_get(c->parameters, "gpus") ? c->gpus
                       : devices                           ? (double)g_strv_length(devices)
                                                           : NAN);
    tr_json_close(w, '}');
}

static void put_result(tr_json_writer *w, const tr_record *r)
{
    const tr_outcome *o = r->outcome;
    const GArray *figures = r->setup->c->benchmark->figures;
    tr_json_open(w, "result", '{');
    if (r->setup->c->benchmark->counts) {
        tr_json_put_number(w, TR_COUNT_METRIC, r->instructions);
        tr_json_put_text(w, "counter", r->setup->c->benchmark->counter);
    } else {
        tr_json_put_number(w, "time", round(o->wall_s * 1e6) / 1e6);
        tr_json_put_number(w, "cpu_time", round(o->cpu_s * 1e6) / 1e6);
        tr_json_put_number(w, "peak_memory", o->peak_bytes);
    }
    tr_json_put_number(w, "exit_status", o->exit_status >= 0 ? (double)o->exit_status : NAN);
    tr_json_put_number(w, "signal", o->signal > 0 ? (double)o->signal : NAN);
    tr_json_put_number(w, "other_work", round(r->busy * 100) / 100);
    if (o->ending != TR_ENDED_OK)
        tr_json_put_text(w, "output_tail", r->log->tail->str);
    tr_json_close(w, '}');
    tr_json_open(w, "figures", '[');
    for (size_t i = 0; i < figures->len; i++) {
        const tr_figure *figure = &g_array_index(figures, tr_figure, i);
        tr_json_open_flat(w, NULL, '{');
        tr_json_put_text(w, "name", figure->name);
        tr_json_put_number(w, "value", r->log->figures[i]);
        tr_json_put_text(w, "unit", figure->unit);
        tr_json_put_text(w, "better", TR_BETTER_WORDS[figure->better]);
        tr_json_close(w, '}');
    }
    tr_json_close(w, ']');
}

bool tr_write_record(const tr_lab *lab, const tr_record *r, GError **error)
{
    static const char *const STATUSES[] = {"ok", "failed", "timeout"};
    const tr_case *c = r->setup->c;
    const tr_benchmark *b = c->benchmark;
    g_autofree char *path = tr_record_path(lab, c, r->repetition),
                    *folder = g_path_get_dirname(path);
    g_autofree char *key = tr_record_key(c, true),
                    *date = g_date_time_format(r->date, "%Y-%m-%dT%H:%M:%SZ");
    g_autoptr(GPtrArray) command = command_of(c);
    g_autoptr(tr_sink) sink = tr_sink_new(NULL);
    tr_json_writer *w = &(tr_json_writer){.out = sink->text};
    tr_json_open(w, NULL, '{');
    tr_json_put_text(w, "format", TR_RECORD_FORMAT);
    tr_json_put_number(w, "version", TR_RECORD_VERSION);
    tr_json_put_text(w, "key", key);
    tr_json_put_text(w, "status", STATUSES[r->outcome->ending]);
    tr_json_put_text(w, "benchmark", b->name);
    tr_json_put_number(w, "repetition", r->repetition);
    tr_json_put_text(w, "date", date);
    tr_json_put_text(w, "scaling", b->scaling);
    tr_json_put_texts(w, "command", (const char *const *)command->pdata);
    put_settings(w, "parameters", c->parameters);
    put_resources(w, r);
    put_result(w, r);
    tr_json_open(w, "warnings", '[');
    for (size_t i = 0; i < r->warnings->len; i++)
        tr_json_put_text(w, NULL, r->warnings->pdata[i]);
    tr_json_close(w, ']');
    tr_describe_placement(r->reports, w);
    tr_describe_checkout(&lab->checkout, w);
    tr_json_open(w, "machine", '{');
    tr_machine_describe(lab->machine, w);
    tr_json_close(w, '}');
    tr_describe_job(w);
    tr_describe_program(r->setup->program, w);
    tr_describe_environment(r->environment, b->kept_variables, w);
    put_settings(w, "input", r->setup->deck);
    tr_fingerprint_write(r->fingerprint, w, "fingerprint");
    if (r->profile)
        tr_describe_profile(r->profile, w);
    tr_json_close(w, '}');
    tr_redact_json_text(sink->text, r->environment);
    /* The draft is hidden, so that a reader never meets half a record. */
    g_autofree char *draft = tr_trial_path(lab, c, r->repetition, "record");
    return tr_sink_commit(sink, draft, error) &&
           ((g_mkdir_with_parents(folder, 0777) == 0 && rename(draft, path) == 0) ||
            tr_fail(error, TR_ERROR_OUTPUT, "cannot write %s: %s", path, g_strerror(errno)));
}

bool tr_look_up_record(const tr_lab *lab, const tr_case *c, int repetition, tr_recorded *found,
                       tr_notes *warnings, GError **error)
{
    g_autofree char *path = tr_record_path(lab, c, repetition);
    *found = (tr_recorded){.exists = g_file_test(path, G_FILE_TEST_EXISTS)};
    if (!found->exists)
        return true;
    g_autoptr(tr_stream) in = tr_stream_open(path, NULL, error);
    g_autoptr(tr_json_doc) doc = tr_json_read(in, error);
    if (!doc)
        return false;
    const tr_json *root = tr_json_root(doc), *result = tr_json_get(root, "result", TR_JSON_OBJECT);
    const char *status = tr_json_string_in(root, "status");
    found->is_ok = g_strcmp0(status, "ok") == 0;
    found->is_timeout = g_strcmp0(status, "timeout") == 0;
    found->wall_s = result ? tr_json_number_in(result, "time") : NAN;
    found->instructions = result ? tr_json_number_in(result, TR_COUNT_METRIC) : NAN;
    const tr_json *stored = tr_json_get(root, "warnings", TR_JSON_ARRAY);
    if (stored)
        TR_JSON_EACH (warning, stored)
            if (warning->type == TR_JSON_STRING)
                tr_note(warnings, "%s", warning->string);
    return (result && status) ||
           tr_fail(error, TR_ERROR_USAGE,
                   "%s is no record, and is not replaced; choose another folder", path);
}
