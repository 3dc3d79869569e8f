/* The page takes a bisection's members as the file has them. The file may be anyone's, so a member
 * that is missing or of another type counts as empty. */
#include "base/text.h"
#include "report/compare/page.h"

enum { MAX_FINDINGS = 6, MAX_ITEMS = 500 };

static const char *text_in(const tr_json *object, const char *key)
{
    const char *text = tr_json_string_in(object, key);
    return text ? text : "";
}

static const tr_json *list_in(const tr_json *object, const char *key)
{
    static const tr_json EMPTY = {TR_JSON_ARRAY, .items.span = 1};
    const tr_json *list = tr_json_get(object, key, TR_JSON_ARRAY);
    return list ? list : &EMPTY;
}

static bool flag_in(const tr_json *object, const char *key)
{
    const tr_json *flag = tr_json_get(object, key, TR_JSON_BOOL);
    return flag && flag->number != 0;
}

/* The keys are words with blanks between them. */
static void copy_members(tr_page *page, const tr_json *object, const char *texts,
                         const char *numbers)
{
    g_auto(GStrv) text_keys = g_strsplit(texts, " ", -1),
                  number_keys = g_strsplit(numbers, " ", -1);
    for (char **key = text_keys; *key; key++)
        tr_page_put_name(page, *key, text_in(object, *key));
    for (char **key = number_keys; *key; key++)
        tr_json_put_number(&page->json, *key, tr_json_number_in(object, *key));
}

static void copy_list(tr_page *page, const tr_json *object, const char *key,
                      void (*copy)(tr_page *, const tr_json *))
{
    size_t count = 0;
    tr_json_open(&page->json, key, '[');
    TR_JSON_EACH (item, list_in(object, key)) {
        if (count++ == MAX_ITEMS || tr_page_room(page) < TR_PAGE_DATA_BYTES / 2) {
            tr_note(page->notes, "the page has no room for all of the bisection's %s", key);
            break;
        }
        tr_json_open(&page->json, NULL, '{');
        copy(page, item);
        tr_json_close(&page->json, '}');
    }
    tr_json_close(&page->json, ']');
}

static void copy_region(tr_page *page, const tr_json *region)
{
    copy_members(page, region, "region", "old new share");
    tr_json_put_flag(&page->json, "touched", flag_in(region, "touched"));
}

static void copy_finding(tr_page *page, const tr_json *finding)
{
    copy_members(page, finding, "commit subject kind range merge",
                 "suspects old new change low high");
    copy_list(page, finding, "regions", copy_region);
}

static void copy_measurement(tr_page *page, const tr_json *measurement)
{
    copy_members(page, measurement, "commit subject against", "place pairs change low high");
}

static void copy_benchmark(tr_page *page, const tr_json *benchmark)
{
    copy_members(page, benchmark, "benchmark verdict metric unit",
                 "old new change low high commits runs");
    tr_json_put_flag(&page->json, "finished", flag_in(benchmark, "finished"));
    copy_list(page, benchmark, "findings", copy_finding);
    copy_list(page, benchmark, "measurements", copy_measurement);
}

static char *describe_change(const tr_json *object)
{
    return tr_change_words(&(tr_judgement){
        .metric = (char *)text_in(object, "metric"),
        .unit = (char *)text_in(object, "unit"),
        .values = {tr_json_number_in(object, "old"), tr_json_number_in(object, "new")},
        .change = tr_json_number_in(object, "change"),
        .low = tr_json_number_in(object, "low"),
        .high = tr_json_number_in(object, "high")});
}

static void append_suspects(GString *text, const tr_json *finding)
{
    const char *range = text_in(finding, "range"), *dots = strstr(range, "..");
    g_autofree char *subject = tr_text_shorten(text_in(finding, "subject"), 120);
    if (*text_in(finding, "commit"))
        g_string_append_printf(text, "%.8s “%s”", text_in(finding, "commit"), subject);
    else
        g_string_append_printf(text, "the %.0f commits in %.8s..%.8s",
                               tr_json_number_in(finding, "suspects"), range, dots ? dots + 2 : "");
    if (*text_in(finding, "merge"))
        g_string_append_printf(text, ", merged in %.8s", text_in(finding, "merge"));
}

