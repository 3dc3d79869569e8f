#include "measure/resume.h"

#include <errno.h>
#include <glib/gstdio.h>

#include "base/files.h"
#include "base/text.h"
#include "formats/profile/own/record.h"
#include "measure/changes.h"
#include "measure/trial.h"

/* The kernel looks through all of a file's locks for each new one. */
enum { MAX_SINGLE_LOCKS = 500 };

bool tr_claim_cases(tr_lab *lab, const GPtrArray *cases, tr_claim claim, GError **error)
{
    for (size_t i = 0; i < cases->len; i++)
        if (!tr_check_case(lab, cases->pdata[i], error))
            return false;
    bool is_large = cases->len > MAX_SINGLE_LOCKS;
    for (size_t i = 0; i < cases->len; i++) {
        const tr_case *c = cases->pdata[i];
        if (((claim & TR_CLAIM_TO_SUBMIT) &&
             !tr_lab_lock(lab, c->name, "submit", is_large, error)) ||
            ((claim & TR_CLAIM_TO_RUN) && !tr_lab_lock(lab, c->name, "run", is_large, error)))
            return false;
    }
    return true;
}

/* A file in the folder of one of the plan's benchmarks. */
typedef struct {
    char *name;       /* as "solver/n=1.r2.json" */
    char *case_name;  /* as "solver/n=1" */
    const tr_case *c; /* NULL if the plan has no such case */
    tr_notes *changes;
} stored_run;

static void clear_stored_run(void *data)
{
    stored_run *run = data;
    g_free(run->name);
    g_free(run->case_name);
    g_ptr_array_unref(run->changes);
}

static bool find_changes(const tr_lab *lab, const tr_versions *versions, stored_run *run,
                         GError **error)
{
    g_autofree char *path = g_build_filename(lab->folder, run->name, NULL);
    GError **own_error = run->c ? error : NULL; /* other cases' files need not be records */
    g_autoptr(tr_stream) in = tr_stream_open(path, NULL, own_error);
    g_autoptr(tr_json_doc) doc = tr_json_read(in, own_error);
    const tr_json *root = doc ? tr_json_root(doc) : NULL;
    if (g_strcmp0(tr_json_string_in(root, "format"), TR_RECORD_FORMAT) == 0 &&
        g_strcmp0(tr_json_string_in(root, "status"), "ok") == 0)
        tr_find_changes(versions, run->c, root, run->changes);
    return doc || !run->c;
}

/* `cases` are those of one benchmark. */
static bool survey_benchmark(tr_lab *lab, const GPtrArray *cases, GArray *runs, GError **error)
{
    g_autofree char *benchmark = g_path_get_dirname(((const tr_case *)cases->pdata[0])->name),
                    *folder = g_build_filename(lab->folder, benchmark, NULL);
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    if (!dir)
        return true;
    g_autoptr(tr_versions) versions = tr_versions_new(lab, cases, error);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < cases->len; i++)
        g_hash_table_insert(by_name, ((tr_case *)cases->pdata[i])->name, cases->pdata[i]);
    g_autoptr(GRegex) ending = g_regex_new("(\\.r\\d+)?\\.json\\z", G_REGEX_RAW, 0, NULL);
    bool ok = versions;
    for (const char *name = NULL; ok && (name = g_dir_read_name(dir));) {
        if (*name == '.' || !g_str_has_suffix(name, ".json"))
            continue;
        stored_run run = {g_build_filename(benchmark, name, NULL), .changes = tr_notes_new()};
        run.case_name = g_regex_replace_literal(ending, run.name, -1, 0, "", 0, NULL);
        run.c = g_hash_table_lookup(by_name, run.case_name);
        ok = find_changes(lab, versions, &run, error);
        g_array_append_val(runs, run);
    }
    return ok;
}

