#include "formats/profile/names.h"

#include "base/str.h"

/* The key in the braces that start at `at`, or one without `at` if there is none. */
static tr_str key_at(const char *at)
{
    size_t size = *at == '{' ? strcspn(at + 1, "{}/=") : 0;
    return size > 0 && at[size + 1] == '}' ? (tr_str){at + 1, size} : (tr_str){0};
}

GRegex *tr_name_pattern_new(const char *pattern, bool whole_path, GError **error)
{
    g_autoptr(GString) text = g_string_new(whole_path ? "^(?:\\./)?" : "(?:^.*/|^)");
    for (const char *p = pattern; *p; p++) {
        tr_str key = key_at(p);
        if (key.at) { /* a value never starts or ends inside a number */
            g_string_append_printf(text, "(?!(?<=\\d)\\d)(%s)(?!(?<=\\d)\\d)",
                                   tr_str_is(key, "ranks") ? "\\d+" : "[^/]+?");
            p += key.size + 1;
        } else if (*p == '{' || *p == '}') {
            g_set_error(error, TR_ERROR, TR_ERROR_USAGE,
                        "the pattern '%s' has a brace that is not part of a {KEY}", pattern);
            return NULL;
        } else if (*p == '*') {
            g_string_append(text, "[^/]*");
        } else if (*p != '/' || (p[1] && p[1] != '/')) {
            g_string_append_printf(text, "\\x%02x", (unsigned char)*p);
        }
    }
    return g_regex_new(g_string_append(text, "(?=(?:\\.(?:gz|xz|zst|bz2))?\\z|/)")->str,
                       G_REGEX_RAW | G_REGEX_DOTALL, 0, error);
}

tr_fit tr_name_pattern_apply(const GRegex *regex, const char *pattern, const char *path,
                             GPtrArray *metadata)
{
    g_autoptr(GMatchInfo) match = NULL;
    int group = 0, end = 0;
    if (!g_regex_match(regex, path, 0, &match))
        return TR_FITS_NOT;
    for (const char *p = pattern; *p; p++) {
        tr_str key = key_at(p);
        g_autofree char *value = key.at ? g_match_info_fetch(match, ++group) : NULL;
        if (value)
            g_ptr_array_add(metadata, g_strdup_printf("%.*s=%s", (int)key.size, key.at, value));
    }
    g_match_info_fetch_pos(match, 0, NULL, &end);
    return path[end] == '/' ? TR_FITS_FOLDER : TR_FITS_FILE;
}

char *tr_name_pattern_folder(const char *path)
{
    const char *brace = strchr(path, '{');
    if (!brace || !key_at(brace).at || g_file_test(path, G_FILE_TEST_EXISTS))
        return NULL;
    g_autofree char *fixed = g_strndup(path, strcspn(path, "{*"));
    return g_path_get_dirname(fixed);
}

/* Letters, a number with a point or a comma, perhaps a dot; again and again to the end. */
static bool take_parameters(const char *p, GPtrArray *found)
{
    static const char DIGITS[] = "0123456789";
    for (bool after_dot = true; *p;) {
        const char *key = p;
        while (g_ascii_isalpha(*p) || *p == '_')
            p++;
        const char *value = p;
        p += strspn(p, DIGITS);
        if (key == value || p == value)
            return false;
        if ((*p == '.' || *p == ',') && g_ascii_isdigit(p[1]))
            p += 1 + strspn(p + 1, DIGITS);
        tr_str name = tr_str_between(key, value);
        if (after_dot && !*p && tr_str_is(name, "r"))
            name = tr_str_of("repetition");
        char *pair = g_strdup_printf("%.*s=%.*s", (int)name.size, name.at, (int)(p - value), value);
        g_ptr_array_add(found, g_strdelimit(pair, ",", '.'));
        after_dot = *p == '.';
        p += after_dot;
    }
    return true;
}

/* The older naming is PREFIX X POSTFIX.rN, as in "sweep_p64_sum.r2". Which number is X only shows
 * across the folders, so each is named by the letters before it, or else p, p2 and so on. */
static void take_numbers(const char *name, const char *end, GPtrArray *found)
{
    size_t unnamed = 0;
    for (const char *p = name; (p += strcspn(p, "0123456789")) < end;
         p += strspn(p, "0123456789")) {
        const char *key = p;
        while (key > name && g_ascii_isalpha(key[-1]))
            key--;
        g_autofree char *own = key < p     ? g_strndup(key, (size_t)(p - key))
                               : unnamed++ ? g_strdup_printf("p%zu", unnamed)
                                           : g_strdup("p");
        g_ptr_array_add(found, g_strdup_printf("%s=%.*s", own, (int)strspn(p, "0123456789"), p));
    }
}

GPtrArray *tr_folder_parameters(const char *name)
{
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    const char *dot = strchr(name, '.');
    size_t letters = strcspn(name, "0123456789.");
    /* "p8" in p8.size30 is a parameter; "amg2023" in amg2023.p8 is the program. */
    if (dot && letters <= 2 && take_parameters(name, found))
        return found;
    for (; dot; dot = strchr(dot + 1, '.')) {
        g_ptr_array_set_size(found, 0);
        if (!take_parameters(dot + 1, found))
            continue;
        if (found->len == 1 && g_str_has_prefix(found->pdata[0], "repetition="))
            take_numbers(name, dot, found);
        return found;
    }
    g_ptr_array_set_size(found, 0);
    return found;
}
