#include "formats/table/roles.h"

#include "base/date.h"
#include "base/text.h"
#include "data/vocabulary/labels.h"
#include "formats/table/spellings.h"
#include "formats/table/tidy.h"

static bool is_given(const GPtrArray *names)
{
    return names && names->len > 0;
}

static bool is_text(const tr_sheet_column *column)
{
    return column->survey.texts > column->survey.numbers;
}

static bool is_empty(const tr_sheet_column *column)
{
    return column->survey.texts + column->survey.numbers == 0;
}

static bool varies(const tr_sheet_column *column)
{
    for (size_t row = 1; row < column->cells->len; row++)
        if (strcmp(tr_sheet_cell(column, row), tr_sheet_cell(column, 0)) != 0)
            return true;
    return false;
}

/* Where a spreadsheet may have grouped the thousands, "1.024" is whole. */
static bool is_whole(const tr_sheet *sheet, const tr_sheet_column *column)
{
    bool may_group = sheet->separator == ';' || sheet->separator == '\t';
    return (may_group ? column->survey.sure_fractions : column->survey.fractions) == 0 &&
           !column->survey.with_unit && !column->survey.with_clock;
}

bool tr_sheet_is_count(const tr_sheet *sheet, const tr_sheet_column *column)
{
    return column->meaning.category == TR_CATEGORY_COUNT && is_whole(sheet, column);
}

static bool take_named(const tr_sheet *sheet, const char *name, tr_role role, GError **error)
{
    g_autofree char *heading = tr_sheet_heading(name);
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (size_t c = 0; c < sheet->columns->len; c++) {
        tr_sheet_column *column = tr_sheet_column_at(sheet, c);
        g_ptr_array_add(known, column->heading);
        if (g_ascii_strcasecmp(column->heading, heading) == 0) {
            column->role = role;
            return true;
        }
    }
    tr_fail_unknown(error, "column", name, known);
    g_prefix_error(error, "%zu: ", sheet->line);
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

bool tr_sheet_check_headings(const tr_sheet *sheet, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t c = 0; c < sheet->columns->len; c++) {
        tr_sheet_column *column = tr_sheet_column_at(sheet, c);
        bool is_index = !*column->heading && c == 0 && column->survey.texts == 0 &&
                        column->survey.fractions == 0;
        if (is_empty(column) || is_index)
            column->role = TR_ROLE_UNUSED;
        else if ((!*column->heading && column->survey.numbers > 0) ||
                 !g_hash_table_add(seen, column->heading))
            return tr_sheet_fail_headings(
                error, sheet,
                "column %zu needs a heading of its own; --headings names them all anew", c + 1);
    }
    return true;
}

/* Ranks and threads are numbered without gaps. 1, 2, 4, 8 under "thread" count them. */
static bool numbers_locations(const tr_sheet_column *column)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    double least = INFINITY, most = 0;
    tr_cell_number number;
    for (size_t row = 0; row < column->cells->len; row++) {
        if (!tr_cell_read(tr_sheet_cell(column, row), '.', &number))
            continue;
        g_hash_table_add(seen, column->cells->pdata[row]);
        least = fmin(least, number.value);
        most = fmax(most, number.value);
    }
    return column->meaning.category != TR_CATEGORY_COUNT || least == 0 ||
           most - least + 1 <= g_hash_table_size(seen);
}

static bool has_label(const tr_sheet *sheet, tr_label label)
{
    for (size_t c = 0; c < sheet->columns->len; c++)
        if (tr_name_is(label, tr_sheet_column_at(sheet, c)->heading))
            return true;
    return false;
}

