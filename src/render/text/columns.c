#include "render/text/columns.h"

#include <math.h>

#include "base/text.h"
#include "data/profile/labels.h"
#include "render/text/names.h"

enum { MAX_NAME_WIDTH = 120, MAX_LIST_WIDTH = 70, MAX_PROSE_CHARACTERS = 440 };
enum { LEAST_ROOM = 16 }; /* that indentation leaves to a name */

static const tr_heading *heading_of(const tr_text_column *c)
{
    return tr_table_heading(c->table, c->index);
}

static bool is_path(tr_cell_type type)
{
    return type == TR_CELL_PATH || type == TR_CELL_BRANCH;
}

static const char *text_of(const tr_text_column *c, size_t row)
{
    tr_cell cell = tr_table_cell(c->table, row, c->index);
    if (heading_of(c)->type == TR_CELL_META)
        return cell.meta ? cell.meta->text : "-";
    return cell.text ? cell.text : "-";
}

static tr_name *name_of(const tr_text_column *c, size_t row)
{
    if (!is_path(heading_of(c)->type))
        return g_hash_table_lookup(c->names, text_of(c, row));
    return g_hash_table_lookup(c->names,
                               GUINT_TO_POINTER(tr_table_cell(c->table, row, c->index).node));
}

/* The items that fit into `width`, but at least a part of the first, and the number of the rest. */
static char *list_text(const char *list, size_t width)
{
    g_autofree char *joined = tr_join_items(list), *all = tr_text_printable(joined);
    if (tr_text_width(all) <= width)
        return g_strdup(*all ? all : "-");
    g_auto(GStrv) items = g_strsplit(list, TR_ITEM_END, -1);
    size_t count = g_strv_length(items) - 1, shown = 1;
    size_t room =
        width - MIN(width, count > 1 ? 2 + strlen(tr_number_exact((double)count).text) : 0);
    g_autofree char *first = tr_text_shorten(items[0], room);
    GString *text = g_string_new(first);
    for (; shown < count; shown++) {
        g_autofree char *item = tr_text_printable(items[shown]);
        if (tr_text_width(text->str) + 2 + tr_text_width(item) > room)
            break;
        g_string_append_printf(text, ", %s", item);
    }
    if (shown < count)
        g_string_append_printf(text, " +%zu", count - shown);
    return g_string_free(text, false);
}

char *tr_cell_whole_text(const tr_text_column *c, size_t row)
{
    if (c->names)
        return g_strdup(name_of(c, row)->whole);
    tr_cell cell = tr_table_cell(c->table, row, c->index);
    switch (heading_of(c)->type) {
    case TR_CELL_NUMBER:
        return g_strdup(tr_precision_print(&c->precision, cell.number * c->factor).text);
    case TR_CELL_SHARE:
        return g_strdup(tr_print_share(cell.number).text);
    case TR_CELL_FLAG:
        return g_strdup(isnan(cell.number) ? "-" : cell.number != 0 ? "yes" : "no");
    case TR_CELL_TEXTS:
    case TR_CELL_NUMBERS:
        return list_text(cell.text, MAX_LIST_WIDTH);
    default:
        return tr_text_shorten(text_of(c, row), MAX_PROSE_CHARACTERS);
    }
}

char *tr_cell_text(const tr_text_column *c, size_t row)
{
    if (c->give == TR_LISTED)
        return list_text(tr_table_cell(c->table, row, c->index).text, c->width);
    return c->names ? g_strdup(name_of(c, row)->shown) : tr_cell_whole_text(c, row);
}

static uint32_t depth_of(const tr_text_column *c, tr_node node)
{
    return c->step == 0 || node == TR_NO_NODE ? 0 : c->table->tree->depth[node];
}

uint32_t tr_cell_depth(const tr_text_column *c, size_t row)
{
    return c->step == 0 ? 0 : depth_of(c, tr_table_cell(c->table, row, c->index).node);
}

static size_t indentation(const tr_text_column *c, uint32_t depth)
{
    if (depth <= c->max_depth)
        return (size_t)c->step * depth;
    return (size_t)c->step * c->max_depth + strlen(tr_number_exact(depth).text) + strlen("[] ");
}

