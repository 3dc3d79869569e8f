#include "ops/history/verdicts.h"

#include "formats/results/bisection.h"
#include "formats/results/comparison.h"
#include "report/compare/page.h"

typedef enum { OTHER, COMPARISON, BISECTION, KINDS } kind;

static kind kind_of(const tr_request *r, const char *input)
{
    bool is_file = !tr_held_study_of(r, input) && g_file_test(input, G_FILE_TEST_IS_REGULAR);
    g_autoptr(tr_stream) in = is_file ? tr_stream_open(input, NULL, NULL) : NULL;
    return !in                                    ? OTHER
           : tr_is_comparison(tr_stream_head(in)) ? COMPARISON
           : tr_is_bisection(tr_stream_head(in))  ? BISECTION
                                                  : OTHER;
}

static bool add_comparison(tr_page *page, const char *path, GError **error)
{
    g_autoptr(tr_comparison) comparison = tr_read_comparison(path, error);
    if (comparison)
        tr_report_comparison(page, comparison);
    return comparison;
}

static bool add_bisection(tr_page *page, const char *path, const tr_history_page_options *o,
                          GError **error)
{
    g_autofree char *url = tr_commit_url(o);
    g_autoptr(tr_stream) in =
        tr_check_commit_url(url, error) ? tr_stream_open(path, NULL, error) : NULL;
    g_autoptr(tr_json_doc) doc = in ? tr_read_bisection(in, error) : NULL;
    if (doc)
        tr_report_bisection(page, tr_json_root(doc), url);
    return doc;
}

GPtrArray *tr_add_verdicts(tr_page *page, const tr_request *r, const tr_history_page_options *o,
                           GError **error)
{
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    const char *found[KINDS] = {0};
    for (size_t i = 0; i < r->inputs->len; i++) {
        char *input = r->inputs->pdata[i];
        kind what = kind_of(r, input);
        if (what == OTHER) {
            g_ptr_array_add(others, input);
        } else if (found[what]) {
            g_set_error(error, TR_ERROR, TR_ERROR_USAGE,
                        "a page shows one %s, but %s and %s are two",
                        what == COMPARISON ? "comparison" : "bisection", found[what], input);
            return NULL;
        }
        found[what] = input;
    }
    bool ok = (!found[COMPARISON] || add_comparison(page, found[COMPARISON], error)) &&
              (!found[BISECTION] || add_bisection(page, found[BISECTION], o, error));
    return ok ? g_steal_pointer(&others) : NULL;
}
