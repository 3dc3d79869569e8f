#include "formats/table/blanks.h"

#include "data/vocabulary/units.h"
#include "formats/table/cells.h"

static tr_str *cell_at(const GArray *cells, size_t index)
{
    return &g_array_index(cells, tr_str, index);
}

static void add_or_join(GArray *cells, tr_str word, bool joins)
{
    if (joins && cells->len > 0) {
        tr_str *last = cell_at(cells, cells->len - 1);
        *last = tr_str_between(last->at, word.at + word.size);
    } else {
        g_array_append_val(cells, word);
    }
}

/* A word, or all that is between quotes. */
static tr_str take_word(tr_str *rest)
{
    const char *end = rest->at + rest->size;
    tr_str word = tr_str_take_word(rest);
    const char *close =
        word.size > 0 && *word.at == '"' ? tr_find_byte(word.at + 1, end, '"') : end;
    if (close == end)
        return word;
    *rest = tr_str_between(close + 1, end);
    return tr_str_between(word.at + 1, close);
}

static bool is_number(tr_str cell)
{
    char text[64] = "";
    memcpy(text, cell.at, MIN(cell.size, sizeof text - 1));
    return tr_cell_is_number(text);
}

static bool is_plus_minus(tr_str word)
{
    return tr_str_is(word, "\u00B1") || tr_str_is(word, "+/-") || tr_str_is(word, "+-");
}

void tr_part_values(tr_str line, GArray *cells)
{
    g_array_set_size(cells, 0);
    bool follows_sign = false;
    for (tr_str word; (word = take_word(&line)).size > 0 && *word.at != '#';) {
        const char *last = cells->len > 0 ? cell_at(cells, cells->len - 1)->at : NULL;
        bool is_unit = last && !strchr("0123456789(=*", *word.at) &&
                       !tr_str_skip(&(tr_str){word.at, word.size}, "\xE2") &&
                       g_ascii_isdigit(*last) &&
                       is_number(tr_str_between(last, word.at + word.size));
        add_or_join(cells, word, is_unit || follows_sign || is_plus_minus(word));
        follows_sign = is_plus_minus(word);
    }
}

/* At tabs, and at two blanks or more. */
static void part_at_gaps(tr_str line, GArray *cells)
{
    g_array_set_size(cells, 0);
    const char *before = line.at;
    for (tr_str word; (word = take_word(&line)).size > 0; before = line.at)
        add_or_join(cells, word, word.at == before + 1 && *before == ' ');
}

static tr_span span_of(tr_str line, tr_str cell)
{
    return (tr_span){(size_t)(cell.at - line.at), (size_t)(cell.at - line.at) + cell.size};
}

void tr_locate_cells(tr_str line, const GArray *cells, GArray *columns)
{
    g_array_set_size(columns, cells->len);
    for (size_t c = 0; c < cells->len; c++)
        g_array_index(columns, tr_span, c) = span_of(line, *cell_at(cells, c));
}

static bool is_aligned(tr_str line)
{
    return tr_str_holds(tr_str_trim(line), "  ") && !tr_str_holds(line, "\t");
}

/* Negative for a gap between them. */
static ptrdiff_t overlap(const GArray *columns, size_t column, tr_span span)
{
    tr_span own = g_array_index(columns, tr_span, column);
    return (ptrdiff_t)MIN(own.end, span.end) - (ptrdiff_t)MAX(own.start, span.start);
}

/* The column that a cell stands in, or nearest to; not one before `from`. */
static size_t column_under(const GArray *columns, size_t from, tr_span span)
{
    size_t best = from;
    for (size_t c = from + 1; c < columns->len; c++) {
        best = overlap(columns, c, span) > overlap(columns, best, span) ? c : best;
        if (g_array_index(columns, tr_span, c).start > span.end)
            break;
    }
    return best;
}

/* A new array with a cell for each column, which holds all the words that stand in it. */
static GArray *align(tr_str line, const GArray *words, const GArray *columns)
{
    GArray *cells = g_array_new(false, false, sizeof(tr_str));
    for (size_t w = 0, column = 0; w < words->len; w++) {
        column = column_under(columns, column, span_of(line, *cell_at(words, w)));
        while (cells->len < column)
            add_or_join(cells, tr_str_of(""), false);
        add_or_join(cells, *cell_at(words, w), cells->len > column);
    }
    while (cells->len < columns->len)
        add_or_join(cells, tr_str_of(""), false);
    return cells;
}