static void name_paths(tr_text_column *c)
{
    const tr_tree *tree = c->table->tree;
    c->names = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)tr_name_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) nodes = g_array_new(false, false, sizeof(tr_node));
    for (size_t row = 0; row < tr_table_rows(c->table); row++) {
        tr_node node = tr_table_cell(c->table, row, c->index).node;
        if (node == TR_NO_NODE)
            g_hash_table_insert(c->names, GUINT_TO_POINTER(node), tr_name_new("(whole run)", NULL));
        else if (g_hash_table_add(seen, GUINT_TO_POINTER(node)))
            g_array_append_val(nodes, node);
    }
    const tr_node *listed = (tr_node *)(void *)nodes->data;
    g_autoptr(GPtrArray) callers =
        c->step == 0 && nodes->len > 0 ? tr_node_contexts(tree, listed, nodes->len) : NULL;
    for (size_t i = 0; i < nodes->len; i++)
        g_hash_table_insert(c->names, GUINT_TO_POINTER(listed[i]),
                            tr_name_new(tree->name[listed[i]], callers ? callers->pdata[i] : NULL));
}

static void name_texts(tr_text_column *c)
{
    c->names = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)tr_name_free);
    for (size_t row = 0; row < tr_table_rows(c->table); row++)
        if (!name_of(c, row))
            g_hash_table_insert(c->names, (char *)text_of(c, row),
                                tr_name_new(text_of(c, row), NULL));
}

static bool has_only_numbers(const tr_text_column *c)
{
    for (size_t row = 0; row < tr_table_rows(c->table); row++) {
        const tr_meta *meta = tr_table_cell(c->table, row, c->index).meta;
        if (meta && isnan(meta->number))
            return false;
    }
    return true;
}

static void free_column(void *data)
{
    tr_text_column *c = data;
    g_free(c->title);
    g_clear_pointer(&c->names, g_hash_table_unref);
    g_free(c);
}

static tr_text_column *column_new(const tr_table *table, size_t index, bool is_key,
                                  tr_layout_kind kind)
{
    const tr_heading *heading = tr_table_heading(table, index);
    tr_cell_type type = heading->type;
    tr_text_column *c = g_new(tr_text_column, 1);
    *c = (tr_text_column){table, index, .is_key = is_key, .is_optional = heading->optional};
    c->is_right_aligned = type == TR_CELL_NUMBER || type == TR_CELL_SHARE ||
                          (type == TR_CELL_META && has_only_numbers(c));
    if (c->is_right_aligned || type == TR_CELL_FLAG)
        c->give = TR_RIGID;
    else if (type == TR_CELL_TEXTS || type == TR_CELL_NUMBERS)
        c->give = TR_LISTED;
    else
        c->give = is_key || is_path(type) ? TR_NAMES : TR_PROSE;

    /* Markdown drops leading spaces, so a branch there names its callers instead. */
    if (type == TR_CELL_BRANCH && kind != TR_AS_MARKDOWN)
        c->step = kind == TR_AS_TREE ? 3 : 2;
    c->max_depth = TR_MAX_INDENT;
    if (c->give == TR_NAMES)
        (is_path(type) ? name_paths : name_texts)(c);
    return c;
}

/* The column that names what a row is about: a path, a name, or else the first. */
static size_t find_subject(const tr_table *table)
{
    static const char *const SUBJECTS[] = {"name", "region", "caller", "place", NULL};
    size_t subject = SIZE_MAX;
    for (size_t index = 0; index < table->headings->len; index++) {
        const tr_heading *heading = tr_table_heading(table, index);
        if (heading->detail)
            continue;
        if (is_path(heading->type) || g_strv_contains(SUBJECTS, heading->name))
            return index;
        subject = MIN(subject, index);
    }
    return subject;
}

static bool has_unit(const tr_text_column *c, const char *unit)
{
    return unit && g_strcmp0(tr_heading_unit(heading_of(c)), unit) == 0;
}

/* A tree's values have their unit in its caption. */
static bool are_alike(const tr_text_column *a, const tr_text_column *b)
{
    return has_unit(b, tr_heading_unit(heading_of(a))) ||
           (g_strcmp0(heading_of(a)->group, "values") == 0 &&
            g_strcmp0(heading_of(b)->group, "values") == 0);
}

