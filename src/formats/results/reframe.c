/* ReFrame's performance logs. Since version 4 they are tables with a heading, with the columns
 * NAME_value and NAME_unit, or perf_var, perf_value and perf_unit. Before that, each line was
 * "DATE|reframe VERSION|TEST on SYSTEM using ENVIRONMENT|jobid=7|NAME=VALUE|ref=...|UNIT", in an
 * order that sites changed. */
#include "base/date.h"
#include "base/number.h"
#include "base/text.h"
#include "formats/results/harness.h"

typedef struct {
    tr_ledger *ledger;
    char **headings; /* NULL in the old layout */
    char separator[2];
    char *job; /* the lines of one job and test are one entry, which is drafted */
    tr_stamp stamp;
} parser;

static void close_entry(parser *p)
{
    if (p->job)
        tr_draft_commit(p->ledger, p->stamp, NULL);
    g_clear_pointer(&p->job, g_free);
}

/* False if the entry is open already. */
static bool open_entry(parser *p, const char *date, const char *test, const char *job)
{
    g_autofree char *key = g_strconcat(date ? date : "", "|", test, "|", job, NULL);
    if (g_strcmp0(p->job, key) == 0)
        return false;
    close_entry(p);
    p->job = g_steal_pointer(&key);
    p->stamp.date = date ? tr_parse_date(date, TR_ORDER_UNKNOWN) : NAN;
    return true;
}

static void draft_setting(const parser *p, const char *key, const char *value)
{
    if (value && strcmp(value, "None") != 0 && strcmp(value, "null") != 0)
        tr_draft_setting(p->ledger, tr_counts_ranks(key) ? "ranks" : key, value);
}

static void draft_pair(const parser *p, const char *pair)
{
    g_auto(GStrv) parts = g_strsplit(pair, "=", 2);
    if (parts[0] && parts[1] && strcmp(parts[0], "jobid") != 0)
        draft_setting(p, parts[0], parts[1]);
}

/* "Test %n=4 /1a2b3c4d @system:partition+gnu", or "Test on system:partition using gnu". With
 * `is_scaled`, the numbers that old versions append to a test's name are settings already. */
static void draft_test(const parser *p, const char *info, bool is_scaled)
{
    g_auto(GStrv) words = g_strsplit(info, " ", -1);
    if (!*words)
        return;
    for (char *last = NULL; is_scaled && (last = strrchr(*words, '_')) && last > *words &&
                            last[1] && !last[1 + strspn(last + 1, "0123456789")];)
        *last = '\0';
    tr_draft_setting(p->ledger, TR_BENCHMARK, *words);
    for (char **word = words + 1; *word; word++) {
        char *plus = **word == '@' ? strchr(*word, '+') : NULL;
        if (plus) {
            *plus = '\0';
            draft_setting(p, TR_MACHINE, *word + 1);
            draft_setting(p, "environ", plus + 1);
        } else if (**word == '%') {
            draft_pair(p, *word + 1);
        } else if (strcmp(*word, "on") == 0 || strcmp(*word, "using") == 0) {
            draft_setting(p, **word == 'o' ? TR_MACHINE : "environ", word[1]);
        }
    }
}

static void draft_value(const parser *p, const char *name, const char *text, const char *unit)
{
    double value = 0;
    if (name && text && tr_parse_number(tr_str_of(text), &value))
        tr_draft_gauge(p->ledger, tr_guess_gauge(name, g_strcmp0(unit, "None") == 0 ? NULL : unit),
                       value, NULL, 0);
}

static bool states_ranks(char **cells)
{
    static GRegex *ranks;
    for (; *cells; cells++)
        if (tr_text_matches(&ranks, "(^|,)num_(tasks|procs)=\\d", *cells))
            return true;
    return false;
}

/* The variable is the last pair before the reference, and the unit the next cell without a '='. */
static bool take_old_line(parser *p, char **cells)
{
    enum { DATE, VERSION, INFO, JOB };
    size_t count = g_strv_length(cells), variable = 0, unit = 0;
    for (size_t i = JOB; i < count && !g_str_has_prefix(cells[i], "ref="); i++)
        variable = strchr(cells[i], '=') ? i : variable;
    for (size_t i = count; variable > 0 && --i > variable;)
        unit = strchr(cells[i], '=') ? unit : i;
    if (variable == 0 || !g_str_has_prefix(cells[VERSION], "reframe "))
        return false;
    if (open_entry(p, cells[DATE], cells[INFO], cells[JOB])) {
        draft_test(p, cells[INFO], states_ranks(cells));
        for (size_t i = JOB; i < count; i++) {
            g_auto(GStrv) tags = g_strsplit(cells[i], ",", -1);
            for (char **tag = tags; *tag && i != variable && !g_str_has_prefix(cells[i], "ref=");
                 tag++)
                draft_pair(p, *tag);
        }
    }
    g_auto(GStrv) pair = g_strsplit(cells[variable], "=", 2);
    draft_value(p, pair[0], pair[1], unit > 0 ? cells[unit] : NULL);
    return true;
}

