#include "measure/bisect/line.h"

#include "base/git.h"

static void free_words(void *words)
{
    g_strfreev(words);
}

/* From "COMMIT PARENT..." on each line, a new table of those words by the commit. */
static GHashTable *index_parents(const char *listing)
{
    GHashTable *index = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_words);
    g_auto(GStrv) lines = g_strsplit(listing, "\n", 0);
    for (char **line = lines; *line && **line; line++) {
        char **words = g_strsplit(*line, " ", 0);
        g_hash_table_replace(index, *words, words);
    }
    return index;
}

static GPtrArray *reversed(GPtrArray *line)
{
    for (guint i = 0, j = line->len - 1; i < j; i++, j--) {
        void *first = line->pdata[i];
        line->pdata[i] = line->pdata[j];
        line->pdata[j] = first;
    }
    return line;
}

GPtrArray *tr_line_between(const char *good, const char *bad, GError **error)
{
    g_autofree char *range = g_strconcat(good, "..", bad, NULL),
                    *listing = tr_git(error, "rev-list", "--ancestry-path", "--parents", range);
    if (!listing)
        return NULL;
    g_autoptr(GHashTable) descendants = index_parents(listing);
    if (!g_hash_table_contains(descendants, bad)) {
        g_set_error(error, TR_ERROR, TR_ERROR_USAGE, "%s",
                    strcmp(good, bad) == 0
                        ? "--good and --bad are the same commit"
                        : "--good has to be an ancestor of --bad; `git merge-base` names one");
        return NULL;
    }
    GPtrArray *line = g_ptr_array_new_with_free_func(g_free);
    for (const char *commit = bad; strcmp(commit, good) != 0;) {
        g_ptr_array_add(line, g_strdup(commit));
        char **parent = (char **)g_hash_table_lookup(descendants, commit) + 1;
        while (*parent && strcmp(*parent, good) != 0 &&
               !g_hash_table_contains(descendants, *parent))
            parent++;
        commit = *parent ? *parent : good;
    }
    g_ptr_array_add(line, g_strdup(good));
    return reversed(line);
}

GPtrArray *tr_line_of_branch(const char *main, const char *tip)
{
    g_autofree char *range = g_strconcat(main, "..", tip, NULL),
                    *listing = tr_git(NULL, "rev-list", "--parents", range);
    g_autoptr(GHashTable) own = index_parents(listing ? listing : "");
    g_autoptr(GPtrArray) line = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(line, g_strdup(tip));
    for (char **words = g_hash_table_lookup(own, tip); words;
         words = g_hash_table_lookup(own, words[1])) {
        if (!words[1])
            return NULL;
        g_ptr_array_add(line, g_strdup(words[1]));
    }
    return line->len > 1 ? reversed(g_steal_pointer(&line)) : NULL;
}

size_t tr_count_commits(const char *before, const char *after)
{
    g_autofree char *range = g_strconcat(before, "..", after, NULL),
                    *count = tr_git(NULL, "rev-list", "--count", range);
    return count ? g_ascii_strtoull(count, NULL, 10) : 0;
}
