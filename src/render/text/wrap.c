#include "render/text/wrap.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include "base/text.h"

enum { LEAST_WIDTH = 40 };

static size_t terminal_width(int descriptor)
{
    struct winsize size = {0};
    return ioctl(descriptor, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

size_t tr_output_width(FILE *stream, size_t otherwise)
{
    const char *setting = g_getenv("COLUMNS");
    guint64 width = 0;
    if (setting && g_ascii_string_to_unsigned(setting, 10, 0, G_MAXINT, &width, NULL))
        return width == 0 ? 0 : MAX(width, LEAST_WIDTH);
    if (stream)
        width = terminal_width(fileno(stream));
    if (width == 0 && stream == stdout) /* as in `treering tree | less` */
        width = terminal_width(STDERR_FILENO);
    return width == 0 ? otherwise : MAX(width, LEAST_WIDTH);
}

const char *tr_text_head(const char *text, size_t width)
{
    for (size_t used = 0; *text; text = g_utf8_next_char(text)) {
        gunichar c = g_utf8_get_char(text);
        used += c < 128 ? 1 : g_unichar_iszerowidth(c) ? 0 : g_unichar_iswide(c) ? 2 : 1;
        if (used > width)
            break;
    }
    return text;
}

char *tr_text_without_end(const char *text, size_t room)
{
    if (!*tr_text_head(text, room))
        return g_strdup(text);
    return g_strdup_printf("%.*s…", (int)(tr_text_head(text, MAX(room, 1) - 1) - text), text);
}

/* The end of the last word that fits; `text` if none does. */
static const char *last_break(const char *text, size_t width)
{
    const char *end = tr_text_head(text, width);
    while (end > text && *end && *end != ' ')
        end--;
    while (end > text && end[-1] == ' ')
        end--;
    return end;
}

void tr_append_wrapped(GString *out, const char *text, size_t indent, size_t width)
{
    const char *begun = out->str + out->len;
    while (begun > out->str && begun[-1] != '\n')
        begun--;
    for (size_t used = tr_text_width(begun); width > 0; used = indent) {
        const char *end = last_break(text, width - MIN(used, width));
        if (end == text) {
            end += strspn(end, " ");
            end += strcspn(end, " ");
        }
        const char *next = end + strspn(end, " ");
        if (!*next)
            break;
        g_string_append_len(out, text, end - text);
        g_string_append_printf(out, "\n%*s", (int)indent, "");
        text = next;
    }
    g_string_append_c(g_string_append(out, text), '\n');
}

/* The blank before the next word of a command, or its end. An option's value stays with it. */
static const char *end_of_argument(const char *word)
{
    const char *p = word + strspn(word, " ");
    bool takes_value = *p == '-';
    for (char quote = 0; *p; p++) {
        if (*p == '\\' && quote != '\'' && p[1])
            p++;
        else if (quote)
            quote = *p == quote ? 0 : quote;
        else if (*p == '\'' || *p == '"')
            quote = *p;
        else if (*p == ' ' && p[strspn(p, " ")] == '#')
            return p + strlen(p);
        else if (*p == ' ' && (!takes_value || p[1] == '-'))
            break;
        else if (*p == ' ')
            takes_value = false;
    }
    return p;
}

void tr_append_command(GString *out, const char *command, size_t width)
{
    size_t indent = strspn(command, " ") + 4, used = 0;
    while (*command) {
        const char *end = end_of_argument(command);
        g_autofree char *word = g_strndup(command, (size_t)(end - command));
        size_t backslash = *end ? strlen(" \\") : 0;
        if (width > 0 && used > 0 && used + tr_text_width(word) + backslash > width) {
            g_string_append_printf(out, " \\\n%*s", (int)indent, "");
            used = indent;
            g_strchug(word);
        }
        g_string_append(out, word);
        used += tr_text_width(word);
        command = end;
    }
    g_string_append_c(out, '\n');
}

GPtrArray *tr_wrap_cell(const char *text, size_t width)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    while (*text) {
        const char *end = last_break(text, width);
        const char *plus = *end ? g_strrstr_len(text, end - text, " +") : NULL;
        if (plus && plus > text && plus[2] == ' ') /* a formula breaks between its terms */
            end = plus;
        if (end == text)
            end = tr_text_head(text, MAX(width, 2)); /* which holds any one character */
        g_ptr_array_add(lines, g_strndup(text, (size_t)(end - text)));
        text = end + strspn(end, " ");
    }
    return lines;
}