static void add_finding(tr_page *page, const char *benchmark, const tr_json *finding)
{
    const char *kind = text_in(finding, "kind");
    bool is_unfinished = strcmp(kind, "unfinished") == 0;
    g_autoptr(GString) text =
        g_string_new(is_unfinished ? "The search has not finished. So far, the suspects are "
                     : strcmp(kind, "gradual") == 0 ? "Gradually, over "
                     : *text_in(finding, "commit")  ? "At "
                                                    : "At one of ");
    append_suspects(text, finding);
    g_autofree char *change = describe_change(finding);
    g_string_append_printf(text, "%s%s.", is_unfinished ? "" : ", ", is_unfinished ? "" : change);
    const tr_json *regions = list_in(finding, "regions"), *first = regions + 1;
    if (regions->items.count > 0) {
        tr_culprit culprit = {(char *)text_in(first, "region"),
                              {tr_json_number_in(first, "old"), tr_json_number_in(first, "new")},
                              tr_json_number_in(first, "share")};
        g_autofree char *where = tr_culprit_words(&culprit, text_in(finding, "unit"));
        g_string_append(text, where);
    }
    g_autofree char *link = tr_page_link("view", "bisection", "bisected", benchmark, "slowdown",
                                         text_in(finding, "range"), NULL);
    tr_page_finding(page, benchmark, link, text->str);
}

static void add_ends(tr_page *page, const tr_json *benchmark)
{
    const char *name = text_in(benchmark, "benchmark");
    g_autofree char *change = describe_change(benchmark),
                    *link = tr_page_link("view", "bisection", "bisected", name, NULL),
                    *text = g_strdup_printf(
                        "%s, so no commit is named. From the good one to the bad one, %s.",
                        flag_in(benchmark, "finished") ? "The bad commit is not shown to be slower"
                                                       : "The search has not finished",
                        change);
    tr_page_finding(page, name, link, text);
}

typedef struct {
    const tr_json *benchmark, *finding; /* the second is NULL for a benchmark without any */
    double size;
} lead;

static int largest_first(const void *left, const void *right)
{
    double a = ((const lead *)left)->size, b = ((const lead *)right)->size;
    return (a < b) - (a > b);
}

static void add_findings(tr_page *page, const tr_json *bisection)
{
    g_autoptr(GArray) leads = g_array_new(false, false, sizeof(lead));
    TR_JSON_EACH (benchmark, list_in(bisection, "benchmarks")) {
        if (list_in(benchmark, "findings")->items.count == 0)
            g_array_append_vals(leads, &(lead){benchmark, NULL, -1}, 1);
        TR_JSON_EACH (finding, list_in(benchmark, "findings")) {
            double size = fabs(log1p(tr_json_number_in(finding, "change")));
            g_array_append_vals(leads, &(lead){benchmark, finding, isnan(size) ? 0 : size}, 1);
        }
    }
    g_array_sort(leads, largest_first);
    for (size_t i = 0; i < MIN(leads->len, MAX_FINDINGS); i++) {
        lead one = g_array_index(leads, lead, i);
        if (one.finding)
            add_finding(page, text_in(one.benchmark, "benchmark"), one.finding);
        else
            add_ends(page, one.benchmark);
    }
    if (leads->len > MAX_FINDINGS) {
        g_autofree char *text =
            g_strdup_printf("There are %u more, none of them larger.", leads->len - MAX_FINDINGS);
        tr_page_finding(page, "Other findings", "view=bisection", text);
    }
}

void tr_report_bisection(tr_page *page, const tr_json *bisection, const char *commit_url)
{
    g_autofree char *title = g_strdup_printf("Bisection from %.8s to %.8s",
                                             text_in(bisection, "good"), text_in(bisection, "bad"));
    tr_page_suggest_title(page, title);
    tr_page_count(page, list_in(bisection, "benchmarks")->items.count, "benchmark");
    add_findings(page, bisection);
    tr_json_open(&page->json, "bisection", '{');
    tr_page_put_name(page, "commitUrl", commit_url);
    copy_members(page, bisection, "good bad", "");
    copy_list(page, bisection, "benchmarks", copy_benchmark);
    tr_json_close(&page->json, '}');
}
