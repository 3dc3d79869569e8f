#include "measure/trial.h"

#include <glib/gstdio.h>

#include "base/files.h"
#include "base/text.h"
#include "measure/count.h"
#include "measure/launcher.h"
#include "measure/ranks.h"
#include "measure/record.h"
#include "measure/tracing.h"

bool tr_check_case(tr_lab *lab, const tr_case *c, GError **error)
{
    g_auto(tr_trial_setup) s = {0};
    return tr_set_up(&s, lab, c, 0, error) && tr_check_launch(&s, error);
}

static bool fail_as_changed(const tr_notes *changes, const char *when, GError **error)
{
    g_autofree char *list = tr_text_list(changes, 4);
    return tr_fail(error, TR_ERROR_USAGE, "%s changed %s, and runs of two versions are not mixed",
                   list, when);
}

/* A job's records get what the submitting node sees, since that is where the sweep is resumed. */
static bool adopt_submitted(tr_fingerprint *f, const tr_fingerprint *submitted, GError **error)
{
    g_autoptr(tr_notes) changes = tr_notes_new();
    tr_fingerprint_compare(submitted, f, TR_PART_CODE, false, changes);
    tr_fingerprint_compare(submitted, f, TR_PART_LIBRARIES, false, changes);
    tr_fingerprint_compare(submitted, f, TR_PART_OPTIONS, true, changes);
    tr_fingerprint_compare(submitted, f, TR_PART_CASE, true, changes);
    if (changes->len > 0)
        return fail_as_changed(changes, "since the job was submitted", error);
    const tr_fingerprint_part parts[] = {TR_PART_LIBRARIES, TR_PART_VARIABLES};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_array_unref(f->parts[parts[i]]);
        f->parts[parts[i]] = g_array_ref(submitted->parts[parts[i]]);
    }
    return true;
}

static bool require_same_files(tr_lab *lab, const tr_fingerprint *f, GError **error)
{
    g_autoptr(tr_notes) changes = tr_notes_new();
    TR_EACH_PAIR (file, f->paths)
        if (!tr_file_expect(lab->hashes, file->text, tr_fingerprint_file(f, file->name)))
            tr_note(changes, "%s", file->name);
    return changes->len == 0 || fail_as_changed(changes, "between two runs", error);
}

/* Another case may write a data file that this one only names. */
static bool is_known_input(const tr_lab *lab, const tr_trial_setup *s, const tr_fingerprint *f,
                           const tr_pair *file)
{
    bool is_data = tr_pairs_get(f->parts[TR_PART_DATA], file->name);
    return strcmp(file->text, s->program->path) == 0 ||
           g_ptr_array_find_with_equal_func(s->program->own_libraries, file->text, g_str_equal,
                                            NULL) ||
           tr_file_was_kept(lab->hashes, file->text, is_data ? s->c->name : NULL);
}

/* A file that has been written during a run is that run's output, unless earlier runs have shown it
 * to be an input. Then somebody has edited it. A warm-up leaves that open, since it has no record.
 */
static bool sort_out_written_files(tr_lab *lab, const tr_record *r, tr_fingerprint *f,
                                   GError **error)
{
    const tr_trial_setup *s = r->setup;
    g_autoptr(tr_notes) changes = tr_notes_new();
    TR_EACH_PAIR (file, f->paths) {
        if (!tr_file_was_written(lab->hashes, file->text)) {
            if (r->outcome->ending == TR_ENDED_OK)
                tr_file_mark_as_kept(lab->hashes, file->text, s->c->name);
        } else if (is_known_input(lab, s, f, file)) {
            g_autofree char *before = g_strdup(tr_file_last_hash(lab->hashes, file->text));
            if (g_strcmp0(before, tr_file_hash(lab->hashes, file->text)) != 0)
                tr_note(changes, "%s", file->name);
        } else if (r->repetition == 0 && !tr_file_was_kept(lab->hashes, file->text, NULL)) {
            tr_file_expect_nothing(lab->hashes, file->text);
        } else {
            tr_file_mark_as_output(lab->hashes, file->text);
            tr_fingerprint_remove_file(f, file->name);
        }
    }
    return changes->len == 0 || fail_as_changed(changes, "during a run", error);
}