static void take_labels(const tr_sheet *sheet)
{
    static const struct {
        tr_label label;
        tr_role role;
    } LABELS[] = {
        {TR_LABEL_PATH, TR_ROLE_REGION},      {TR_LABEL_RANK, TR_ROLE_RANK},
        {TR_LABEL_THREAD, TR_ROLE_THREAD},    {TR_LABEL_METRIC, TR_ROLE_METRIC},
        {TR_LABEL_UNIT, TR_ROLE_UNIT},        {TR_LABEL_MODULE, TR_ROLE_MODULE},
        {TR_LABEL_SOURCE_FILE, TR_ROLE_FILE}, {TR_LABEL_DATE, TR_ROLE_DATE},
        {TR_LABEL_REMARK, TR_ROLE_UNUSED},
    };
    bool has_regions = tr_sheet_find(sheet, TR_ROLE_REGION) || has_label(sheet, TR_LABEL_PATH) ||
                       has_label(sheet, TR_LABEL_REGION) || has_label(sheet, TR_LABEL_NAME),
         has_commits = has_label(sheet, TR_LABEL_COMMIT);
    for (size_t i = 0; i < G_N_ELEMENTS(LABELS); i++) {
        tr_role role =
            LABELS[i].role == TR_ROLE_DATE && !has_commits ? TR_ROLE_UNUSED : LABELS[i].role;
        bool is_taken = role != TR_ROLE_UNUSED && tr_sheet_find(sheet, role);
        if ((role == TR_ROLE_MODULE || role == TR_ROLE_FILE) && !has_regions)
            continue; /* then a library is one of several that were tried */
        for (size_t c = 0; !is_taken && c < sheet->columns->len; c++) {
            tr_sheet_column *column = tr_sheet_column_at(sheet, c);
            if (column->role != TR_ROLE_UNKNOWN || !tr_name_is(LABELS[i].label, column->heading) ||
                ((role == TR_ROLE_RANK || role == TR_ROLE_THREAD) && !numbers_locations(column)))
                continue;
            column->role = role;
            is_taken = role != TR_ROLE_UNUSED;
        }
    }
}

/* A time or a rate that cannot be read is an error, or another column would stand in for it. */
static bool has_odd_numbers(const tr_sheet_column *column)
{
    const char *first = tr_sheet_cell(column, 0);
    return column->meaning.category <= TR_CATEGORY_RATE &&
           g_ascii_isdigit(first[strspn(first, "~<>")]) &&
           isnan(tr_parse_date(first, TR_DAY_FIRST)) && isnan(tr_parse_date(first, TR_MONTH_FIRST));
}

static void take_meanings(const tr_sheet *sheet, const tr_table_opts *opts)
{
    bool has_paths = tr_sheet_find(sheet, TR_ROLE_REGION);
    for (size_t c = 0; c < sheet->columns->len; c++) {
        tr_sheet_column *column = tr_sheet_column_at(sheet, c);
        tr_category category = column->meaning.category;
        bool is_setting = category == TR_CATEGORY_COUNT
                              ? tr_sheet_is_count(sheet, column) && !is_text(column)
                              : tr_is_setting(category);
        if (column->role != TR_ROLE_UNKNOWN || tr_name_is(TR_LABEL_REGION, column->heading))
            continue;
        if (has_paths && strcmp(column->heading, "depth") == 0)
            column->role = TR_ROLE_UNUSED; /* of the path, as treering writes it */
        else if (is_setting && !is_given(opts->parameters))
            column->role = TR_ROLE_PARAMETER;
        else if (tr_is_result(category) &&
                 (column->survey.numbers > 0 || has_odd_numbers(column)) && !is_given(opts->values))
            column->role = TR_ROLE_VALUE;
    }
}

/* Whether the names in a column are like those of a run's parts, or of ways to run it. */
typedef struct {
    bool are_parts, are_variants;
} likeness;

static likeness judge_names(const tr_sheet_column *column)
{
    enum { MAX_JUDGED = 200 };
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) phases = g_hash_table_new(NULL, NULL);
    size_t parts = 0, variants = 0;
    bool has_root = false;
    for (size_t row = 0; row < column->cells->len && g_hash_table_size(names) < MAX_JUDGED; row++) {
        char *name = column->cells->pdata[row];
        if (!g_hash_table_add(names, name))
            continue;
        const char *phase = tr_phase_in(name);
        parts += phase && g_hash_table_add(phases, (char *)phase);
        variants += tr_names_variant(name);
        has_root |= strcmp(name, "main") == 0 || tr_name_is(TR_LABEL_TOTAL, name);
    }
    size_t count = g_hash_table_size(names);
    return (likeness){has_root || (parts > 1 && 2 * parts >= count) || tr_path_separator(column),
                      !has_root && parts < 2 && count > 1 && 2 * variants >= count};
}

static bool is_sweep(const tr_sheet *sheet)
{
    for (size_t c = 0; c < sheet->columns->len; c++) {
        const tr_sheet_column *column = tr_sheet_column_at(sheet, c);
        tr_category category = column->meaning.category;
        if (column->role == TR_ROLE_PARAMETER &&
            (category == TR_CATEGORY_COUNT || category == TR_CATEGORY_SIZE) && varies(column))
            return true;
    }
    return false;
}

