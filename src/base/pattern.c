#include "base/pattern.h"

#include <string.h>

struct tr_pattern {
    char *text;
    GRegex *regex;
    bool backtracks_too_much, given_up;
};

tr_pattern *tr_pattern_new(const char *text, tr_anchor anchor, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GRegex) plain =
        g_regex_new(valid, 0, 0, &cause); /* so that messages quote the user */
    g_autofree char *bounded =
        g_strconcat("(*LIMIT_MATCH=100000)", anchor == TR_MATCH_ANYWHERE ? "" : "\\A", "(?:", valid,
                    "\\E)", anchor == TR_MATCH_WHOLE ? "\\z" : "", NULL);
    GRegex *regex = plain ? g_regex_new(bounded, 0, 0, &cause) : NULL;
    if (!regex) {
        const char *reason = strrchr(cause->message, ':');
        g_set_error(error, TR_ERROR, TR_ERROR_USAGE, "'%s' is no regular expression%s", valid,
                    reason ? reason : "");
        return NULL;
    }
    tr_pattern *pattern = g_new(tr_pattern, 1);
    *pattern = (tr_pattern){.text = g_steal_pointer(&valid), .regex = regex};
    return pattern;
}

void tr_pattern_free(tr_pattern *pattern)
{
    g_regex_unref(pattern->regex);
    g_free(pattern->text);
    g_free(pattern);
}

/* Backtracking is fast, but can take exponential time, as on (a+)+$. Past a limit the DFA matcher
 * takes over, which needs polynomial time but does not support back-references. */
bool tr_pattern_matches(tr_pattern *pattern, const char *text)
{
    g_autofree char *mended = g_utf8_validate(text, -1, NULL) ? NULL : g_utf8_make_valid(text, -1);
    text = mended ? mended : text;
    g_autoptr(GError) failure = NULL;
    bool found = false;
    if (!pattern->backtracks_too_much) {
        found = g_regex_match_full(pattern->regex, text, -1, 0, 0, NULL, &failure);
        pattern->backtracks_too_much = failure;
        g_clear_error(&failure);
    }
    if (pattern->backtracks_too_much && !pattern->given_up) {
        found = g_regex_match_all_full(pattern->regex, text, -1, 0, 0, NULL, &failure);
        pattern->given_up = failure;
    }
    return found;
}

static bool too_costly(const tr_pattern *pattern, GError **error)
{
    return tr_fail(error, TR_ERROR_USAGE,
                   "the pattern '%s' takes too many steps to match; simplify it", pattern->text);
}

bool tr_pattern_ok(const tr_pattern *pattern, GError **error)
{
    return !pattern->given_up || too_costly(pattern, error);
}

char *tr_pattern_replace(const tr_pattern *pattern, const char *text, const char *replacement,
                         GError **error)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *with = g_utf8_make_valid(replacement, -1);
    if (!g_regex_check_replacement(with, NULL, error))
        return NULL;
    char *result = g_regex_replace(pattern->regex, valid, -1, 0, with, 0, NULL);
    if (!result)
        too_costly(pattern, error);
    return result;
}