/* Files get their times from a coarser clock than ours, perhaps a server's; so one is asked. */
static int64_t file_time_ns(const char *path)
{
    GStatBuf status = {0};
    g_stat(path, &status);
    return status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec;
}

/* What is known of a run once it has ended. */
typedef struct {
    tr_record record;
    const tr_launch *launch;
    const char *log, *probe; /* a file and a folder; each may be NULL */
    int64_t since_ns;
} ended_run;

static tr_study *collect_profile(const tr_lab *lab, const ended_run *run)
{
    const tr_trial_setup *s = run->record.setup;
    const GPtrArray *given = s->c->benchmark->profiles;
    g_autoptr(GPtrArray) named = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < given->len; i++) {
        g_autofree char *name = tr_case_fill(s->c, given->pdata[i], s->output, NULL);
        g_ptr_array_add(named, lab->directory ? tr_lab_path(lab, name) : g_strdup(name));
    }
    const char *directory = lab->directory ? lab->directory : ".";
    tr_traces traces = {.named = named,
                        .probe = run->probe,
                        .output = s->output,
                        .log = run->log,
                        .has_kokkos_report = run->record.log->has_kokkos_report,
                        .directory = lab->is_alone && !tr_lab_is_shared(lab) ? directory : NULL,
                        .records = lab->folder,
                        .since_ns = run->since_ns};
    tr_study *profile = tr_collect_profile(&traces, lab->notes);
    if (run->probe &&
        (!profile || (named->len == 0 && strcmp(tr_study_run(profile, 0)->format, "probe") != 0)))
        tr_note(lab->notes, "the probe saw no region, MPI call or file in %s%s", s->program->path,
                tr_probe_has_entered(run->probe) ? "" : "; it cannot enter a static program");
    else if (tr_pairs_get(s->c->benchmark->probe_variables, TR_SAMPLE_VARIABLE) &&
             named->len == 0 && !tr_study_run(profile, 0)->code)
        tr_note(lab->notes, "there are no samples, since the probe could not load "
                            "libtreering-unwind.so from its folder, or libunwind with it");
    return profile;
}

static void warn_of_weaknesses(const tr_lab *lab, const tr_record *r, tr_notes *warnings)
{
    const tr_case *c = r->setup->c;
    const tr_run *run = r->profile ? tr_study_run(r->profile, 0) : NULL;
    size_t profiled = run && strcmp(run->format, "probe") == 0 ? tr_run_ranks_shown(run) : 0;
    if (profiled > 0 && profiled < (size_t)r->ranks)
        tr_note(warnings, "only %zu of %d ranks reported to the probe; the others are missing",
                profiled, r->ranks);
    tr_warn_of_shared_cores(r->reports, c->threads, tr_machine_cpu_limit(lab->machine), warnings);
    if (r->busy > TR_BUSY_LIMIT)
        tr_note(warnings, "other work took over %.0f%% of the node, so the times may be too long",
                100 * TR_BUSY_LIMIT);
}

static void tell_of(const tr_lab *lab, const tr_record *r)
{
    const GArray *figures = r->setup->c->benchmark->figures;
    for (size_t i = 0; i < r->warnings->len; i++)
        tr_note(lab->notes, "%s", (char *)r->warnings->pdata[i]);
    for (size_t i = 0; i < figures->len; i++)
        if (isnan(r->log->figures[i]))
            tr_note(lab->notes, "in some runs, no line of the output gave the figure '%s'",
                    g_array_index(figures, tr_figure, i).name);
}

/* Neither other work nor shared cores change a count, so it gets no warning of those. */
static bool record_counts(const tr_lab *lab, const tr_launch *launch, tr_record *r, GError **error)
{
    g_autoptr(tr_study) counts =
        tr_collect_counts(launch->counts, r->setup->c->benchmark->counter,
                          launch->counts_each_rank ? r->ranks : 1, &r->instructions, error);
    r->profile = counts;
    tell_of(lab, r);
    return counts && tr_write_record(lab, r, error);
}