/* Regions are added up. In a sweep a column of text more often names what was tried, so there its
 * heading or its cells have to say that it holds regions. */
static bool find_region(const tr_sheet *sheet, GError **error)
{
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    tr_sheet_column *labelled = NULL, *named = NULL, *other = NULL;
    bool in_sweep = is_sweep(sheet);
    for (size_t c = sheet->columns->len; c-- > 0;) {
        tr_sheet_column *column = tr_sheet_column_at(sheet, c);
        bool is_labelled = tr_name_is(TR_LABEL_REGION, column->heading),
             is_named = tr_name_is(TR_LABEL_NAME, column->heading);
        if (column->role != TR_ROLE_UNKNOWN || !(is_labelled || is_named || is_text(column)))
            continue;
        likeness like = in_sweep ? judge_names(column) : (likeness){.are_parts = true};
        if (is_labelled && !like.are_variants)
            labelled = column;
        else if (is_named && (like.are_parts || !varies(column)))
            named = column;
        else if (like.are_parts)
            g_ptr_array_insert(others, 0, (other = column)->heading);
    }
    g_autofree char *list = tr_text_list(others, 6);
    if (!labelled && !named && others->len > 1)
        return tr_sheet_fail_headings(
            error, sheet,
            "any of the columns %s could name the regions; say which with "
            "--region-column, or give them to --param-columns",
            list);
    if (!labelled && !named && other)
        tr_note(sheet->notes, "took the column '%s' for the regions", other->heading);
    if (labelled || named || other)
        (labelled ? labelled : named ? named : other)->role = TR_ROLE_REGION;
    return true;
}

/* A parameter is a run's, so most rows share their value with another region. */
static bool is_shared_by_regions(const tr_sheet_column *column, const tr_sheet_column *regions)
{
    g_autoptr(GHashTable) owners = g_hash_table_new(g_str_hash, g_str_equal); /* NULL if shared */
    size_t rows = column->cells->len, shared = 0;
    for (size_t row = 0; row < rows; row++) {
        char *cell = column->cells->pdata[row], *owner = NULL;
        const char *region = tr_sheet_cell(regions, row);
        bool is_new = !g_hash_table_lookup_extended(owners, cell, NULL, (void **)&owner);
        g_hash_table_insert(owners, cell,
                            is_new || g_strcmp0(owner, region) == 0 ? (char *)region : NULL);
    }
    for (size_t row = 0; row < rows; row++)
        shared +=
            *tr_sheet_cell(column, row) && !g_hash_table_lookup(owners, column->cells->pdata[row]);
    return 10 * shared >= 9 * rows;
}

/* Each value of a setting comes back. That of a measurement seldom does. */
static bool recurs(const tr_sheet_column *column)
{
    g_autoptr(GHashTable) once = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) again = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t row = 0; row < column->cells->len; row++)
        if (!g_hash_table_add(once, column->cells->pdata[row]))
            g_hash_table_add(again, column->cells->pdata[row]);
    return 5 * g_hash_table_size(again) >= 4 * g_hash_table_size(once);
}

/* Where the columns that are known lie. */
typedef struct {
    const tr_sheet_column *regions; /* NULL unless there are several */
    size_t first_parameter, first_value,
        first_main; /* the last is a time or a rate; past the end if none */
    size_t last_unknown;
    bool has_sweep; /* a count or a size varies */
} surroundings;

static surroundings look_around(const tr_sheet *sheet)
{
    const tr_sheet_column *regions = tr_sheet_find(sheet, TR_ROLE_REGION);
    size_t none = sheet->columns->len;
    surroundings s = {regions && varies(regions) ? regions : NULL, none, none, none,
                      .has_sweep = is_sweep(sheet)};
    for (size_t c = 0; c < none; c++) {
        const tr_sheet_column *column = tr_sheet_column_at(sheet, c);
        if (column->role == TR_ROLE_PARAMETER)
            s.first_parameter = MIN(s.first_parameter, c);
        if (column->role == TR_ROLE_VALUE)
            s.first_value = MIN(s.first_value, c);
        if (column->role == TR_ROLE_VALUE && column->meaning.category <= TR_CATEGORY_VALUE)
            s.first_main = MIN(s.first_main, c);
        s.last_unknown = column->role == TR_ROLE_UNKNOWN && !is_text(column) ? c : s.last_unknown;
    }
    return s;
}

