#include "ops/history/page.h"

#include "analysis/runs/keys.h"
#include "analysis/runs/sweep.h"
#include "base/ci.h"
#include "data/vocabulary/labels.h"
#include "formats/find.h"
#include "formats/reader.h"
#include "report/history/history.h"
#include "store/store.h"

typedef tr_history_page_options options;

const tr_option tr_history_page_section[] = {
    TR_BRANCH_OPTION(TR_OWN(query.branch)),
    TR_BENCHMARK_OPTION(TR_OWN(query.benchmarks)),
    TR_COMMIT_URL_OPTION(TR_OWN(commit_url)),
    TR_MIN_CHANGE_OPTION,
    {0},
};

/* A folder goes by its first file. */
static tr_holding holding_of(const char *input)
{
    if (tr_is_store(input))
        return TR_HOLDS_HISTORY;
    g_autoptr(GArray) files = tr_find_files(&input, 1, NULL, NULL);
    const char *path = files && files->len > 0 ? g_array_index(files, tr_found, 0).path : NULL;
    g_autoptr(tr_stream) in =
        path && g_file_test(path, G_FILE_TEST_IS_REGULAR) ? tr_stream_open(path, NULL, NULL) : NULL;
    const tr_reader *reader =
        in ? tr_find_reader(TR_READS_RESULTS, path, tr_stream_head(in), true) : NULL;
    if (!reader || reader->read || reader == &tr_reader_recorded_results)
        return TR_HOLDS_RUNS;
    return reader == &tr_reader_results_csv ? TR_HOLDS_COMMITS : TR_HOLDS_HISTORY;
}

bool tr_asks_for_history(const options *o)
{
    return o->query.branch || o->query.benchmarks->len > 0 || o->min_change;
}

tr_holding tr_what_inputs_hold(const tr_request *r, const GPtrArray *inputs)
{
    tr_holding all = inputs->len > 0 && r->held->len == 0 ? TR_HOLDS_HISTORY : TR_HOLDS_RUNS;
    for (size_t i = 0; i < inputs->len && all != TR_HOLDS_RUNS; i++) {
        tr_holding one = holding_of(inputs->pdata[i]);
        all = MIN(all, one);
    }
    return all;
}

bool tr_is_worth_a_history(const tr_history *history)
{
    bool has_settings = false;
    for (size_t s = 0; s < history->subjects->len; s++)
        has_settings |= ((const tr_subject *)history->subjects->pdata[s])->configuration != NULL;
    return history->commits->len >= (has_settings ? TR_SHORTEST_HISTORY : 2);
}

static bool is_x_axis(const GPtrArray *runs, const char *key)
{
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    g_autoptr(tr_sweep) sweep = tr_sweep_new(runs, &(tr_sweep_opts){none, none, none}, NULL, NULL);
    return sweep && g_ptr_array_find_with_equal_func(sweep->x_keys, key, g_str_equal, NULL);
}

const char *tr_history_key(const GPtrArray *runs)
{
    g_autoptr(GArray) keys = tr_varying_keys(runs);
    for (size_t k = 0; k < keys->len; k++) {
        const tr_key *key = &g_array_index(keys, tr_key, k);
        if (tr_name_is(TR_LABEL_COMMIT, key->name) && tr_key_is_complete(key) &&
            (key->values->len >= TR_SHORTEST_HISTORY || is_x_axis(runs, key->name)))
            return key->name;
    }
    return NULL;
}

/* GitHub Actions and GitLab CI say which project they work on. */
char *tr_commit_url(const options *o)
{
    const char *server = tr_variable("GITHUB_SERVER_URL"),
               *repository = tr_variable("GITHUB_REPOSITORY"),
               *project = tr_variable("CI_PROJECT_URL");
    return o->commit_url          ? g_strdup(o->commit_url)
           : server && repository ? g_strdup_printf("%s/%s/commit/{commit}", server, repository)
           : project              ? g_strdup_printf("%s/-/commit/{commit}", project)
                                  : NULL;
}

bool tr_check_commit_url(const char *url, GError **error)
{
    if (!url)
        return true;
    const char *scheme = g_uri_peek_scheme(url);
    if ((g_strcmp0(scheme, "https") != 0 && g_strcmp0(scheme, "http") != 0) ||
        !strstr(url, "{commit}"))
        return tr_fail(error, TR_ERROR_USAGE,
                       "--commit-url takes an address such as "
                       "https://example.org/app/commit/{commit}, not '%s'",
                       url);
    return true;
}

bool tr_add_history(tr_page *page, const tr_history *history, const options *o, GError **error)
{
    g_autofree char *url = tr_commit_url(o);
    tr_history_report_opts opts = {.commit_url = url};
    if (!tr_parse_percent("min-change", o->min_change, &opts.least_change, error) ||
        !tr_check_commit_url(url, error))
        return false;
    return tr_report_history(page, history, opts, error);
}