void tr_fit_values(tr_str line, const GArray *columns, GArray *cells)
{
    if (cells->len == columns->len)
        return;
    g_autoptr(GArray) other = NULL;
    if (cells->len > columns->len)
        part_at_gaps(line, other = g_array_new(false, false, sizeof(tr_str)));
    else if (is_aligned(line))
        other = align(line, cells, columns);
    if (other && other->len == columns->len) {
        g_array_set_size(cells, 0);
        g_array_append_vals(cells, other->data, other->len);
        return;
    }
    while (cells->len > columns->len && !is_number(*cell_at(cells, cells->len - 1)))
        g_array_set_size(cells, cells->len - 1); /* a remark */
}

static bool is_one_of(tr_str word, const char *const *words)
{
    for (; *words; words++)
        if (word.size == strlen(*words) && g_ascii_strncasecmp(word.at, *words, word.size) == 0)
            return true;
    return false;
}

/* Keeps "time (s)", "no. of cores", "total time" and "time per step" together. */
static void part_phrases(tr_str text, GArray *cells, bool joins_adjectives)
{
    static const char *const LINKS[] = {"/", "per", "of", NULL};
    static const char *const OPENERS[] = {"#", "no.", "num", "number", NULL};
    static const char *const ADJECTIVES[] = {"total", "wall",     "avg",       "average",
                                             "mean",  "std",      "execution", "elapsed",
                                             "mpi",   "parallel", NULL};
    bool is_open = false, in_brackets = false;
    g_array_set_size(cells, 0);
    for (tr_str word; (word = take_word(&text)).size > 0;) {
        in_brackets |= cells->len > 0 && strchr("([", *word.at);
        add_or_join(cells, word, is_open || in_brackets || is_one_of(word, LINKS));
        in_brackets = (in_brackets || tr_str_holds(word, "(")) && !tr_str_holds(word, ")") &&
                      !tr_str_holds(word, "]");
        is_open = is_one_of(word, LINKS) || is_one_of(word, OPENERS) ||
                  (joins_adjectives && is_one_of(word, ADJECTIVES));
    }
}

static GPtrArray *copy_if_full(const GArray *cells, size_t width)
{
    g_autoptr(GPtrArray) headings = g_ptr_array_new_with_free_func(g_free);
    for (size_t c = 0; c < cells->len && cell_at(cells, c)->size > 0; c++)
        g_ptr_array_add(headings, tr_str_dup(*cell_at(cells, c)));
    return cells->len == width && headings->len == width ? g_steal_pointer(&headings) : NULL;
}

GPtrArray *tr_part_headings(tr_str line, tr_str text, const GArray *columns)
{
    g_autoptr(GArray) cells = g_array_new(false, false, sizeof(tr_str));
    g_autoptr(tr_csv) csv = tr_csv_new(text, tr_csv_separator(text));
    for (size_t c = 0, count = tr_csv_next(csv) ? csv->starts->len : 0; c < count; c++)
        add_or_join(cells, tr_str_of(tr_csv_cell(csv, c)), false);
    if (cells->len != columns->len)
        part_at_gaps(text, cells);
    if (cells->len != columns->len)
        part_phrases(text, cells, false);
    if (cells->len > columns->len && is_aligned(text)) {
        g_autoptr(GArray) aligned = align(line, cells, columns);
        GPtrArray *headings = copy_if_full(aligned, columns->len);
        if (headings)
            return headings;
    }
    if (cells->len > columns->len)
        part_phrases(text, cells, true);
    return copy_if_full(cells, columns->len);
}

void tr_continue_headings(tr_str line, tr_str text, const GArray *columns, GPtrArray *headings)
{
    g_autoptr(GArray) words = g_array_new(false, false, sizeof(tr_str));
    part_at_gaps(text, words);
    for (size_t w = 0; w < words->len; w++)
        if (is_number(*cell_at(words, w))) /* a row that is commented out */
            return;
    bool is_indented = words->len > 0 && cell_at(words, 0)->at > line.at + 2;
    if (words->len != columns->len && (!is_indented || tr_str_holds(line, "\t")))
        return;
    g_autoptr(GArray) cells =
        words->len == columns->len ? g_array_ref(words) : align(line, words, columns);
    for (size_t c = 0; c < headings->len; c++) {
        g_autofree char *more = tr_str_dup(*cell_at(cells, c)), *first = headings->pdata[c];
        headings->pdata[c] =
            g_strchomp(g_strdup_printf(tr_is_unit(more) ? "%s (%s)" : "%s %s", first, more));
    }
}