/* People write what they set before what they measure, and in whole numbers. */
static bool is_parameter(const tr_sheet *sheet, size_t c, const surroundings *s)
{
    const tr_sheet_column *column = tr_sheet_column_at(sheet, c);
    if (!is_text(column) && s->first_value == sheet->columns->len && c == s->last_unknown)
        return false;
    if (s->regions)
        return is_shared_by_regions(column, s->regions);
    if (is_text(column) || tr_name_is(TR_LABEL_CIRCUMSTANCE, column->heading))
        return true;
    bool says_so = false, has_main = s->first_main < sheet->columns->len;
    if (tr_phase_in(column->heading) || tr_repeat_in(column->heading, &says_so) >= 0)
        return false;
    if (recurs(column) && (has_main || c < s->first_parameter || is_whole(sheet, column)))
        return true;
    return is_whole(sheet, column) && c < (has_main ? s->first_main : s->first_value) &&
           (has_main || !s->has_sweep || c < s->first_parameter ||
            column->meaning.category == TR_CATEGORY_AMOUNT);
}

static void guess_roles(const tr_sheet *sheet, const tr_table_opts *opts)
{
    static const char *const TAKEN[] = {[TR_ROLE_UNUSED] = "left out",
                                        [TR_ROLE_PARAMETER] = "took for parameters",
                                        [TR_ROLE_VALUE] = "took for values"};
    g_autoptr(GPtrArray) guessed = g_ptr_array_new();
    surroundings s = look_around(sheet);
    bool is_doubtful = false;
    for (size_t c = 0; c < sheet->columns->len; c++) {
        tr_sheet_column *column = tr_sheet_column_at(sheet, c);
        if (column->role != TR_ROLE_UNKNOWN)
            continue;
        column->role = !is_given(opts->parameters) && is_parameter(sheet, c, &s) ? TR_ROLE_PARAMETER
                       : is_text(column) || is_given(opts->values)               ? TR_ROLE_UNUSED
                                                                                 : TR_ROLE_VALUE;
        s.first_value = column->role == TR_ROLE_VALUE ? MIN(s.first_value, c) : s.first_value;
        g_ptr_array_add(guessed, column);
        is_doubtful |= column->role != TR_ROLE_VALUE || s.has_sweep; /* or else all are one run's */
    }
    g_autoptr(GString) report = g_string_new(NULL);
    for (tr_role role = TR_ROLE_UNUSED; role <= TR_ROLE_VALUE; role++) {
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        for (size_t i = 0; i < guessed->len; i++)
            if (((tr_sheet_column *)guessed->pdata[i])->role == role)
                g_ptr_array_add(names, ((tr_sheet_column *)guessed->pdata[i])->heading);
        g_autofree char *list = tr_text_list(names, 6);
        if (names->len > 0)
            g_string_append_printf(report, "%s: %s; ", TAKEN[role], list);
    }
    if (report->len > 0 && is_doubtful && !(is_given(opts->parameters) && is_given(opts->values)))
        tr_note(sheet->notes, "%s--param-columns and --value-columns change that", report->str);
}

bool tr_sheet_assign_roles(tr_sheet *sheet, const tr_table_opts *opts, GError **error)
{
    for (size_t c = 0; c < sheet->columns->len; c++) {
        tr_sheet_column *column = tr_sheet_column_at(sheet, c);
        tr_sheet_survey(sheet, column);
        if (is_empty(column) && !opts->region &&
            (tr_name_is(TR_LABEL_PATH, column->heading) ||
             tr_name_is(TR_LABEL_REGION, column->heading)))
            return tr_sheet_fail_headings(error, sheet, "the column '%s' is empty",
                                          column->heading);
    }
    if (!take_options(sheet, opts, error) || !tr_sheet_check_headings(sheet, error))
        return false;
    take_labels(sheet);
    take_meanings(sheet, opts);
    if (!tr_sheet_find(sheet, TR_ROLE_REGION) && !find_region(sheet, error))
        return false;
    guess_roles(sheet, opts);
    if (!tr_sheet_find(sheet, TR_ROLE_VALUE))
        return tr_sheet_fail_headings(
            error, sheet,
            "no column of this table holds measurements; name one with --value-columns");
    return tr_sheet_settle_marks(sheet, opts->decimal_mark, error);
}
