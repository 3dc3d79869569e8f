/* A table with a row for each value: its commit, date and benchmark. Further columns are settings.
 */
#include "base/csv.h"

#include "base/date.h"
#include "base/number.h"
#include "base/text.h"
#include "formats/headings.h"
#include "formats/results/importers.h"
#include "formats/table/cells.h"

enum { COMMIT, VALUE, BENCHMARK, DATE, MACHINE, METRIC, UNIT, REGION, ROLES, SETTING = ROLES };
enum { ABSENT = G_MAXINT, MAX_TITLE_ROWS = 50 };

static const char *const HEADINGS[ROLES] = {
    [COMMIT] = "^#? *(git[_ ]?)?(commit|sha|hash|revision)([_ ]?(id|hash|sha))?$",
    [VALUE] = "^(value|result|measurement)( *[[(].*[])])?$",
    [BENCHMARK] = "^(benchmark|test|name|series)([_ ]?name)?$",
    [DATE] = "^#? *(commit[_ ]?)?(date|timestamp|date[_ ]?time)$",
    [MACHINE] = "^(machine|host|hostname|cluster)$",
    [METRIC] = "^(metric|measure)$",
    [UNIT] = "^units?$",
    [REGION] = "^(region|path)$",
};

typedef struct {
    tr_csv *csv;
    GStrv headings;
    size_t width, column[ROLES];
    char decimal_mark;
    tr_date_order order;
} table;

