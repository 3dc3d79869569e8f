/* A table that is too wide gives way in steps, each only as far as is needed:
 *
 *  1. Titles take several lines, and very long names and texts are shortened or wrapped.
 *  2. Leading columns that repeat, such as the run, become headings over their rows.
 *  3. Optional columns are left out. A footnote names them, or gives their one value.
 *  4. Other columns with one value throughout go into that footnote too.
 *  5. Names and texts get narrower still.
 *  6. Long titles over a tree become numbers, which a legend explains.
 *  7. The table is cut into blocks, which each repeat the keys.
 *
 * So a number is never cut, and nothing goes missing without a word. */
#include "render/text/fit.h"

#include "base/text.h"
#include "render/text/wrap.h"

enum { MAX_TITLE_WORD = 22, MAX_TWO_LINE_TITLE = 26, MAX_RUN_TITLE = 12, LEAST_REPEATS = 3 };

typedef enum { NARROWEST, TIGHT, ROOMY, WHOLE } ease;

/* The width at which each word of the title is whole, and it takes two lines, or three if long. */
static size_t title_width(const tr_text_column *c)
{
    size_t whole = tr_text_width(c->title), width = 1;
    size_t lines = whole > MAX_TWO_LINE_TITLE ? 3 : 2;
    g_auto(GStrv) words = g_strsplit(c->title, " ", -1);
    for (char **word = words; *word; word++)
        width = MAX(width, tr_text_width(*word));
    for (; width < MAX_TITLE_WORD; width++) {
        g_autoptr(GPtrArray) wrapped = tr_wrap_cell(c->title, width);
        if (wrapped->len <= lines)
            break;
    }
    return MIN(width, MAX_TITLE_WORD);
}

static size_t wanted_width(const tr_text_column *c, ease level)
{
    static const size_t MOST[][WHOLE] = {[TR_RIGID] = {SIZE_MAX, SIZE_MAX, SIZE_MAX},
                                         [TR_NAMES] = {20, 26, 38},
                                         [TR_PROSE] = {12, 20, 30},
                                         [TR_LISTED] = {12, 12, 18}};
    if (level == WHOLE)
        return MAX(c->content, tr_text_width(c->title));
    size_t most = MOST[c->give][level] + (c->step > 0 && level > NARROWEST ? 6 : 0);
    size_t title = title_width(c);
    return MAX(MIN(c->content, most), title);
}

/* With a gap after each column, the last one too. */
static size_t total_width(const GPtrArray *columns, ease level)
{
    size_t total = 0;
    for (size_t i = 0; i < columns->len; i++)
        total += wanted_width(columns->pdata[i], level) + TR_COLUMN_GAP;
    return total;
}

typedef struct {
    tr_fit fit;
    GPtrArray *others; /* the columns that are shown and are no keys */
    size_t room;       /* the width, and the last column's gap */
    size_t rows;
} fitter;

static bool fits(const fitter *f, ease level)
{
    return total_width(f->fit.keys, level) + total_width(f->others, level) <= f->room;
}

char *tr_section_label(const GPtrArray *sections, size_t row)
{
    GString *label = g_string_new(NULL);
    for (size_t i = 0; i < sections->len; i++) {
        const tr_text_column *c = sections->pdata[i];
        g_autofree char *text = tr_cell_whole_text(c, row);
        g_string_append_printf(label, "%s%s=%s", i > 0 ? ", " : "", c->title, text);
    }
    return g_string_free(label, false);
}

static size_t count_sections(const GPtrArray *sections, size_t rows)
{
    size_t count = 0;
    g_autofree char *last = NULL;
    for (size_t row = 0; row < rows; row++) {
        char *label = tr_section_label(sections, row);
        count += g_strcmp0(label, last) != 0;
        g_free(last);
        last = label;
    }
    return count;
}

static void make_sections(fitter *f)
{
    GPtrArray *keys = f->fit.keys, *sections = f->fit.sections;
    while (keys->len > 1 && !fits(f, ROOMY)) {
        g_ptr_array_add(sections, keys->pdata[0]);
        size_t count = count_sections(sections, f->rows);
        if (count > 1 && count * LEAST_REPEATS > f->rows) {
            g_ptr_array_set_size(sections, (int)sections->len - 1);
            return;
        }
        g_ptr_array_remove_index(keys, 0);
    }
}

static bool is_constant(const tr_text_column *c)
{
    return c->is_constant && tr_table_rows(c->table) >= LEAST_REPEATS;
}

static bool is_optional(const tr_text_column *c)
{
    return c->is_optional;
}

static bool is_both(const tr_text_column *c)
{
    return is_optional(c) && is_constant(c);
}

/* Takes columns out from the right until the table fits, and returns them in their order. */
static GPtrArray *take_out(fitter *f, bool (*may_go)(const tr_text_column *))
{
    GPtrArray *taken = g_ptr_array_new();
    size_t total = total_width(f->fit.keys, ROOMY) + total_width(f->others, ROOMY);
    for (guint i = f->others->len; i-- > 0 && total > f->room && f->others->len > 1;) {
        if (!may_go(f->others->pdata[i]))
            continue;
        total -= wanted_width(f->others->pdata[i], ROOMY) + TR_COLUMN_GAP;
        g_ptr_array_insert(taken, 0, g_ptr_array_remove_index(f->others, i));
    }
    return taken;
}

