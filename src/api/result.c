/* A table turned from rows of cells into arrays, with each distinct text kept once. */
#include "api/api.h"
#include "base/number.h"
#include "data/profile/labels.h"

typedef struct {
    char *name, *unit;
    tr_result_type type;
    double *numbers;
    int32_t *codes;
    GPtrArray *texts;
} array;

struct tr_result {
    size_t rows, count;
    array *columns;
};

/* `known` maps a text to its code, plus one. */
static int32_t code_of(array *c, GHashTable *known, const char *text)
{
    if (!text)
        return -1;
    g_autofree char *mended = g_utf8_validate(text, -1, NULL) ? NULL : g_utf8_make_valid(text, -1);
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(known, mended ? mended : text));
    if (place == 0) {
        char *own = g_strdup(mended ? mended : text);
        g_ptr_array_add(c->texts, own);
        g_hash_table_insert(known, own, GUINT_TO_POINTER(place = c->texts->len));
    }
    return (int32_t)place - 1;
}

/* Metadata is numeric only if nothing is lost by that: "1.10" and "007" stay texts. */
static bool holds_numbers(const tr_table *table, size_t index)
{
    for (size_t row = 0; row < tr_table_rows(table); row++) {
        const tr_meta *meta = tr_table_cell(table, row, index).meta;
        if (meta && !meta->typed &&
            !(fabs(meta->number) < 0x1p53 &&
              strcmp(tr_number_exact(meta->number).text, meta->text) == 0))
            return false;
    }
    return true;
}

static tr_result_type type_of(const tr_table *table, size_t index)
{
    static const tr_result_type TYPES[] = {
        [TR_CELL_NUMBER] = TR_RESULT_NUMBER,   [TR_CELL_SHARE] = TR_RESULT_NUMBER,
        [TR_CELL_FLAG] = TR_RESULT_FLAG,       [TR_CELL_TEXT] = TR_RESULT_TEXT,
        [TR_CELL_TEXTS] = TR_RESULT_TEXT_LIST, [TR_CELL_NUMBERS] = TR_RESULT_NUMBER_LIST,
        [TR_CELL_META] = TR_RESULT_TEXT,       [TR_CELL_PATH] = TR_RESULT_PATH,
        [TR_CELL_BRANCH] = TR_RESULT_PATH};
    tr_cell_type type = tr_table_heading(table, index)->type;
    return type == TR_CELL_META && holds_numbers(table, index) ? TR_RESULT_NUMBER : TYPES[type];
}

static void fill_numbers(array *c, const tr_table *table, size_t index, size_t rows)
{
    bool is_meta = tr_table_heading(table, index)->type == TR_CELL_META;
    c->numbers = g_new(double, rows + 1);
    for (size_t row = 0; row < rows; row++) {
        tr_cell cell = tr_table_cell(table, row, index);
        c->numbers[row] = c->type == TR_RESULT_PATH
                              ? (cell.node == TR_NO_NODE ? NAN : (double)cell.node)
                          : !is_meta  ? cell.number
                          : cell.meta ? cell.meta->number
                                      : NAN;
    }
}

/* Most cells repeat a node or a pointer, so each of those is turned into a code only once. */
static void fill_codes(array *c, const tr_table *table, size_t index, size_t rows)
{
    bool is_meta = tr_table_heading(table, index)->type == TR_CELL_META;
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) met = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) path = g_string_new(NULL);
    c->codes = g_new(int32_t, rows + 1);
    c->texts = g_ptr_array_new_with_free_func(g_free);
    for (size_t row = 0; row < rows; row++) {
        tr_cell cell = tr_table_cell(table, row, index);
        const char *text = is_meta && cell.meta ? cell.meta->text : cell.text;
        void *key = c->type == TR_RESULT_PATH ? GUINT_TO_POINTER(cell.node) : (char *)text, *code;
        if (!g_hash_table_lookup_extended(met, key, NULL, &code)) {
            if (c->type == TR_RESULT_PATH) {
                tr_append_path(g_string_truncate(path, 0), table->tree, cell.node);
                text = path->str;
            }
            g_hash_table_insert(met, key, code = GINT_TO_POINTER(code_of(c, known, text)));
        }
        c->codes[row] = GPOINTER_TO_INT(code);
    }
}

static tr_result *copy_table(const tr_table *table)
{
    tr_result *result = g_new(tr_result, 1);
    *result = (tr_result){.rows = tr_table_rows(table),
                          .count = table->headings->len,
                          .columns = g_new0(array, table->headings->len)};
    for (size_t i = 0; i < result->count; i++) {
        const tr_heading *heading = tr_table_heading(table, i);
        array *c = &result->columns[i];
        c->name = g_utf8_make_valid(heading->name, -1);
        c->unit = g_utf8_make_valid(heading->unit ? heading->unit : "", -1);
        c->type = type_of(table, i);
        if (c->type <= TR_RESULT_FLAG || c->type == TR_RESULT_PATH)
            fill_numbers(c, table, i, result->rows);
        if (c->type > TR_RESULT_FLAG)
            fill_codes(c, table, i, result->rows);
    }
    return result;
}

static void take_first(void *data, const tr_table *table)
{
    tr_result **result = data;
    if (!*result)
        *result = copy_table(table);
}

tr_table_taker api_take_table(tr_result **result)
{
    return (tr_table_taker){take_first, result};
}

void tr_result_free(tr_result *result)
{
    if (!result)
        return;
    for (size_t i = 0; i < result->count; i++) {
        array *c = &result->columns[i];
        g_free(c->name);
        g_free(c->unit);
        g_free(c->numbers);
        g_free(c->codes);
        g_clear_pointer(&c->texts, g_ptr_array_unref);
    }
    g_free(result->columns);
    g_free(result);
}

static const array *column_at(const tr_result *result, size_t column)
{
    static const array NONE;
    return column < result->count ? &result->columns[column] : &NONE;
}

size_t tr_result_row_count(const tr_result *result)
{
    return result->rows;
}

size_t tr_result_column_count(const tr_result *result)
{
    return result->count;
}

const char *tr_result_column_name(const tr_result *result, size_t column)
{
    return column_at(result, column)->name;
}

const char *tr_result_column_unit(const tr_result *result, size_t column)
{
    return column_at(result, column)->unit;
}

tr_result_type tr_result_column_type(const tr_result *result, size_t column)
{
    return column_at(result, column)->type;
}

const double *tr_result_numbers(const tr_result *result, size_t column)
{
    return column_at(result, column)->numbers;
}

const int32_t *tr_result_codes(const tr_result *result, size_t column)
{
    return column_at(result, column)->codes;
}

const char *const *tr_result_texts(const tr_result *result, size_t column, size_t *count)
{
    const GPtrArray *texts = column_at(result, column)->texts;
    *count = texts ? texts->len : 0;
    return texts ? (const char *const *)texts->pdata : NULL;
}
