#include "measure/bisect/touched.h"

#include "base/git.h"

/* Without these, git knows no function whose head is indented. */
static const char ATTRIBUTES[] = "*.[fF] diff=fortran\n"
                                 "*.[fF][0-9][0-9] diff=fortran\n"
                                 "*.py diff=python\n"
                                 "*.rs diff=rust\n";

static bool is_at_top_level(const char *code)
{
    return g_ascii_isalpha(*code) || *code == '_';
}

/* A hunk is "@@ -1 +1 @@ HEAD", with the last head above it, and then its lines. If those begin a
 * function or a declaration of their own, the function above is not concerned. */
static void read_hunk(char **lines, GString *heads)
{
    const char *above = strstr(*lines + 2, "@@");
    for (char **line = lines + 1; *line && (**line == '+' || **line == '-'); line++) {
        const char *code = *line + 1;
        if (is_at_top_level(code)) {
            above = NULL;
            if (!g_str_has_suffix(code, ";"))
                g_string_append_printf(heads, "%s\n", code);
        } else if (above && g_ascii_isspace(*code)) {
            g_string_append_printf(heads, "%s\n", above);
            above = NULL;
        }
    }
}

char *tr_touched_functions(const char *before, const char *after, const char *scratch)
{
    g_autofree char *path = g_build_filename(scratch, "attributes", NULL),
                    *setting = g_strconcat("core.attributesFile=", path, NULL);
    g_file_set_contents(path, ATTRIBUTES, -1, NULL);
    g_autofree char *top = tr_git(NULL, "rev-parse", "--show-toplevel"),
                    *diff = tr_git(NULL, "-C", top ? top : ".", "-c", setting, "diff-tree", "-p",
                                   "-M", "-U0", before, after),
                    *valid = g_utf8_make_valid(diff ? diff : "", -1);
    g_auto(GStrv) lines = g_strsplit(valid, "\n", 0);
    GString *heads = g_string_new(NULL);
    for (char **line = lines; *line; line++)
        if (g_str_has_prefix(*line, "@@ "))
            read_hunk(line, heads);
    return g_string_free(heads, false);
}

/* "solve" from ns::grid<3>::solve(int), __grid_MOD_solve, solve_ and solve._omp_fn.0. */
static char *source_name(const char *region)
{
    g_autoptr(GRegex) decoration =
        g_regex_new("<(?:[^<>]|(?R))*>|\\(anonymous namespace\\)|^__\\w+_MOD_", 0, 0, NULL);
    g_autoptr(GRegex) name = g_regex_new("(\\w+?)_?(?:\\(|\\.[a-z_]+\\.\\d| \\[|$)", 0, 0, NULL);
    g_autofree char *plain = g_regex_replace_literal(decoration, region, -1, 0, "", 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return plain && g_regex_match(name, plain, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

bool tr_is_touched(const char *touched, const char *region)
{
    g_autofree char *name = source_name(region);
    if (!name)
        return false;
    g_autofree char *pattern = g_strdup_printf(
        "\\b%s_?\\s*\\(|(?i:\\b(subroutine|function|program)\\s+%s\\b)", name, name);
    return g_regex_match_simple(pattern, touched, 0, 0);
}