/* Columns of one unit and about one size are read across, so they get the same decimals. */
static void share_precision(GPtrArray *columns)
{
    g_autofree tr_precision *own = g_new(tr_precision, columns->len);
    for (size_t i = 0; i < columns->len; i++)
        own[i] = ((tr_text_column *)columns->pdata[i])->precision;
    for (size_t i = 0; i < columns->len; i++) {
        tr_text_column *c = columns->pdata[i];
        for (size_t k = 0; k < columns->len; k++) {
            if (!are_alike(c, columns->pdata[k]) || own[k].largest >= 10 * own[i].largest)
                continue;
            c->precision.largest = MAX(c->precision.largest, own[k].largest);
            c->precision.decimals = MAX(c->precision.decimals, own[k].decimals);
            c->precision.fractions |= own[k].fractions;
            c->precision.small_fractions |= own[k].small_fractions;
        }
    }
}

static void fit_numbers(tr_text_column *c, double factor)
{
    c->factor = factor;
    c->precision = (tr_precision){0};
    for (size_t row = 0; heading_of(c)->type == TR_CELL_NUMBER && row < tr_table_rows(c->table);
         row++)
        tr_precision_fit(&c->precision, factor * tr_table_cell(c->table, row, c->index).number);
}

/* The unit in which to show all seconds of the table, where they are all small. A column of their
 * size that states no unit may hold seconds too, and then they all stay as they are. */
static const char *choose_time_unit(const GPtrArray *columns, double *factor)
{
    double largest = 0, least_unknown = INFINITY;
    for (size_t i = 0; i < columns->len; i++) {
        const tr_text_column *c = columns->pdata[i];
        if (has_unit(c, "s") && heading_of(c)->type != TR_CELL_NUMBER)
            return NULL;
        if (has_unit(c, "s"))
            largest = MAX(largest, c->precision.largest);
        else if (c->precision.fractions && !tr_heading_unit(heading_of(c)))
            least_unknown = MIN(least_unknown, c->precision.largest);
    }
    if (largest == 0 || largest >= 0.1 || least_unknown < 10 * largest)
        return NULL;
    *factor = largest < 1e-4 ? 1e6 : 1e3;
    return largest < 1e-4 ? "µs" : "ms";
}

static void measure(tr_text_column *c)
{
    g_autofree char *first = NULL;
    c->is_constant = true;
    for (size_t row = 0; row < tr_table_rows(c->table); row++) {
        g_autofree char *text = tr_cell_whole_text(c, row);
        size_t width = tr_text_width(text);
        width = c->names ? MIN(width, MAX_NAME_WIDTH) : width;
        width += indentation(c, tr_cell_depth(c, row));
        c->content = MAX(c->content, width);
        c->is_constant = c->is_constant && (!first || strcmp(first, text) == 0);
        if (!first)
            first = g_steal_pointer(&text);
    }
}

GPtrArray *tr_text_columns(const tr_table *table, tr_layout_kind kind)
{
    GPtrArray *columns = g_ptr_array_new_with_free_func(free_column);
    size_t subject = find_subject(table);
    for (size_t index = 0; index < table->headings->len; index++)
        if (!tr_table_heading(table, index)->detail)
            g_ptr_array_add(columns, column_new(table, index, index <= subject, kind));
    for (size_t i = 0; i < columns->len; i++)
        fit_numbers(columns->pdata[i], 1);

    double factor = 1;
    const char *time_unit = choose_time_unit(columns, &factor);
    for (size_t i = 0; time_unit && i < columns->len; i++)
        if (has_unit(columns->pdata[i], "s"))
            fit_numbers(columns->pdata[i], factor);
    share_precision(columns);
    for (size_t i = 0; i < columns->len; i++) {
        tr_text_column *c = columns->pdata[i];
        const char *unit =
            time_unit && has_unit(c, "s") ? time_unit : tr_heading_unit(heading_of(c));
        g_autofree char *title = tr_heading_title(heading_of(c), unit);
        c->title = tr_text_printable(title);
        measure(c);
    }
    return columns;
}

void tr_text_column_set_width(tr_text_column *c, size_t width)
{
    c->width = width;
    if (!c->names)
        return;
    if (c->step > 0 && width < c->content) {
        c->step--;
        c->max_depth =
            (uint32_t)CLAMP((width - MIN(width, LEAST_ROOM)) / c->step, 1, TR_MAX_INDENT);
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, c->names);
    for (void *key = NULL, *value = NULL; g_hash_table_iter_next(&each, &key, &value);) {
        size_t indent = indentation(c, depth_of(c, GPOINTER_TO_UINT(key)));
        ((tr_name *)value)->room = CLAMP(width - MIN(width, indent), 2, MAX_NAME_WIDTH);
        g_ptr_array_add(names, value);
    }
    tr_shorten_apart(names);
}