static void clear_table(table *t)
{
    g_clear_pointer(&t->csv, tr_csv_free);
    g_clear_pointer(&t->headings, g_strfreev);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(table, clear_table)

static const char *cell(const table *t, int role)
{
    return tr_csv_cell(t->csv, t->column[role]);
}

static bool takes_as_headings(table *t)
{
    static GRegex *patterns[ROLES];
    for (int role = 0; role < ROLES; role++) {
        t->column[role] = ABSENT;
        for (size_t c = t->csv->starts->len; c-- > 0;)
            t->column[role] =
                tr_text_matches(&patterns[role], HEADINGS[role], tr_csv_cell(t->csv, c))
                    ? c
                    : t->column[role];
        if (role <= VALUE && t->column[role] == ABSENT)
            return false;
    }
    t->width = t->csv->starts->len;
    t->headings = g_new0(char *, t->width + 1);
    for (size_t c = 0; c < t->width; c++)
        t->headings[c] = g_strdup(tr_csv_cell(t->csv, c));
    return true;
}

/* Leaves the table at its row of headings. */
static bool open_table(table *t, tr_str text)
{
    bool is_text = !memchr(text.at, '\0', MIN(text.size, TR_HEAD_BYTES));
    for (const char *separator = ",;\t|"; is_text && *separator; separator++) {
        t->csv = tr_csv_new(text, *separator);
        while (t->csv->line < MAX_TITLE_ROWS && tr_csv_next(t->csv))
            if (t->csv->starts->len > 1 && t->csv->starts->len < 1000 && takes_as_headings(t))
                return true;
        clear_table(t);
    }
    return false;
}

bool tr_is_results_csv(tr_str head)
{
    g_auto(table) t = {0};
    return open_table(&t, head);
}

/* Passes over empty rows, comments, rules, and the headings of files that were joined. */
static bool next_row(const table *t)
{
    while (tr_csv_next(t->csv)) {
        const char *commit = cell(t, COMMIT), *first = tr_csv_cell(t->csv, 0);
        bool is_filler =
            !commit[strspn(commit, "-=:")] && !cell(t, VALUE)[strspn(cell(t, VALUE), "-=:")];
        if (!is_filler && !(*first == '#' && (first[1] == ' ' || t->csv->starts->len == 1)) &&
            g_ascii_strcasecmp(commit, t->headings[t->column[COMMIT]]) != 0)
            return true;
    }
    return false;
}

/* Which of two ways to read a column fit all its cells, and whether they make a difference. */
typedef struct {
    bool fails[2], differ;
} doubt;

static void weigh(doubt *d, double first, double second)
{
    d->fails[0] |= isnan(first) && !isnan(second);
    d->fails[1] |= isnan(second) && !isnan(first);
    d->differ |= first < second || first > second;
}

static double read_value(const char *text, char decimal_mark)
{
    tr_cell_number number;
    return tr_cell_read(text, decimal_mark, &number) ? number.value : NAN;
}

/* Of "1.234" and of commas between the cells, the point is the decimal mark beyond doubt. */
static bool settle_spellings(table *t, tr_str text, const char *path, GError **error)
{
    g_auto(table) ahead = {0};
    doubt marks = {0}, orders = {0};
    bool has_comma = false;
    open_table(&ahead, text);
    while (next_row(&ahead)) {
        has_comma |= strchr(cell(&ahead, VALUE), ',') != NULL;
        weigh(&marks, read_value(cell(&ahead, VALUE), '.'), read_value(cell(&ahead, VALUE), ','));
        weigh(&orders, tr_parse_date(cell(&ahead, DATE), TR_DAY_FIRST),
              tr_parse_date(cell(&ahead, DATE), TR_MONTH_FIRST));
    }
    bool is_open = marks.differ && !marks.fails[0] && !marks.fails[1] && has_comma;
    t->decimal_mark =
        has_comma && (marks.fails[0] || (is_open && t->csv->separator == ';')) ? ',' : '.';
    t->order = orders.fails[TR_DAY_FIRST] ? TR_MONTH_FIRST : TR_DAY_FIRST;
    if (is_open && t->csv->separator != ';')
        return tr_fail(error, TR_ERROR_INPUT,
                       "%s: the commas in the values may mark decimals or thousands; write them "
                       "with points, and ungrouped",
                       path);
    return !orders.differ || orders.fails[0] || orders.fails[1] ||
           tr_fail(error, TR_ERROR_INPUT,
                   "%s: the dates may have the day or the month first; write them as 2026-01-31",
                   path);
}

static int role_of(const table *t, size_t column)
{
    int role = 0;
    while (role < ROLES && t->column[role] != column)
        role++;
    return role;
}

/* Without the quote with which an export keeps a spreadsheet from running a name. */
static const char *unguarded(const char *text)
{
    return text + (*text == '\'' && text[1] && strchr("=+-@", text[1]));
}

/* A space that does not break looks like any other, so it must not start a series of its own. */
static void draft_cell(tr_ledger *ledger, const char *key, const char *text)
{
    g_autoptr(GString) plain = g_string_new(unguarded(text));
    g_string_replace(plain, "\u00a0", " ", 0);
    tr_draft_setting(ledger, key, g_strstrip(plain->str));
}

static bool add_new_kind(tr_ledger *ledger, const table *t, tr_stamp stamp, tr_cell_number number,
                         GError **error)
{
    for (size_t c = 0; c < t->width; c++)
        if (role_of(t, c) == SETTING && *t->headings[c]) {
            g_autofree char *key = g_utf8_strdown(t->headings[c], -1);
            draft_cell(ledger, key, tr_csv_cell(t->csv, c));
        }
    if (t->column[BENCHMARK] != ABSENT && !*cell(t, BENCHMARK))
        return tr_fail(error, TR_ERROR_INPUT, "the row has no benchmark");
    draft_cell(ledger, TR_BENCHMARK, cell(t, BENCHMARK));
    draft_cell(ledger, TR_MACHINE, cell(t, MACHINE));
    tr_str in_heading = tr_unit_in_brackets(t->headings[t->column[VALUE]]);
    g_autofree char *unit = *number.unit || !in_heading.at
                                ? g_strdup(*number.unit ? number.unit : cell(t, UNIT))
                                : tr_str_dup(in_heading);
    tr_gauge gauge = tr_guess_gauge(*cell(t, METRIC) ? unguarded(cell(t, METRIC)) : "value", unit);
    bool is_region = *cell(t, REGION);
    if (is_region)
        tr_draft_region(ledger, TR_NO_NODE, unguarded(cell(t, REGION)));
    tr_draft_gauge(ledger, gauge, is_region ? NAN : number.value, &number.value, is_region);
    return tr_draft_commit(ledger, stamp, error);
}

typedef struct {
    GHashTable *kinds;      /* an entry's number, by the one cell that tells rows apart; or NULL */
    GHashTable *depths;     /* each commit's place in the file */
    GString *commit, *date; /* of the last row */
    tr_stamp stamp;
} memory;

static bool read_stamp(const table *t, memory *m, GError **error)
{
    if (strcmp(m->date->str, cell(t, DATE)) != 0)
        m->stamp.date = tr_parse_date(g_string_assign(m->date, cell(t, DATE))->str, t->order);
    if (isnan(m->stamp.date) && t->column[DATE] != ABSENT)
        return tr_fail(error, TR_ERROR_INPUT,
                       "'%.60s' is not a date; write it as 2026-01-31 or 2026-01-31T12:00:00Z",
                       m->date->str);
    if (!*cell(t, COMMIT))
        return tr_fail(error, TR_ERROR_INPUT, "the row has no commit");
    if (strcmp(m->commit->str, cell(t, COMMIT)) != 0) {
        m->stamp.commit = g_string_assign(m->commit, cell(t, COMMIT))->str;
        if (!g_hash_table_contains(m->depths, m->commit->str))
            g_hash_table_insert(m->depths, g_strdup(m->commit->str),
                                GUINT_TO_POINTER(g_hash_table_size(m->depths)));
        m->stamp.lineage.depth = GPOINTER_TO_UINT(g_hash_table_lookup(m->depths, m->commit->str));
    }
    return true;
}

static bool add_row(tr_ledger *ledger, const table *t, memory *m, GError **error)
{
    tr_cell_number number;
    void *like = NULL;
    size_t cells = t->csv->starts->len;
    while (cells > t->width && !*tr_csv_cell(t->csv, cells - 1))
        cells--;
    if (t->csv->quote_is_open || (t->csv->is_open && cells <= t->column[VALUE]))
        return tr_fail(error, TR_ERROR_INPUT,
                       t->csv->quote_is_open ? "a quote is not closed" : "the last row is cut off");
    if (cells > t->width)
        return tr_fail(error, TR_ERROR_INPUT,
                       "%zu cells under %zu headings; put quotes around a name or a number that "
                       "has a '%c' in it",
                       cells, t->width, t->csv->separator);
    if (tr_cell_is_missing(cell(t, VALUE)))
        return true;
    if (!tr_cell_read(cell(t, VALUE), t->decimal_mark, &number))
        return tr_fail(error, TR_ERROR_INPUT, "the value '%.60s' is not a number", cell(t, VALUE));
    if (!read_stamp(t, m, error))
        return false;
    if (m->kinds && !*number.unit &&
        g_hash_table_lookup_extended(m->kinds, cell(t, BENCHMARK), NULL, &like)) {
        const tr_entry *first = tr_ledger_entry(ledger, GPOINTER_TO_UINT(like));
        tr_ledger_add(ledger, (tr_entry){m->stamp, first->setup, first->layout}, &number.value);
        return true;
    }
    if (m->kinds && !*number.unit)
        g_hash_table_insert(m->kinds, g_strdup(cell(t, BENCHMARK)),
                            GUINT_TO_POINTER(ledger->entries->len));
    return add_new_kind(ledger, t, m->stamp, number, error);
}

/* Commits of one date keep the order of the file, or its reverse if the newest comes first. */
static void turn_if_newest_first(tr_ledger *ledger, size_t first, double commits)
{
    tr_entry *entries = (tr_entry *)(void *)ledger->entries->data;
    size_t end = ledger->entries->len;
    for (size_t e = first; entries[first].stamp.date > entries[end - 1].stamp.date && e < end; e++)
        entries[e].stamp.lineage.depth = commits - 1 - entries[e].stamp.lineage.depth;
}

bool tr_import_csv(tr_ledger *ledger, tr_source *source, GError **error)
{
    tr_str text;
    g_auto(table) t = {.decimal_mark = '.'};
    if (!tr_stream_rest(source->in, &text, error) || !open_table(&t, text))
        return false;
    bool is_plain = t.csv->separator == ',' && !memchr(text.at, '"', text.size);
    g_auto(table) peek = {0};
    bool has_iso_dates =
        open_table(&peek, text) && next_row(&peek) && strspn(cell(&peek, DATE), "0123456789") >= 4;
    if ((!is_plain || !has_iso_dates) && !settle_spellings(&t, text, source->path, error))
        return false;
    bool is_narrow = t.width == 2U + (t.column[BENCHMARK] != ABSENT) + (t.column[DATE] != ABSENT) &&
                     !tr_unit_in_brackets(t.headings[t.column[VALUE]]).at;
    g_autoptr(GHashTable) kinds =
        is_narrow ? g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL) : NULL;
    g_autoptr(GHashTable) depths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) commit = g_string_new(NULL);
    g_autoptr(GString) date = g_string_new(NULL);
    memory m = {kinds, depths, commit, date, TR_NO_STAMP};
    size_t first = ledger->entries->len;
    while (next_row(&t))
        if (!add_row(ledger, &t, &m, error)) {
            g_prefix_error(error, "%s:%zu: ", source->path, t.csv->line);
            return false;
        }
    if (first == ledger->entries->len)
        return tr_fail(error, TR_ERROR_INPUT, "%s: there are no values below the headings",
                       source->path);
    turn_if_newest_first(ledger, first, g_hash_table_size(depths));
    return true;
}
