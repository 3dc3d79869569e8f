#include "formats/table/reshape.h"

#include "base/number.h"
#include "data/vocabulary/labels.h"
#include "formats/table/spellings.h"

/* Columns that hold one quantity, for the values of a parameter. */
typedef struct {
    GHashTable *set;
    GPtrArray *columns;
    GArray *keys; /* of int */
} spread;

static spread new_spread(void)
{
    return (spread){g_hash_table_new(NULL, NULL), g_ptr_array_new(),
                    g_array_new(false, false, sizeof(int))};
}

static void clear_spread(spread *s)
{
    g_hash_table_unref(s->set);
    g_ptr_array_unref(s->columns);
    g_array_unref(s->keys);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(spread, clear_spread)

static void add_to_spread(spread *s, tr_sheet_column *column, int key)
{
    g_hash_table_add(s->set, column);
    g_ptr_array_add(s->columns, column);
    g_array_append_val(s->keys, key);
}

static char *key_text(tr_sheet *sheet, const spread *s, size_t index)
{
    return g_string_chunk_insert_const(sheet->strings,
                                       tr_number_exact(g_array_index(s->keys, int, index)).text);
}

/* The sheet starts again without columns and rows, and the result has those that it had. */
static tr_sheet *take_contents(tr_sheet *sheet)
{
    tr_sheet *old = tr_sheet_new(), empty = *old;
    old->columns = sheet->columns;
    old->lines = sheet->lines;
    sheet->columns = empty.columns;
    sheet->lines = empty.lines;
    return old;
}

static void set_cell(const tr_sheet *sheet, size_t column, const char *text)
{
    tr_sheet_column_at(sheet, column)->cells->pdata[sheet->lines->len - 1] = (char *)text;
}

/* Each row becomes one for each spread column. The key and the value are the last two columns. */
static bool unpivot(tr_sheet *sheet, const spread *s, const char *key, const char *value,
                    GError **error)
{
    g_autoptr(tr_sheet) old = take_contents(sheet);
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    for (size_t c = 0; c < old->columns->len; c++) {
        tr_sheet_column *column = tr_sheet_column_at(old, c);
        if (column->role == TR_ROLE_UNUSED || g_hash_table_contains(s->set, column))
            continue;
        g_ptr_array_add(kept, column);
        tr_sheet_add_column(sheet, column->heading, NULL)->role = column->role;
    }
    bool ok = tr_sheet_add_column(sheet, key, error) && tr_sheet_add_column(sheet, value, error);
    for (size_t row = 0; ok && row < old->lines->len; row++) {
        for (size_t k = 0; ok && k < s->columns->len; k++) {
            const char *cell = tr_sheet_cell(s->columns->pdata[k], row);
            if (tr_cell_is_missing(cell))
                continue;
            if (!(ok = tr_sheet_add_row(sheet, g_array_index(old->lines, size_t, row), error)))
                break;
            for (size_t c = 0; c < kept->len; c++)
                set_cell(sheet, c, tr_sheet_cell(kept->pdata[c], row));
            set_cell(sheet, kept->len, key_text(sheet, s, k));
            set_cell(sheet, kept->len + 1, cell);
        }
    }
    return ok;
}

static bool transpose(tr_sheet *sheet, const spread *s, const tr_sheet_column *labels,
                      const char *key, GError **error)
{
    g_autoptr(tr_sheet) old = take_contents(sheet);
    bool ok = tr_sheet_add_column(sheet, key, error);
    for (size_t row = 0; ok && row < old->lines->len; row++)
        ok = tr_sheet_add_column(sheet, tr_sheet_cell(labels, row), error);
    for (size_t k = 0;
         ok && k < s->columns->len && (ok = tr_sheet_add_row(sheet, sheet->line, error)); k++) {
        set_cell(sheet, 0, key_text(sheet, s, k));
        for (size_t row = 0; row < old->lines->len; row++)
            set_cell(sheet, row + 1, tr_sheet_cell(s->columns->pdata[k], row));
    }
    return ok;
}

/* A new string. */
static char *heading_of_time(const tr_meaning *meaning)
{
    return meaning->time_unit ? g_strdup_printf("time (%s)", meaning->time_unit) : g_strdup("time");
}

/* False unless there are several, each for another count. */
static bool find_counts(const tr_sheet *sheet, spread *s, tr_resource *counts)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (size_t c = 0; c < sheet->columns->len; c++) {
        tr_sheet_column *column = tr_sheet_column_at(sheet, c);
        guint64 count = 0;
        tr_resource named = TR_RESOURCE_NONE;
        if (!g_ascii_string_to_unsigned(column->heading, 10, 1, G_MAXINT, &count, NULL))
            count = (guint64)tr_count_in(column->heading, &named);
        if (count == 0)
            continue;
        if (!g_hash_table_add(seen, GUINT_TO_POINTER(count)) || (*counts && named != *counts))
            return false;
        *counts = named;
        add_to_spread(s, column, (int)count);
    }
    return s->columns->len > 1;
}

