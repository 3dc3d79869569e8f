#include "render/text/names.h"

#include "base/text.h"
#include "render/text/wrap.h"

#define CALLED_BY " ‹ "

enum { CALLED_BY_WIDTH = 3, LEAST_CALLERS_WIDTH = 7, MAX_WORD_LEAD = 8 };

tr_name *tr_name_new(const char *name, const char *callers)
{
    GString *whole = g_string_new(NULL);
    tr_text_append_printable(whole, name);
    size_t length = whole->len;
    if (callers)
        tr_text_append_printable(g_string_append(whole, CALLED_BY), callers);
    tr_name *made = g_new(tr_name, 1);
    *made = (tr_name){.whole = g_string_free(whole, false), .length = length};
    return made;
}

void tr_name_free(tr_name *name)
{
    g_free(name->whole);
    g_free(name->shown);
    g_free(name);
}

static char *without_middle(const char *text, size_t room)
{
    size_t width = tr_text_width(text), tail_width = room * 2 / 5;
    if (width <= room)
        return g_strdup(text);
    const char *tail = tr_text_head(text, width - tail_width);
    if (tr_text_width(tail) > tail_width) /* it starts within a wide character */
        tail = g_utf8_next_char(tail);
    g_autofree char *head = tr_text_without_end(text, room - tail_width);
    return g_strconcat(head, tail, NULL);
}

/* The name matters more than its callers. */
static char *usual_form(const tr_name *name)
{
    if (!name->whole[name->length] || tr_text_width(name->whole) <= name->room)
        return without_middle(name->whole, name->room);
    g_autofree char *own = g_strndup(name->whole, name->length);
    if (tr_text_width(own) + CALLED_BY_WIDTH + LEAST_CALLERS_WIDTH <= name->room)
        return tr_text_without_end(name->whole, name->room);
    g_autofree char *shorter =
        without_middle(own, name->room - MIN(name->room, CALLED_BY_WIDTH + 1));
    return g_strconcat(shorter, CALLED_BY "…", NULL);
}

/* Its start, and then the word in which the byte at `difference` lies. */
static char *telling_form(const tr_name *name, size_t difference)
{
    const char *text = name->whole, *word = text + difference;
    while (word > text && (*word & 0xC0) == 0x80)
        word--;
    for (int i = 0; i < MAX_WORD_LEAD && word > text && g_ascii_isalnum(word[-1]); i++)
        word--;
    size_t rest = tr_text_width(word);
    size_t head_width = name->room - MIN(rest, name->room * 3 / 5);
    if (word < tr_text_head(text, head_width))
        return tr_text_without_end(text, name->room);
    g_autofree char *head = tr_text_without_end(text, head_width),
                    *tail = tr_text_without_end(word, name->room - head_width);
    return g_strconcat(head, tail, NULL);
}

static int by_look(const void *left, const void *right)
{
    const tr_name *a = *(tr_name *const *)left, *b = *(tr_name *const *)right;
    int order = strcmp(a->shown, b->shown);
    return order != 0 ? order : strcmp(a->whole, b->whole);
}

/* How far the name at `at` agrees with the nearest different ones in sorted `names`. */
static size_t first_difference(tr_name *const *names, size_t count, size_t at, size_t equal_end)
{
    const char *text = names[at]->whole;
    const char *others[] = {at > 0 ? names[at - 1]->whole : "",
                            equal_end < count ? names[equal_end]->whole : ""};
    size_t longest = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        size_t same = 0;
        while (text[same] && text[same] == others[i][same])
            same++;
        longest = MAX(longest, same);
    }
    return longest;
}

/* `names` look alike, and are sorted. Some may be equal, as a function is below two callers. */
static void tell_apart(tr_name *const *names, size_t count, bool shows_whole)
{
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && strcmp(names[end]->whole, names[first]->whole) == 0)
            end++;
        size_t difference = first_difference(names, count, first, end);
        for (size_t i = first; i < end; i++) {
            g_free(names[i]->shown);
            names[i]->shown =
                shows_whole ? g_strdup(names[i]->whole) : telling_form(names[i], difference);
        }
    }
}

static void mend_lookalikes(GPtrArray *array, bool shows_whole)
{
    g_ptr_array_sort(array, by_look);
    tr_name **names = (tr_name **)array->pdata;
    for (size_t first = 0, end = 0; first < array->len; first = end) {
        while (end < array->len && strcmp(names[end]->shown, names[first]->shown) == 0)
            end++;
        if (strcmp(names[first]->whole, names[end - 1]->whole) != 0)
            tell_apart(names + first, end - first, shows_whole);
    }
}

void tr_shorten_apart(GPtrArray *names)
{
    bool any_is_short = false;
    for (size_t i = 0; i < names->len; i++) {
        tr_name *name = names->pdata[i];
        g_free(name->shown);
        name->shown = usual_form(name);
        any_is_short |= strcmp(name->shown, name->whole) != 0;
    }
    if (!any_is_short)
        return;
    mend_lookalikes(names, false);
    mend_lookalikes(names, true);
}
