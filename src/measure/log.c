#include "measure/log.h"

#include "base/number.h"
#include "base/secrets.h"
#include "base/stream.h"
#include "base/tally.h"
#include "base/text.h"
#include "measure/rank_protocol.h"

enum { TAIL_BYTES = 4096 };

static void match_figure(const tr_figure *figure, tr_str line, double *value)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match_full(figure->pattern, line.at, (gssize)line.size, 0, 0, &match, NULL))
        return;
    g_autofree char *text = g_match_info_fetch(match, 1);
    double number = 0;
    if (text && tr_parse_number(tr_str_trim(tr_str_of(g_strdelimit(text, "Dd", 'e'))),
                                &number)) /* Fortran's 1.5D+02 */
        *value = number;
}

tr_log tr_read_log(const char *path, const GArray *figures)
{
    tr_log log = {tr_missing_values(figures->len + 1), g_string_new(NULL)};
    g_autoptr(tr_stream) in = path ? tr_stream_open(path, NULL, NULL) : NULL;
    for (tr_str line; in && tr_stream_line(in, &line);) {
        for (size_t i = 0; i < figures->len; i++)
            match_figure(&g_array_index(figures, tr_figure, i), line, &log.figures[i]);
        log.has_kokkos_report |= tr_str_holds(line, "BEGIN KOKKOS PROFILING REPORT");
        log.has_lost_report |= tr_str_holds(line, TR_RANK_CANNOT_REPORT);
        if (log.tail->len > 4 * (size_t)TAIL_BYTES)
            g_string_erase(log.tail, 0, (gssize)(log.tail->len - 2 * (size_t)TAIL_BYTES));
        g_string_append_c(g_string_append_len(log.tail, line.at, (gssize)line.size), '\n');
    }
    for (size_t i = 0; i < log.tail->len; i++)
        log.tail->str[i] = log.tail->str[i] ? log.tail->str[i] : ' ';
    /* Before the cut, which might part a secret from the name that marks it. */
    g_autofree char *clean = tr_redact(log.tail->str);
    g_string_assign(log.tail, clean + (strlen(clean) - MIN(strlen(clean), TAIL_BYTES)));
    return log;
}

void tr_log_clear(tr_log *log)
{
    g_free(log->figures);
    if (log->tail)
        g_string_free(log->tail, true);
}

char *tr_quote_last_line(const char *path)
{
    enum { LONGEST_QUOTE = 200 };
    g_autoptr(GArray) no_figures = g_array_new(false, false, sizeof(tr_figure));
    g_auto(tr_log) log = tr_read_log(path, no_figures);
    const char *tail = g_strchomp(log.tail->str), *line = strrchr(tail, '\n');
    g_autofree char *quote = tr_text_shorten(line ? line + 1 : tail, LONGEST_QUOTE);
    return strpbrk(quote, G_CSET_a_2_z G_CSET_A_2_Z) ? g_strdup_printf(" after '%s'", quote)
                                                     : g_strdup("");
}
