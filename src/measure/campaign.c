#include "measure/campaign.h"

#include "base/stream.h"
#include "base/text.h"

enum { CAMPAIGN_VERSION = 1, MAX_LINES = 10000 };

typedef struct {
    const char *path;
    GArray *common; /* of tr_pair: the settings above the first section */
    GPtrArray *benchmarks;
} parser;

static bool start_benchmark(parser *p, const char *name, GError **error)
{
    for (size_t i = 0; i < p->benchmarks->len; i++)
        if (strcmp(((tr_benchmark *)p->benchmarks->pdata[i])->name, name) == 0)
            return tr_fail(error, TR_ERROR_INPUT, "the benchmark '%s' comes twice", name);
    tr_benchmark *b = tr_benchmark_new(name);
    g_ptr_array_add(p->benchmarks, b);
    b->folder = g_path_get_dirname(p->path);
    bool ok = *name || tr_fail(error, TR_ERROR_INPUT, "the benchmark has no name");
    for (size_t i = 0; ok && i < p->common->len; i++)
        ok = tr_benchmark_set(b, g_array_index(p->common, tr_pair, i).name,
                              g_array_index(p->common, tr_pair, i).text, error);
    return ok;
}

/* A comment starts after a blank, outside quotes. In `colours = #fff, #000` there is none, nor in a
 * command's `;`, which is refused later, nor where a figure's pattern has its group yet to come. */
static void cut_comment(char *line)
{
    static GRegex *command, *figure;
    bool is_figure = tr_text_matches(&figure, "^figure\\b", line);
    bool takes_semicolon = !is_figure && !tr_text_matches(&command, "^(command|launcher)\\b", line);
    if (!strpbrk(line, "#;"))
        return;
    g_autoptr(GRegex) comment = g_regex_new(
        "(?:'[^']*'|\"(?:[^\"\\\\]|\\\\.)*+\"|\\\\.|[=,]\\s+[#;]\\S)(*SKIP)(*FAIL)|\\s[#;]",
        G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(comment, line, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int start = 0;
        g_match_info_fetch_pos(match, 0, &start, NULL);
        if ((line[start + 1] == '#' || takes_semicolon) &&
            (!is_figure || memchr(line, ')', start) || !strchr(line + start, '('))) {
            line[start] = '\0';
            break;
        }
    }
    g_strchomp(line);
}

/* "key value" or "key = value". */
static bool read_line(parser *p, tr_str rest, GError **error)
{
    g_autofree char *line = tr_str_dup(rest);
    if (!(*line == '[' && strchr(line, ']') == line + strlen(line) - 1)) /* a name may have a # */
        cut_comment(line);
    if (*line == '[' && g_str_has_suffix(line, "]")) {
        line[strlen(line) - 1] = '\0';
        return start_benchmark(p, g_strstrip(line + 1), error);
    }
    size_t size = strcspn(line, " \t=");
    g_autofree char *key = g_strdelimit(g_ascii_strdown(line, (gssize)size), "_", '-');
    char *value = g_strchug(line + size);
    value = g_strchug(value + (*value == '='));
    if (strcmp(key, "version") == 0)
        return g_ascii_strtoll(value, NULL, 10) == CAMPAIGN_VERSION ||
               tr_fail(error, TR_ERROR_INPUT,
                       "this treering reads campaigns of version %d, not '%s'", CAMPAIGN_VERSION,
                       value);
    if (p->benchmarks->len > 0)
        return tr_benchmark_set(p->benchmarks->pdata[p->benchmarks->len - 1], key, value, error);
    g_autoptr(tr_benchmark) trial = tr_benchmark_new(""); /* so that an error gets this line */
    g_array_append_vals(p->common, &(tr_pair){g_strdup(key), g_strdup(value)}, 1);
    return tr_benchmark_set(trial, key, value, error);
}

GPtrArray *tr_read_campaign(const char *path, GError **error)
{
    g_autoptr(tr_stream) in = tr_stream_open(path, NULL, error);
    g_autoptr(GArray) common = tr_pairs_new();
    g_autoptr(GPtrArray) benchmarks =
        g_ptr_array_new_with_free_func((GDestroyNotify)tr_benchmark_free);
    parser p = {path, common, benchmarks};
    if (!in)
        return NULL;
    bool ok = true;
    size_t lines = 0;
    for (tr_str line; ok && tr_stream_line(in, &line);) {
        line = tr_str_trim(line);
        ok = ++lines <= MAX_LINES ||
             tr_fail(error, TR_ERROR_INPUT, "more lines than the limit of %d", MAX_LINES);
        ok = ok &&
             (line.size == 0 || *line.at == '#' || *line.at == ';' || read_line(&p, line, error));
    }
    g_autofree char *stem = g_path_get_basename(path);
    stem[strcspn(stem + 1, ".") + 1] = '\0';
    ok = ok && (benchmarks->len > 0 || start_benchmark(&p, stem, error));
    if (!ok)
        tr_stream_blame(in, error);
    return ok && tr_stream_ok(in, error) ? g_steal_pointer(&benchmarks) : NULL;
}