static const char *cell_under(const parser *p, char **cells, const char *heading)
{
    for (size_t i = 0; p->headings[i] && cells[i]; i++)
        if (strcmp(p->headings[i], heading) == 0)
            return cells[i];
    return NULL;
}

static bool take_row(parser *p, char **cells)
{
    static const char *const NAMES[] = {"info", "display_name", "name", "unique_name", NULL};
    static const char *const SETTINGS[] = {"num_tasks",         "num_tasks_per_node",
                                           "num_cpus_per_task", "num_gpus_per_node",
                                           "environ",           NULL};
    const char *test = NULL, *system = cell_under(p, cells, "system");
    for (size_t i = 0; !test && NAMES[i]; i++)
        test = cell_under(p, cells, NAMES[i]);
    if (!test || g_strv_length(cells) < g_strv_length(p->headings))
        return false;
    if (!cell_under(p, cells, "perf_var"))
        close_entry(p);
    if (open_entry(p, cell_under(p, cells, "job_completion_time"), test,
                   cell_under(p, cells, "jobid"))) {
        g_autofree char *machine =
            system ? g_strjoin(":", system, cell_under(p, cells, "partition"), NULL) : NULL;
        for (size_t i = 0; SETTINGS[i]; i++)
            draft_setting(p, SETTINGS[i], cell_under(p, cells, SETTINGS[i]));
        draft_setting(p, TR_MACHINE, machine);
        draft_test(p, test, false);
    }
    for (size_t i = 0; p->headings[i]; i++) {
        if (!g_str_has_suffix(p->headings[i], "_value"))
            continue;
        g_autofree char *name =
                            g_strndup(p->headings[i], strlen(p->headings[i]) - strlen("_value")),
                        *unit = g_strconcat(name, "_unit", NULL);
        draft_value(p, strcmp(name, "perf") == 0 ? cell_under(p, cells, "perf_var") : name,
                    cells[i], cell_under(p, cells, unit));
    }
    return true;
}

static bool is_heading(tr_str line)
{
    return tr_str_holds(line, "job_completion_time") && tr_str_holds(line, "_value") &&
           !tr_str_holds(line, " ");
}

static bool take_line(parser *p, tr_str line)
{
    enum { MAX_CELLS = 4096 };
    g_autofree char *text = g_utf8_make_valid(line.at, (gssize)line.size);
    if (is_heading(line))
        *p->separator = strchr(text, '|') ? '|' : ',';
    g_auto(GStrv) cells = g_strsplit(text, p->separator, MAX_CELLS);
    if (!is_heading(line))
        return p->headings ? take_row(p, cells) : take_old_line(p, cells);
    g_strfreev(p->headings);
    p->headings = g_steal_pointer(&cells);
    return true;
}

static bool import_reframe(tr_ledger *ledger, tr_source *source, GError **error)
{
    parser p = {ledger, .separator = "|", .stamp = TR_NO_STAMP};
    bool ok = true;
    for (tr_str line; ok && tr_stream_line(source->in, &line);)
        ok = tr_str_trim(line).size == 0 ||
             (!tr_stream_line_is_open(source->in) && take_line(&p, line)) ||
             tr_fail_at(error, source->in, "expected a whole line of ReFrame's log, found '%.*s'",
                        TR_STR_ARG(line));
    close_entry(&p);
    g_strfreev(p.headings);
    return ok && tr_stream_ok(source->in, error);
}

static bool read_reframe(tr_source *source, GError **error)
{
    return tr_read_harness(source, import_reframe, NULL, error);
}

static bool sniff_reframe(const char *path G_GNUC_UNUSED, tr_str head)
{
    tr_str line = tr_str_take_until(&head, '\n');
    return (is_heading(line) && *line.at != '{') ||
           (tr_str_holds(line, "|reframe ") && tr_str_holds(line, "|ref=") &&
            g_ascii_isdigit(*line.at));
}

const tr_reader tr_reader_reframe = {.name = "reframe",
                                     .holds = "a performance log of ReFrame",
                                     .sniff = sniff_reframe,
                                     .read = read_reframe,
                                     .import = import_reframe};
