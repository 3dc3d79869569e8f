#include "formats/table/roles.h"

#include "base/text.h"
#include "formats/table/cells.h"

#define COUNT_OF "(n|num|number|no|#)?[ _.]?(of )?"
#define RANKS                                                                                      \
    "p|np|" COUNT_OF "(mpi[ _.]?)?(ranks|procs|processes|tasks)|nproc|jobsize|mpi.world.size"

/* Of two columns that claim a role for one, that which fits the earlier pattern gets it. */
static const struct {
    tr_role role;
    const char *pattern;
} HEADINGS[] = {
    {TR_ROLE_REGION, "^(call[ _-]?)?(path|stack)$"},
    {TR_ROLE_REGION, "^(region|function|kernel|timer|(sub)?routine|phase|section)([ _]?name)?$"},
    {TR_ROLE_REGION, "^(name|label)$"},
    {TR_ROLE_RANK, "^(mpi[ _.]?)?rank([ _]?id)?$"},
    {TR_ROLE_THREAD, "^(thread([ _]?id)?|tid)$"},
    {TR_ROLE_METRIC, "^metric([ _]?name)?$"},
    {TR_ROLE_UNIT, "^units?$"},
    {TR_ROLE_MODULE, "^(module|library)$"},
    {TR_ROLE_FILE, "^source[ _]?file$"},
    {TR_ROLE_UNUSED, "^(comments?|notes?|remarks?|description|date|date[ _]?time|time[ "
                     "_]?stamp|index|row|id|depth|unnamed: \\d+)$"},
    {TR_ROLE_PARAMETER,
     "^(" RANKS "|" COUNT_OF "(omp[ _](num_)?)?(threads|nodes|cores|cpus|gpus)|(problem[ "
     "_]?)?size|n|rep|repeat|repetition|run|trial|seed|(time[ _]?)?steps|version|commit"
     "|compiler|variant|backend|device|machine|cluster|system)$"},
    {TR_ROLE_VALUE, "time(?!r)|duration|elapsed|wall|seconds|(?<![a-z])(sec|[mun]s|value|calls|"
                    "visits|fom)(?![a-z])|\\(s\\)|bandwidth|throughput|flops|speed-?up|efficiency"},
};

static size_t pattern_of(const char *heading)
{
    static GRegex *compiled[G_N_ELEMENTS(HEADINGS)];
    size_t i = 0;
    while (i < G_N_ELEMENTS(HEADINGS) &&
           !tr_text_matches(&compiled[i], HEADINGS[i].pattern, heading))
        i++;
    return i;
}

tr_role tr_role_of_heading(const char *heading)
{
    size_t i = pattern_of(heading);
    return i < G_N_ELEMENTS(HEADINGS) ? HEADINGS[i].role : TR_ROLE_UNKNOWN;
}

bool tr_heading_counts_ranks(const char *heading)
{
    static GRegex *ranks;
    return tr_text_matches(&ranks, "^(" RANKS ")$", heading);
}

/* What a column's cells show. Rows are counted from 1, so that 0 is none. */
typedef struct {
    size_t numbers, texts, fractions;
    size_t only_point, only_comma,
        either; /* a row whose number needs that mark, or depends on it */
} survey;

static survey survey_of(const tr_sheet_column *column)
{
    survey s = {0};
    for (size_t row = column->cells->len; row-- > 0;) {
        const char *cell = tr_sheet_cell(column, row);
        tr_cell_number with_point, with_comma;
        if (tr_cell_is_missing(cell))
            continue;
        bool point = tr_cell_read(cell, '.', &with_point),
             comma = tr_cell_read(cell, ',', &with_comma);
        s.numbers += point || comma;
        s.texts += !point && !comma;
        s.fractions += (point || comma) && strpbrk(cell, ".,");
        s.only_point = point && !comma ? row + 1 : s.only_point;
        s.only_comma = comma && !point ? row + 1 : s.only_comma;
        s.either = point && comma && with_point.value != with_comma.value ? row + 1 : s.either;
    }
    return s;
}

static bool take_named(const tr_sheet *sheet, const char *name, tr_role role, GError **error)
{
    g_autofree char *heading = tr_sheet_heading(name);
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (size_t c = 0; c < sheet->columns->len; c++) {
        tr_sheet_column *column = sheet->columns->pdata[c];
        g_ptr_array_add(known, column->heading);
        if (g_ascii_strcasecmp(column->heading, heading) == 0) {
            column->role = role;
            return true;
        }
    }
    tr_fail_unknown(error, "column", name, known);
    g_prefix_error(error, "1: ");
    return false;
}

static bool take_options(const tr_sheet *sheet, const tr_table_opts *opts, GError **error)
{
    bool ok = !opts->region || take_named(sheet, opts->region, TR_ROLE_REGION, error);
    for (size_t i = 0; ok && opts->parameters && i < opts->parameters->len; i++)
        ok = take_named(sheet, opts->parameters->pdata[i], TR_ROLE_PARAMETER, error);
    for (size_t i = 0; ok && opts->values && i < opts->values->len; i++)
        ok = take_named(sheet, opts->values->pdata[i], TR_ROLE_VALUE, error);
    return ok;
}

