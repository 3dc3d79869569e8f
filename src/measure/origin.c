#include "measure/origin.h"

#include "base/command.h"
#include "base/number.h"
#include "base/text.h"
#include "formats/json_profile.h"

static const char *first_set(const char *const *names)
{
    for (; *names; names++)
        if (g_getenv(*names) && *g_getenv(*names))
            return g_getenv(*names);
    return NULL;
}

static double find_pull_request(void)
{
    const char *given =
        first_set((const char *[]){"CI_MERGE_REQUEST_IID", "CI_EXTERNAL_PULL_REQUEST_IID", NULL});
    const char *event = g_getenv("GITHUB_EVENT_PATH"), *ref = g_getenv("GITHUB_REF");
    tr_str text = tr_str_of(ref ? ref : "");
    double number = NAN;
    if (given ? tr_parse_number(tr_str_of(given), &number)
              : tr_str_skip(&text, "refs/pull/") &&
                    tr_parse_number(tr_str_take_until(&text, '/'), &number))
        return number;
    g_autoptr(tr_stream) in = event ? tr_stream_open(event, NULL, NULL) : NULL;
    g_autoptr(tr_json_doc) doc =
        in && tr_stream_rest(in, &text, NULL) ? tr_json_parse(text, event, NULL) : NULL;
    const tr_json *request =
        doc ? tr_json_get(tr_json_root(doc), "pull_request", TR_JSON_OBJECT) : NULL;
    return request ? tr_json_number_in(request, "number") : NAN;
}

/* CI checks out no branch, but says which it is. Untracked files, such as the records, are no
 * change. */
tr_checkout tr_checkout_here(void)
{
    tr_checkout c = {.commit = tr_ask_program(
                         (const char *[]){"git", "rev-parse", "--verify", "HEAD", NULL}, NULL),
                     .pull_request = find_pull_request()};
    g_autofree char *changes =
        c.commit ? tr_ask_program((const char *[]){"git", "--no-optional-locks", "status",
                                                   "--porcelain", "--untracked-files=no", NULL},
                                  NULL)
                 : NULL;
    c.dirty = changes && *changes;
    c.branch =
        c.commit
            ? tr_ask_program((const char *[]){"git", "symbolic-ref", "--short", "HEAD", NULL}, NULL)
            : NULL;
    c.branch = c.branch ? c.branch
                        : g_strdup(first_set((const char *[]){"GITHUB_HEAD_REF", "GITHUB_REF_NAME",
                                                              "CI_COMMIT_REF_NAME", NULL}));
    c.commit = c.commit
                   ? c.commit
                   : g_strdup(first_set((const char *[]){"GITHUB_SHA", "CI_COMMIT_SHA", NULL}));
    return c;
}

void tr_checkout_clear(tr_checkout *checkout)
{
    g_free(checkout->commit);
    g_free(checkout->branch);
}

void tr_describe_checkout(const tr_checkout *c, tr_json_writer *w)
{
    tr_json_open(w, "git", '{');
    tr_json_put_text(w, "commit", c->commit);
    tr_json_put_text(w, "branch", c->branch);
    tr_json_put_flag(w, "dirty", c->dirty);
    tr_json_put_number(w, "pull_request", c->pull_request);
    tr_json_close(w, '}');
}

void tr_describe_job(tr_json_writer *w)
{
    static const char *const KEYS[][2] = {{"cluster", "SLURM_CLUSTER_NAME"},
                                          {"partition", "SLURM_JOB_PARTITION"},
                                          {"job_id", "SLURM_JOB_ID"},
                                          {"node_list", "SLURM_JOB_NODELIST"}};
    tr_json_open(w, "job", '{');
    for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++)
        if (g_getenv(KEYS[i][1]))
            tr_json_put_text(w, KEYS[i][0], g_getenv(KEYS[i][1]));
    tr_json_close(w, '}');
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void tr_describe_environment(char **environment, const GPtrArray *kept, tr_json_writer *w)
{
    static const char HARMLESS[] =
        "(?-i)^(OMP_(NUM_THREADS|PLACES|PROC_BIND|SCHEDULE|DYNAMIC|WAIT_POLICY|STACKSIZE|MAX_"
        "ACTIVE_LEVELS)"
        "|(KOKKOS|MKL|OPENBLAS|BLIS)_NUM_THREADS|KMP_AFFINITY|GOMP_CPU_AFFINITY|(CUDA|HIP|ROCR)_"
        "VISIBLE_DEVICES"
        "|OMPI_MCA_(btl|pml)|UCX_TLS|FI_PROVIDER|MPICH_GPU_SUPPORT_ENABLED|LOADEDMODULES)\\z";
    static GRegex *harmless;
    g_auto(GStrv) sorted = g_strdupv(environment);
    qsort(sorted, g_strv_length(sorted), sizeof *sorted, by_text);
    tr_json_open(w, "environment", '{');
    for (char **entry = sorted; *entry; entry++) {
        g_auto(GStrv) pair = g_strsplit(*entry, "=", 2);
        if (pair[0] && pair[1] &&
            (tr_text_matches(&harmless, HARMLESS, pair[0]) ||
             g_ptr_array_find_with_equal_func((GPtrArray *)kept, pair[0], g_str_equal, NULL)))
            tr_json_put_text(w, pair[0], pair[1]);
    }
    tr_json_close(w, '}');
}