/* The columns that say what the rows are. Results beside the counts cannot be told to which count
 * they belong, and are left out. */
static GPtrArray *find_labels(const tr_sheet *sheet, const spread *s)
{
    GPtrArray *labels = g_ptr_array_new();
    for (size_t c = 0; c < sheet->columns->len; c++) {
        tr_sheet_column *column = tr_sheet_column_at(sheet, c);
        if (g_hash_table_contains(s->set, column))
            continue;
        tr_sheet_survey(sheet, column);
        bool is_result = labels->len > 0 && column->survey.texts == 0 &&
                         (tr_is_result(column->meaning.category) || column->survey.fractions > 0);
        if (is_result && column->survey.numbers > 0)
            tr_note(sheet->notes, "left out '%s', which is for no one count", column->heading);
        if (is_result || column->survey.numbers + column->survey.texts == 0)
            column->role = TR_ROLE_UNUSED;
        else
            g_ptr_array_add(labels, column);
    }
    return labels;
}

/* True if the rows are what columns usually are: times, rates, or runs 1 and 2. */
static bool labels_quantities(const tr_sheet_column *labels)
{
    bool says_so = false, any = labels->meaning.category == TR_CATEGORY_COUNT;
    for (size_t row = 0; !any && row < labels->cells->len; row++)
        any = tr_meaning_of(tr_sheet_cell(labels, row), NULL).better != TR_BETTER_UNKNOWN ||
              tr_repeat_in(tr_sheet_cell(labels, row), &says_so) >= 0;
    return any && labels->survey.numbers == 0 && !tr_name_is(TR_LABEL_PATH, labels->heading) &&
           !tr_name_is(TR_LABEL_REGION, labels->heading);
}

/* Above rows for 1, 2 and 4, the headings 1000 and 2000 are no counts of processes. */
static bool labels_counts(const tr_sheet_column *labels, const spread *s)
{
    double first = 0;
    return tr_parse_number(tr_str_of(tr_sheet_cell(labels, 0)), &first) &&
           (labels->meaning.category == TR_CATEGORY_COUNT ||
            (labels->meaning.category == TR_CATEGORY_UNKNOWN &&
             first < g_array_index(s->keys, int, 0)));
}

bool tr_sheet_gather_counts(tr_sheet *sheet, GError **error)
{
    g_auto(spread) s = new_spread();
    tr_resource counts = TR_RESOURCE_NONE;
    if (!find_counts(sheet, &s, &counts))
        return true;
    g_autoptr(GPtrArray) labels = find_labels(sheet, &s);
    tr_sheet_column *corner = labels->len > 0 ? labels->pdata[0] : NULL;
    const char *key = tr_resource_name(counts ? counts : TR_RESOURCE_RANKS);
    if (corner && labels->len == 1 && labels_quantities(corner))
        return transpose(sheet, &s, corner,
                         corner->meaning.category == TR_CATEGORY_COUNT ? corner->heading : key,
                         error);
    const tr_meaning *first = &((tr_sheet_column *)s.columns->pdata[0])->meaning;
    bool names_values = corner && corner->meaning.better != TR_BETTER_UNKNOWN;
    g_autofree char *value = first->category == TR_CATEGORY_TIME
                                 ? heading_of_time(first)
                                 : g_strdup(names_values ? corner->heading : "value");
    for (size_t i = 0; corner && !counts && i < labels->len; i++)
        key = labels_counts(labels->pdata[i], &s) ? "column" : key;
    if (corner && (names_values || !*corner->heading))
        tr_sheet_rename(corner, corner->survey.texts > 0     ? "name"
                                : strcmp(key, "column") == 0 ? "ranks"
                                                             : "size");
    if (!counts)
        tr_note(sheet->notes, "took the numbers in the headings for values of '%s'", key);
    return unpivot(sheet, &s, key, value, error);
}