static bool is_given(const GPtrArray *names)
{
    return names && names->len > 0;
}

static bool take_headings(const tr_sheet *sheet, const survey *surveys, const tr_table_opts *opts,
                          GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree size_t *patterns = g_new(size_t, sheet->columns->len + 1);
    for (size_t c = 0; c < sheet->columns->len; c++) {
        tr_sheet_column *column = sheet->columns->pdata[c];
        patterns[c] = pattern_of(column->heading);
        if (tr_role_of_heading(column->heading) == TR_ROLE_REGION &&
            surveys[c].numbers + surveys[c].texts == 0 && !opts->region)
            return tr_fail(error, TR_ERROR_INPUT, "1: the column '%s' is empty", column->heading);
        if (surveys[c].numbers + surveys[c].texts == 0 ||
            (!*column->heading && c == 0 && surveys[c].texts + surveys[c].fractions == 0))
            column->role = TR_ROLE_UNUSED; /* the second is the index that pandas and R write */
        else if ((!*column->heading && surveys[c].numbers > 0) ||
                 !g_hash_table_add(seen, column->heading))
            return tr_fail(error, TR_ERROR_INPUT, "1: column %zu needs a heading of its own",
                           c + 1);
    }
    for (size_t p = 0; p < G_N_ELEMENTS(HEADINGS); p++) {
        tr_role role = HEADINGS[p].role;
        bool is_closed = (role == TR_ROLE_PARAMETER && is_given(opts->parameters)) ||
                         (role == TR_ROLE_VALUE && is_given(opts->values));
        for (size_t c = 0; !is_closed && c < sheet->columns->len; c++) {
            tr_sheet_column *column = sheet->columns->pdata[c];
            if (patterns[c] == p && column->role == TR_ROLE_UNKNOWN &&
                (role < TR_ROLE_REGION || !tr_sheet_find(sheet, role)))
                column->role = role;
        }
    }
    return true;
}

static bool find_region(const tr_sheet *sheet, const survey *surveys, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    tr_sheet_column *found = NULL;
    for (size_t c = 0; c < sheet->columns->len; c++) {
        tr_sheet_column *column = sheet->columns->pdata[c];
        if (column->role == TR_ROLE_UNKNOWN && surveys[c].texts > surveys[c].numbers)
            g_ptr_array_add(names, (found = column)->heading);
    }
    g_autofree char *list = tr_text_list(names, 6);
    if (names->len > 1)
        return tr_fail(error, TR_ERROR_INPUT,
                       "1: any of the columns %s could name the regions; say which with "
                       "--region-column, or give them to --param-columns",
                       list);
    if (found) {
        found->role = TR_ROLE_REGION;
        tr_note(sheet->notes, "took the column '%s' for the regions", found->heading);
    }
    return true;
}

/* A parameter is a run's, so most rows share their value with another region. False also if there
 * is only one region to tell by, which `several` reports. */
static bool is_shared_by_regions(const tr_sheet_column *column, const tr_sheet_column *regions,
                                 bool *several)
{
    g_autoptr(GHashTable) owners = g_hash_table_new(g_str_hash, g_str_equal); /* NULL if shared */
    size_t rows = column->cells->len, shared = 0;
    *several = false;
    for (size_t row = 0; row < rows; row++) {
        char *cell = column->cells->pdata[row], *owner = NULL;
        const char *region = tr_sheet_cell(regions, row);
        bool is_new = !g_hash_table_lookup_extended(owners, cell, NULL, (void **)&owner);
        g_hash_table_insert(owners, cell,
                            is_new || g_strcmp0(owner, region) == 0 ? (char *)region : NULL);
        *several |= strcmp(region, tr_sheet_cell(regions, 0)) != 0;
    }
    for (size_t row = 0; row < rows; row++)
        shared +=
            *tr_sheet_cell(column, row) && !g_hash_table_lookup(owners, column->cells->pdata[row]);
    return 10 * shared >= 9 * rows;
}

static tr_role guess_role(const tr_sheet *sheet, size_t c, const survey *s,
                          const tr_table_opts *opts)
{
    bool is_text = s->texts > s->numbers, several = false, comes_first = true;
    bool is_shared = is_shared_by_regions(sheet->columns->pdata[c],
                                          tr_sheet_find(sheet, TR_ROLE_REGION), &several);
    for (size_t i = 0; i < c; i++)
        comes_first &= ((tr_sheet_column *)sheet->columns->pdata[i])->role != TR_ROLE_VALUE;
    bool is_parameter = several ? is_shared : is_text || (comes_first && s->fractions == 0);
    if (is_parameter && !is_given(opts->parameters) &&
        (is_text || tr_sheet_find(sheet, TR_ROLE_VALUE) || c + 1 < sheet->columns->len))
        return TR_ROLE_PARAMETER;
    return is_text || is_given(opts->values) ? TR_ROLE_UNUSED : TR_ROLE_VALUE;
}