static void leave_out(fitter *f)
{
    g_autoptr(GPtrArray) constant = take_out(f, is_both), optional = take_out(f, is_optional);
    g_ptr_array_extend_and_steal(constant, take_out(f, is_constant));
    if (constant->len > 0) {
        g_autofree char *values = tr_section_label(constant, 0);
        g_ptr_array_add(f->fit.footnotes, g_strconcat("In every row: ", values, NULL));
    }
    for (size_t i = 0; i < optional->len; i++)
        optional->pdata[i] = ((tr_text_column *)optional->pdata[i])->title;
    if (optional->len > 0) {
        g_autofree char *titles = tr_text_list(optional, optional->len);
        g_ptr_array_add(f->fit.footnotes,
                        g_strconcat("Not shown: ", titles, " (COLUMNS=0 shows all)", NULL));
    }
}

/* A tree's columns are runs, whose names may be long. */
static void number_titles(fitter *f)
{
    bool any_is_long = false;
    for (size_t i = 0; i < f->others->len; i++)
        any_is_long |= title_width(f->others->pdata[i]) > MAX_RUN_TITLE;
    for (size_t i = 0; any_is_long && i < f->others->len; i++) {
        tr_text_column *c = f->others->pdata[i];
        g_autofree char *title = c->title;
        c->title = g_strdup_printf("(%zu)", i + 1);
        g_ptr_array_add(f->fit.legend, g_strconcat(c->title, " ", title, NULL));
    }
}

/* Hands out `spare` a terminal column at a time, to the columns whose cells lack room. */
static void widen(GPtrArray *columns, size_t spare)
{
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t i = 0; i < columns->len && spare > 0; i++) {
            tr_text_column *c = columns->pdata[i];
            if (c->width < c->content) {
                c->width++;
                spare--;
                grew = true;
            }
        }
    }
}

static void set_widths(GPtrArray *columns, ease level, size_t room)
{
    for (size_t i = 0; i < columns->len; i++)
        ((tr_text_column *)columns->pdata[i])->width = wanted_width(columns->pdata[i], level);
    widen(columns, room - MIN(room, total_width(columns, level)));
    for (size_t i = 0; i < columns->len; i++)
        tr_text_column_set_width(columns->pdata[i], ((tr_text_column *)columns->pdata[i])->width);
}

static void make_one_block(fitter *f)
{
    ease level = WHOLE;
    while (level > NARROWEST && !fits(f, level))
        level--;
    g_autoptr(GPtrArray) all = g_ptr_array_copy(f->fit.keys, NULL, NULL);
    g_ptr_array_extend(all, f->others, NULL, NULL);
    set_widths(all, level, f->room);
    g_ptr_array_add(f->fit.blocks, g_ptr_array_ref(f->others));
}

static void cut_into_blocks(fitter *f)
{
    ease level = ROOMY;
    while (level > NARROWEST && total_width(f->fit.keys, level) > f->room * 3 / 5)
        level--;
    set_widths(f->fit.keys, level, 0);
    size_t room = f->room - MIN(f->room, total_width(f->fit.keys, level));
    for (size_t next = 0; next < f->others->len;) {
        GPtrArray *block = g_ptr_array_new();
        do
            g_ptr_array_add(block, f->others->pdata[next++]);
        while (next < f->others->len && total_width(block, level) + TR_COLUMN_GAP +
                                                wanted_width(f->others->pdata[next], level) <=
                                            room);
        set_widths(block,
                   total_width(block, WHOLE) <= room   ? WHOLE
                   : total_width(block, level) <= room ? level
                                                       : NARROWEST,
                   room);
        g_ptr_array_add(f->fit.blocks, block);
    }
}

tr_fit tr_fit_columns(const GPtrArray *columns, tr_layout_kind kind, size_t width)
{
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    fitter f = {.fit = {g_ptr_array_new(), g_ptr_array_new(),
                        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
                        g_ptr_array_new_with_free_func(g_free),
                        g_ptr_array_new_with_free_func(g_free)},
                .others = others,
                .room = width == 0 ? SIZE_MAX : width + TR_COLUMN_GAP};
    for (size_t i = 0; i < columns->len; i++) {
        tr_text_column *c = columns->pdata[i];
        g_ptr_array_add(c->is_key ? f.fit.keys : others, c);
        f.rows = tr_table_rows(c->table);
    }
    make_sections(&f);
    leave_out(&f);
    if (kind == TR_AS_TREE && !fits(&f, TIGHT))
        number_titles(&f);
    if (fits(&f, TIGHT) || others->len <= 1)
        make_one_block(&f);
    else
        cut_into_blocks(&f);
    return f.fit;
}

void tr_fit_clear(tr_fit *fit)
{
    g_ptr_array_unref(fit->sections);
    g_ptr_array_unref(fit->keys);
    g_ptr_array_unref(fit->blocks);
    g_ptr_array_unref(fit->legend);
    g_ptr_array_unref(fit->footnotes);
}