static bool finish(const tr_lab *lab, ended_run run, GError **error)
{
    tr_record *r = &run.record;
    g_auto(tr_log) log = tr_read_log(run.log, r->setup->c->benchmark->figures);
    g_autoptr(GArray) reports = tr_read_rank_reports(run.launch);
    g_autoptr(tr_notes) warnings = tr_notes_new();
    r->log = &log;
    r->reports = reports;
    r->warnings = warnings;
    bool is_ok = r->outcome->ending == TR_ENDED_OK;
    tr_rank_evidence evidence = {r->setup, run.launch, reports, log.has_lost_report, run.probe};
    if (is_ok && !tr_check_ranks(&evidence, &r->ranks, warnings, error))
        return false;
    if (r->repetition == 0)
        return true;
    if (is_ok && r->setup->c->benchmark->counts)
        return record_counts(lab, run.launch, r, error);
    g_autoptr(tr_study) profile =
        is_ok ? collect_profile(lab, &run) : tr_collect_probe_profile(run.probe);
    r->profile = profile;
    if (is_ok) {
        warn_of_weaknesses(lab, r, warnings);
        tell_of(lab, r);
    }
    return tr_write_record(lab, r, error);
}

static bool run_and_record(tr_lab *lab, const tr_trial_setup *s, int repetition, tr_fingerprint *f,
                           tr_outcome *outcome, GError **error)
{
    const tr_case *c = s->c;
    g_autofree char *log = lab->is_attached ? NULL : tr_trial_log(lab, c, repetition),
                    *probe =
                        c->benchmark->probe ? tr_trial_path(lab, c, repetition, "probe") : NULL;
    g_auto(tr_launch) launch = {0};
    tr_remove_tree(s->folder); /* of an earlier try */
    if (!tr_make_folder(s->output, error) || (probe && !tr_make_folder(probe, error)) ||
        !tr_prepare_launch(&launch, lab, s, error))
        return false;
    int64_t since_ns = file_time_ns(s->output);
    g_autoptr(GDateTime) date = g_date_time_new_now_utc();
    cpu_set_t cpus = tr_cpus_mask(&launch.cpus);
    tr_process process = {launch.argv, launch.environment,      lab->directory,
                          log,         c->benchmark->timeout_s, launch.is_pinned ? &cpus : NULL};
    g_autoptr(tr_trace_watch) watch = tr_watch_trace(lab, s);
    tr_cpu_times start = tr_cpu_times_now();
    if (!tr_run_process(&process, outcome, error))
        return false;
    g_clear_pointer(&watch, tr_trace_watch_free);
    if (outcome->ending == TR_ENDED_INTERRUPTED) {
        tr_collect_trace(lab, s, repetition);
        return true;
    }
    bool is_all_ours = launch.is_direct && !tr_mentions_sandbox(s->files.text->str);
    tr_record record = {
        .setup = s,
        .repetition = repetition,
        .date = date,
        .environment = launch.environment,
        .fingerprint = f,
        .outcome = outcome,
        .busy = tr_load_add_run(&lab->load, start, outcome->wall_s, outcome->cpu_s, is_all_ours)};
    tr_collect_trace(lab, s, repetition);
    return sort_out_written_files(lab, &record, f, error) &&
           finish(lab, (ended_run){record, &launch, log, probe, since_ns}, error);
}

bool tr_run_trial(tr_lab *lab, const tr_case *c, int repetition, tr_outcome *outcome,
                  GError **error)
{
    enum { FILE_CLOCK_TICK_US = 10000 };
    g_auto(tr_trial_setup) s = {0};
    g_usleep(FILE_CLOCK_TICK_US); /* so that what the last run wrote is older than this one */
    if (!tr_set_up(&s, lab, c, repetition, error))
        return false;
    s.trace_limit_bytes = tr_trace_limit(lab, c, repetition);
    g_autoptr(tr_fingerprint) f = tr_setup_fingerprint(&s, lab);
    return require_same_files(lab, f, error) &&
           (!lab->submitted || adopt_submitted(f, lab->submitted, error)) &&
           run_and_record(lab, &s, repetition, f, outcome, error);
}
