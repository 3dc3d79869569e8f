#include "base/text.h"

#include <string.h>

#include "base/regex.h"

static const char DIGITS[] = "0123456789";

int tr_text_compare(const char *a, const char *b)
{
    size_t same = 0; /* paths mostly differ near their end */
    while (a[same] && a[same] == b[same])
        same++;
    while (same > 0 && g_ascii_isdigit(a[same - 1]))
        same--;
    const char *p = a + same, *q = b + same;
    while (*p && *q) {
        if (g_ascii_isdigit(*p) && g_ascii_isdigit(*q)) {
            p += strspn(p, "0");
            q += strspn(q, "0");
            size_t p_digits = strspn(p, DIGITS), q_digits = strspn(q, DIGITS);
            int order = p_digits == q_digits  ? memcmp(p, q, p_digits)
                        : p_digits < q_digits ? -1
                                              : 1;
            if (order != 0)
                return order;
            p += p_digits;
            q += q_digits;
        } else if (*p == *q) {
            p++;
            q++;
        } else {
            break;
        }
    }
    return *p != *q ? (unsigned char)*p - (unsigned char)*q : strcmp(a, b);
}

static int by_text(const void *left, const void *right)
{
    return tr_text_compare(*(const char *const *)left, *(const char *const *)right);
}

void tr_text_sort(GPtrArray *texts)
{
    g_ptr_array_sort(texts, by_text);
}

void tr_text_append_printable(GString *out, const char *text)
{
    const char *plain = text;
    while (*text >= ' ' && *text <= '~')
        text++;
    g_string_append_len(out, plain, text - plain);
    if (!*text)
        return;
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    for (const char *p = valid; *p; p = g_utf8_next_char(p)) {
        gunichar c = g_utf8_get_char(p);
        if (c == '\n')
            g_string_append(out, "\\n");
        else if (g_unichar_iscntrl(c) || c == 0xFFFE || c == 0xFFFF) /* none is legal in XML */
            g_string_append_printf(out, "\\x%02x", c);
        else
            g_string_append_unichar(out, c);
    }
}

char *tr_text_printable(const char *text)
{
    GString *out = g_string_new(NULL);
    tr_text_append_printable(out, text);
    return g_string_free(out, false);
}

size_t tr_text_width(const char *text)
{
    size_t width = 0;
    for (const char *p = text; *p; p = g_utf8_next_char(p)) {
        gunichar c = g_utf8_get_char(p);
        width += c < 128 ? 1 : g_unichar_iszerowidth(c) ? 0 : g_unichar_iswide(c) ? 2 : 1;
    }
    return width;
}

char *tr_text_shorten(const char *text, size_t most)
{
    g_autofree char *whole = tr_text_printable(text);
    size_t length = (size_t)g_utf8_strlen(whole, -1);
    if (length <= most)
        return g_steal_pointer(&whole);
    size_t tail = most / 3, head = most - tail - (most > 0);
    return g_strdup_printf("%.*s…%s", (int)(g_utf8_offset_to_pointer(whole, (glong)head) - whole),
                           whole, g_utf8_offset_to_pointer(whole, (glong)(length - tail)));
}

char *tr_text_list(const GPtrArray *items, size_t most)
{
    GString *out = g_string_new(NULL);
    size_t shown = items->len > most + 1 ? most : items->len;
    for (size_t i = 0; i < shown; i++) {
        g_string_append(out, i == 0 ? "" : i + 1 == items->len ? " and " : ", ");
        g_string_append(out, items->pdata[i]);
    }
    if (shown < items->len)
        g_string_append_printf(out, " and %zu more", items->len - shown);
    return g_string_free(out, false);
}

char *tr_text_shell_word(const char *text)
{
    static GRegex *plain;
    return tr_text_matches(&plain, "^[a-z0-9_./=,:+@%-]+\\z", text) ? g_strdup(text)
                                                                    : g_shell_quote(text);
}

bool tr_text_matches(GRegex **cache, const char *pattern, const char *text)
{
    return g_regex_match(tr_regex_once(cache, pattern, G_REGEX_CASELESS), text, 0, NULL);
}