/* Unless the headings say so, repeats have to show it: in no row do they differ by half. */
static bool are_close(const tr_sheet *sheet, const spread *s)
{
    for (size_t row = 0; row < sheet->lines->len; row++) {
        double least = INFINITY, most = 0;
        tr_cell_number number;
        for (size_t k = 0; k < s->columns->len; k++) {
            if (!tr_sheet_number(s->columns->pdata[k], row, &number))
                continue;
            least = fmin(least, number.value);
            most = fmax(most, number.value);
        }
        if (most > 1.5 * least)
            return false;
    }
    return true;
}

static bool is_summary(const tr_sheet_column *column)
{
    return column->meaning.statistic != TR_AGGREGATE_NONE ||
           column->meaning.category == TR_CATEGORY_SPREAD;
}

static bool find_repeats(const tr_sheet *sheet, tr_columns_are given, spread *s)
{
    bool all_say_so = true;
    for (size_t c = 0; c < sheet->columns->len; c++) {
        tr_sheet_column *column = tr_sheet_column_at(sheet, c);
        bool says_so = true;
        if (column->role != TR_ROLE_VALUE)
            continue;
        int number = given != TR_COLUMNS_REPEATS ? tr_repeat_in(column->heading, &says_so)
                     : is_summary(column) || column->meaning.category > TR_CATEGORY_VALUE
                         ? -1
                         : (int)s->keys->len + 1;
        if (number < 0)
            continue;
        const tr_sheet_column *first = s->columns->len > 0 ? s->columns->pdata[0] : column;
        if (s->keys->len > 0 && (number != g_array_index(s->keys, int, s->keys->len - 1) + 1 ||
                                 column->meaning.time_unit != first->meaning.time_unit))
            return false;
        all_say_so &= says_so;
        add_to_spread(s, column, number);
    }
    return s->columns->len > 1 && (all_say_so || are_close(sheet, s));
}

/* "Run 1" does not say what it measures, but "Mean time (s)" beside it does. A new string. */
static char *heading_of_repeats(const tr_sheet_column *first, const tr_sheet_column *mean)
{
    const tr_sheet_column *named = first->meaning.better || !mean ? first : mean;
    tr_str unit = tr_unit_in_brackets(named->heading);
    return named->meaning.category == TR_CATEGORY_TIME ? heading_of_time(&named->meaning)
           : unit.at ? g_strdup_printf("value (%.*s)", TR_STR_ARG(unit))
                     : g_strdup(named->meaning.category == TR_CATEGORY_RATE && named == mean
                                    ? mean->heading
                                    : "value");
}

bool tr_sheet_gather_repeats(tr_sheet *sheet, tr_columns_are given, GError **error)
{
    g_auto(spread) s = new_spread();
    if ((given && given != TR_COLUMNS_REPEATS) || !find_repeats(sheet, given, &s))
        return true;
    const tr_sheet_column *first = s.columns->pdata[0],
                          *last = s.columns->pdata[s.columns->len - 1], *mean = NULL;
    for (size_t c = 0; c < sheet->columns->len; c++) {
        tr_sheet_column *column = tr_sheet_column_at(sheet, c);
        if (column->role != TR_ROLE_VALUE || !is_summary(column) ||
            column->meaning.category == TR_CATEGORY_COST)
            continue;
        column->role = TR_ROLE_UNUSED; /* it is worked out anew */
        mean = !mean && column->meaning.better && column->meaning.category <= TR_CATEGORY_RATE
                   ? column
                   : mean;
    }
    tr_note(sheet->notes, "took the columns '%s' to '%s' for repeats%s", first->heading,
            last->heading, given ? "" : "; --columns says otherwise");
    g_autofree char *value = heading_of_repeats(first, mean);
    char mark = first->decimal_mark;
    if (!unpivot(sheet, &s, "repetition", value, error))
        return false;
    tr_sheet_column_at(sheet, sheet->columns->len - 2)->role = TR_ROLE_PARAMETER;
    tr_sheet_column_at(sheet, sheet->columns->len - 1)->role = TR_ROLE_VALUE;
    for (size_t c = 0; c < sheet->columns->len; c++)
        tr_sheet_survey(sheet, tr_sheet_column_at(sheet, c));
    return tr_sheet_settle_marks(sheet, mark, error);
}
