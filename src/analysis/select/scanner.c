#include "analysis/select/scanner.h"

#include "base/bounds.h"
#include "base/number.h"
#include "base/text.h"

static const char *skip_space(const char *at)
{
    while (g_ascii_isspace(*at))
        at++;
    return at;
}

const char *tr_scan_here(tr_scanner *in)
{
    return in->at = skip_space(in->at);
}

bool tr_scan_take(tr_scanner *in, const char *spelling)
{
    const char *at = tr_scan_here(in);
    for (const char *s = spelling; *s; s++) {
        if (*s == ' ')
            at = skip_space(at);
        else if (g_ascii_tolower(*at++) != g_ascii_tolower(*s))
            return false;
    }
    if (tr_is_word(at[-1]) && tr_is_word(*at))
        return false;
    in->at = at;
    return true;
}

bool tr_scan_take_number(tr_scanner *in, double *number)
{
    const char *at = tr_scan_here(in), *digits = at + (*at == '-');
    const char *stop = g_ascii_isdigit(*digits) || *digits == '.'
                           ? tr_scan_number(at, at + strnlen(at, 400), number)
                           : NULL;
    if (!stop || tr_is_word(*stop))
        return false;
    in->at = stop;
    return true;
}

bool tr_scan_require(tr_scanner *in, const char *spelling)
{
    g_autofree char *quoted = g_strconcat("'", spelling, "'", NULL);
    return tr_scan_take(in, spelling) || tr_scan_expected(in, quoted);
}

/* A backslash escapes only the quote and itself, so that a pattern's \d stays as it is. */
char *tr_scan_string(tr_scanner *in)
{
    const char *at = tr_scan_here(in);
    char quote = *at;
    if (!quote || !strchr("\"'`", quote)) {
        tr_scan_expected(in, "a text in quotes");
        return NULL;
    }
    GString *text = g_string_new(NULL);
    for (at++; *at && *at != quote; at++) {
        at += *at == '\\' && (at[1] == quote || at[1] == '\\');
        g_string_append_c(text, *at);
    }
    if (!*at)
        tr_scan_check(in, in->at, tr_fail(in->error, TR_ERROR_USAGE, "this quote is never closed"));
    else
        in->at = at + 1;
    return g_string_free(text, !*at);
}

bool tr_scan_expected(tr_scanner *in, const char *what)
{
    const char *at = tr_scan_here(in);
    if (*at)
        g_set_error(in->error, TR_ERROR, TR_ERROR_USAGE, "expected %s, found '%.*s'", what,
                    (int)MIN(strcspn(at, " "), 20), at);
    else
        g_set_error(in->error, TR_ERROR, TR_ERROR_USAGE, "expected %s, found the end", what);
    return tr_scan_check(in, at, false);
}

bool tr_scan_nest(tr_scanner *in, int depth)
{
    return tr_scan_check(in, in->at,
                         depth <= TR_MAX_NESTING ||
                             tr_fail(in->error, TR_ERROR_USAGE,
                                     "nested past the limit of %d levels", TR_MAX_NESTING));
}

bool tr_scan_check(tr_scanner *in, const char *place, bool ok)
{
    if (!ok) {
        g_autofree char *before = g_utf8_make_valid(in->text, place - in->text);
        g_autofree char *shown = tr_text_shorten(in->text, 200);
        g_prefix_error(in->error, "column %ld of '%s': ", g_utf8_strlen(before, -1) + 1, shown);
    }
    return ok;
}