static void guess_roles(const tr_sheet *sheet, const survey *surveys, const tr_table_opts *opts)
{
    static const char *const TAKEN[] = {[TR_ROLE_UNUSED] = "left out",
                                        [TR_ROLE_PARAMETER] = "took for parameters",
                                        [TR_ROLE_VALUE] = "took for values"};
    g_autoptr(GString) report = g_string_new(NULL);
    g_autofree bool *guessed = g_new0(bool, sheet->columns->len + 1);
    for (size_t c = 0; c < sheet->columns->len; c++) {
        tr_sheet_column *column = sheet->columns->pdata[c];
        guessed[c] = column->role == TR_ROLE_UNKNOWN;
        if (guessed[c])
            column->role = guess_role(sheet, c, &surveys[c], opts);
    }
    for (tr_role role = TR_ROLE_UNUSED; role <= TR_ROLE_VALUE; role++) {
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        for (size_t c = 0; c < sheet->columns->len; c++)
            if (guessed[c] && ((tr_sheet_column *)sheet->columns->pdata[c])->role == role)
                g_ptr_array_add(names, ((tr_sheet_column *)sheet->columns->pdata[c])->heading);
        g_autofree char *list = tr_text_list(names, 6);
        if (names->len > 0)
            g_string_append_printf(report, "%s: %s; ", TAKEN[role], list);
    }
    if (report->len > 0 && !(is_given(opts->parameters) && is_given(opts->values)))
        tr_note(sheet->notes, "%s--param-columns and --value-columns change that", report->str);
}

static bool has_numbers(const tr_sheet_column *column, const survey *s)
{
    return column->role == TR_ROLE_VALUE || column->role == TR_ROLE_RANK ||
           column->role == TR_ROLE_THREAD || (column->role == TR_ROLE_PARAMETER && s->texts == 0);
}

/* A column's own numbers tell its mark, or else those of the others. "1.234" between commas or in
 * JSON has a point; where decimal commas would fit, it may also be a thousand. */
static bool settle_marks(const tr_sheet *sheet, const survey *surveys, char given, GError **error)
{
    bool any_point = false, any_comma = false;
    for (size_t c = 0; c < sheet->columns->len; c++) {
        const tr_sheet_column *column = sheet->columns->pdata[c];
        any_point |= column->role == TR_ROLE_VALUE && surveys[c].only_point;
        any_comma |= has_numbers(column, &surveys[c]) && surveys[c].only_comma;
    }
    for (size_t c = 0; c < sheet->columns->len; c++) {
        tr_sheet_column *column = sheet->columns->pdata[c];
        const survey *s = &surveys[c];
        bool point = s->only_point || (!s->only_comma && any_point),
             comma = s->only_comma || (!s->only_point && any_comma);
        const char *doubtful = s->either ? tr_sheet_cell(column, s->either - 1) : "";
        column->decimal_mark = given ? given : comma && !point ? ',' : '.';
        if (given || !has_numbers(column, s) || point != comma)
            continue;
        if (s->only_point && s->only_comma)
            return tr_sheet_fail(error, sheet, MAX(s->only_point, s->only_comma) - 1,
                                 "the column '%s' has both '%s' and '%s'; use one decimal mark",
                                 column->heading, tr_sheet_cell(column, s->only_point - 1),
                                 tr_sheet_cell(column, s->only_comma - 1));
        if (s->either && (strchr(doubtful, ',') || sheet->separator == ';'))
            return tr_sheet_fail(error, sheet, s->either - 1,
                                 "'%s' could have a decimal mark or a separator of thousands; use "
                                 "--decimal point or --decimal comma",
                                 doubtful);
        if (s->either && sheet->separator && sheet->separator != ',')
            tr_note(sheet->notes,
                    "took the point in '%s' for a decimal mark; --decimal says otherwise",
                    doubtful);
    }
    return true;
}

bool tr_sheet_assign_roles(tr_sheet *sheet, const tr_table_opts *opts, GError **error)
{
    g_autofree survey *surveys = g_new(survey, sheet->columns->len + 1);
    for (size_t c = 0; c < sheet->columns->len; c++)
        surveys[c] = survey_of(sheet->columns->pdata[c]);
    if (!take_options(sheet, opts, error) || !take_headings(sheet, surveys, opts, error) ||
        (!tr_sheet_find(sheet, TR_ROLE_REGION) && !find_region(sheet, surveys, error)))
        return false;
    guess_roles(sheet, surveys, opts);
    if (!tr_sheet_find(sheet, TR_ROLE_VALUE))
        return tr_fail(
            error, TR_ERROR_INPUT,
            "1: no column of this table holds measurements; name one with --value-columns");
    return settle_marks(sheet, surveys, opts->decimal_mark, error);
}
