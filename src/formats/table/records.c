/* JSON objects as the rows of a table. An object within one is spread out, and its key may say what
 * its members are. An array of texts is a call path; one of numbers holds repeated measurements. */
#include "base/text.h"
#include "formats/table/sheet.h"

typedef struct {
    tr_sheet *sheet;
    const tr_json_doc *doc;
    GHashTable *columns; /* by heading, and by each key that spells it */
    const tr_json *repeats;
    tr_sheet_column *repeated;
} parser;

static tr_sheet_column *column_of(const parser *p, const char *key, tr_role role, GError **error)
{
    tr_sheet_column *column = g_hash_table_lookup(p->columns, key);
    if (column)
        return column;
    g_autofree char *heading = tr_sheet_heading(key);
    column = g_hash_table_lookup(p->columns, heading);
    if (!column && (column = tr_sheet_add_column(p->sheet, key, error))) {
        column->role = role;
        g_hash_table_insert(p->columns, g_strdup(heading), column);
    }
    g_hash_table_insert(p->columns, g_strdup(key), column);
    return column;
}

static bool holds_only(const tr_json *array, tr_json_type type)
{
    TR_JSON_EACH (item, array)
        if (item->type != type)
            return false;
    return true;
}

static bool add_member(parser *p, const tr_json *key, tr_role role, GError **error)
{
    const tr_json *value = key + 1;
    tr_sheet_column *column = column_of(p, key->string, role, error);
    bool is_list = value->type == TR_JSON_ARRAY;
    if (!column || value->type == TR_JSON_NULL || (is_list && value->items.count == 0))
        return column;
    if (value->type < TR_JSON_ARRAY) {
        tr_sheet_set(p->sheet, column, tr_json_text(p->doc, value));
    } else if (is_list && holds_only(value, TR_JSON_STRING)) {
        g_autoptr(GString) path = g_string_new(NULL);
        TR_JSON_EACH (item, value)
            g_string_append(g_string_append(path, item > value + 1 ? TR_SHEET_PATH_MARK : ""),
                            item->string);
        tr_sheet_set(p->sheet, column, tr_str_of(path->str));
    } else if (is_list && holds_only(value, TR_JSON_NUMBER) &&
               (!p->repeated || p->repeated == column)) {
        p->repeats = value;
        p->repeated = column;
    } else {
        tr_note(p->sheet->notes, "left out '%s', which is nested", column->heading);
    }
    return true;
}

static bool add_members(parser *p, const tr_json *record, GError **error)
{
    static GRegex *parameters, *values;
    TR_JSON_EACH (key, record) {
        if (key[1].type != TR_JSON_OBJECT) {
            if (!add_member(p, key, TR_ROLE_UNKNOWN, error))
                return false;
            continue;
        }
        tr_role role = tr_text_matches(&parameters, "^(param(eter)?s|metadata)$", key->string)
                           ? TR_ROLE_PARAMETER
                       : tr_text_matches(&values, "^(metrics|values)$", key->string)
                           ? TR_ROLE_VALUE
                           : TR_ROLE_UNKNOWN;
        TR_JSON_EACH (inner, key + 1)
            if (!add_member(p, inner, role, error))
                return false;
    }
    return true;
}

static bool add_record(parser *p, const tr_json *record, size_t line, GError **error)
{
    if (record->type != TR_JSON_OBJECT)
        return tr_fail(error, TR_ERROR_INPUT, "expected an object");
    p->repeats = NULL;
    p->repeated = NULL;
    if (!tr_sheet_add_row(p->sheet, line, error) || !add_members(p, record, error))
        return false;
    for (size_t i = 0; p->repeats && i < p->repeats->items.count; i++) {
        if (i > 0 && !tr_sheet_add_row(p->sheet, line, error))
            return false;
        for (size_t c = 0; i > 0 && c < p->sheet->columns->len; c++) {
            GPtrArray *cells = ((tr_sheet_column *)p->sheet->columns->pdata[c])->cells;
            cells->pdata[cells->len - 1] = cells->pdata[cells->len - 2];
        }
        tr_sheet_set(p->sheet, p->repeated, tr_json_text(p->doc, p->repeats + 1 + i));
    }
    return true;
}

static bool read_array(parser *p, tr_str text, const char *path, GError **error)
{
    g_autoptr(tr_json_doc) doc = tr_json_parse(text, path, error);
    if (!(p->doc = doc))
        return false;
    size_t line = 1, counted = 0;
    TR_JSON_EACH (record, tr_json_root(doc)) {
        for (; counted < MIN(record->offset, text.size); counted++)
            line += text.at[counted] == '\n';
        if (!add_record(p, record, line, error))
            return tr_json_blame(doc, record, error);
    }
    return true;
}

static bool read_lines(parser *p, tr_str text, const char *path, GError **error)
{
    for (size_t line = 1; text.size > 0; line++) {
        tr_str record = tr_str_trim(tr_str_take_until(&text, '\n'));
        g_autoptr(tr_json_doc) doc = record.size > 0 ? tr_json_parse(record, path, NULL) : NULL;
        p->doc = doc;
        if (record.size == 0 ||
            (doc ? add_record(p, tr_json_root(doc), line, error)
                 : tr_fail(error, TR_ERROR_INPUT, "not a whole JSON object: '%.*s'",
                           TR_STR_ARG(record))))
            continue;
        g_prefix_error(error, "%s:%zu: ", path, line);
        return false;
    }
    return true;
}

bool tr_sheet_read_records(tr_sheet *sheet, tr_source *source, GError **error)
{
    g_autoptr(GHashTable) columns = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    parser p = {.sheet = sheet, .columns = columns};
    tr_str text;
    return tr_stream_rest(source->in, &text, error) &&
           (*tr_str_trim(text).at == '[' ? read_array : read_lines)(&p, text, source->path, error);
}

bool tr_is_records(tr_str head)
{
    head = tr_str_trim(head);
    bool in_array = tr_str_skip(&head, "[");
    head = tr_str_trim(head);
    tr_str first = tr_str_trim(tr_str_take_until(&head, '\n'));
    return tr_str_skip(&first, "{") && (in_array || (!tr_str_holds(first, "\r") && first.size > 1 &&
                                                     first.at[first.size - 1] == '}'));
}