/* A new array of stored_run. The plan has the cases of a benchmark side by side. */
static GArray *survey(tr_lab *lab, const GPtrArray *cases, GError **error)
{
    g_autoptr(GArray) runs = g_array_new(false, false, sizeof(stored_run));
    g_array_set_clear_func(runs, clear_stored_run);
    for (size_t i = 0; i < cases->len;) {
        g_autoptr(GPtrArray) own = g_ptr_array_new();
        const tr_benchmark *b = ((const tr_case *)cases->pdata[i])->benchmark;
        while (i < cases->len && ((const tr_case *)cases->pdata[i])->benchmark == b)
            g_ptr_array_add(own, cases->pdata[i++]);
        if (!survey_benchmark(lab, own, runs, error))
            return NULL;
    }
    return g_steal_pointer(&runs);
}

bool tr_require_same_version(tr_lab *lab, const GPtrArray *cases, const char *advice,
                             GError **error)
{
    g_autoptr(GArray) runs = survey(lab, cases, error);
    g_autoptr(tr_notes) changes = tr_notes_new();
    for (size_t i = 0; runs && i < runs->len; i++) {
        const tr_notes *own = g_array_index(runs, stored_run, i).changes;
        for (size_t k = 0; k < own->len; k++)
            tr_note(changes, "%s", (char *)own->pdata[k]);
    }
    if (changes->len == 0)
        return runs;
    tr_text_sort(changes);
    g_autofree char *list = tr_text_list(changes, 6), *folder = tr_lab_shown(lab, "");
    return tr_fail(error, TR_ERROR_USAGE,
                   "%s has records of another command or build: %s %s changed; %s", folder, list,
                   changes->len == 1 ? "has" : "have", advice);
}

/* What is not there needs no moving. */
static bool move_below(const tr_lab *lab, const char *aside, const char *name, GError **error)
{
    g_autofree char *from = g_build_filename(lab->folder, name, NULL),
                    *to = g_build_filename(lab->folder, aside, name, NULL),
                    *parent = g_path_get_dirname(to);
    return !g_file_test(from, G_FILE_TEST_EXISTS) ||
           (tr_make_folder(parent, error) &&
            (g_rename(from, to) == 0 ||
             tr_fail(error, TR_ERROR_OUTPUT, "cannot move %s: %s", from, g_strerror(errno))));
}

/* ".old/1", or the first number that is free. */
static char *name_aside(const tr_lab *lab)
{
    for (int number = 1;; number++) {
        g_autofree char *path = g_strdup_printf("%s/.old/%d", lab->folder, number);
        if (!g_file_test(path, G_FILE_TEST_EXISTS))
            return g_strdup_printf(".old/%d", number);
    }
}

bool tr_set_records_aside(tr_lab *lab, const GPtrArray *cases, bool spares_others, GError **error)
{
    g_autoptr(GArray) runs = survey(lab, cases, error);
    g_autofree char *aside = name_aside(lab), *shown = tr_lab_shown(lab, aside);
    for (size_t i = 0; runs && i < runs->len; i++)
        if (!tr_lab_require_unlocked(lab, g_array_index(runs, stored_run, i).case_name, "run",
                                     error))
            return false;
    size_t moved = 0;
    for (size_t i = 0; runs && i < runs->len; i++) {
        const stored_run *run = &g_array_index(runs, stored_run, i);
        if (spares_others && !run->c && run->changes->len == 0)
            continue;
        g_autofree char *work = g_build_filename(".work", run->case_name, NULL),
                        *jobs = g_build_filename(".jobs", run->case_name, NULL),
                        *trace =
                            g_strdup_printf("%.*s" TR_TRACE_ENDING,
                                            (int)(strlen(run->name) - strlen(".json")), run->name);
        if (!move_below(lab, aside, run->name, error) || !move_below(lab, aside, trace, error) ||
            !move_below(lab, aside, work, error) || !move_below(lab, aside, jobs, error))
            return false;
        moved++;
    }
    if (moved > 0)
        tr_note(lab->notes, "set %zu old record%s aside, in %s", moved, tr_plural(moved), shown);
    return runs;
}
