#include "measure/command_files.h"

#include <glib/gstdio.h>

#include "base/text.h"
#include "measure/python_modules.h"

enum { MAX_SCRIPT_BYTES = 256 << 10, MAX_SCRIPTS = 16 };

char *tr_path_from(const char *directory, const char *path)
{
    if (g_path_is_absolute(path))
        return g_strdup(path);
    g_autofree char *current = directory ? NULL : g_get_current_dir();
    while (g_str_has_prefix(path, "./"))
        path += 2;
    return g_build_filename(directory ? directory : current, path, NULL);
}

static bool is_executable(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) && g_access(path, X_OK) == 0;
}

char *tr_which(tr_lookup lookup, const char *word)
{
    const char *path = strchr(word, '/') ? ":" : lookup.path ? lookup.path : "/bin:/usr/bin";
    g_auto(GStrv) folders = g_strsplit(path, ":", -1);
    for (char **folder = folders; *folder; folder++) {
        g_autofree char *name = g_build_filename(*folder, word, NULL),
                        *found = tr_path_from(lookup.directory, name);
        if (is_executable(found))
            return g_steal_pointer(&found);
    }
    return NULL;
}

bool tr_is_system_file(const char *path)
{
    static GRegex *folders;
    return tr_text_matches(&folders, "^(/usr)?/(s?bin|lib(32|64|exec)?)/", path);
}

typedef struct {
    tr_lookup lookup;
    tr_command_files found;
    GPtrArray *scripts; /* the paths of those that may be shell scripts, in the order found */
} search;

static void add_file(search *s, const char *name, const char *path, bool takes_data)
{
    static GRegex *script, *kernels;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || tr_is_system_file(path) ||
        tr_text_matches(&kernels, "^/(proc|sys|dev(?!/shm))/", path))
        return;
    bool is_code = is_executable(path) ||
                   tr_text_matches(&script, "\\.((ba|c|k|z)?sh|py|pl|rb|jl|r|lua|tcl|jar)$", path);
    if (is_code || takes_data)
        tr_pairs_set(is_code ? s->found.code : s->found.data, name, path);
    if ((is_code || takes_data) && s->scripts->len < MAX_SCRIPTS &&
        !g_ptr_array_find_with_equal_func(s->scripts, path, g_str_equal, NULL))
        g_ptr_array_add(s->scripts, g_strdup(path));
}

static void add_name(search *s, const char *name, bool takes_data)
{
    g_autofree char *program = tr_which(s->lookup, name),
                    *here = tr_path_from(s->lookup.directory, name);
    add_file(s, name, here, takes_data);
    if (program && strcmp(program, here) != 0)
        add_file(s, name, program, false);
}

/* A word may be a shell's command, or an option such as --input=FILE. A script often finds its
 * program as "$(dirname "$0")/app" or "$BUILD/app", so such an ending is tried from two folders. */
static void add_names_within(search *s, const char *text, const char *script)
{
    g_autofree char *folder = script ? g_path_get_dirname(script) : NULL;
    g_auto(GStrv) names = g_regex_split_simple("(?:[\\s\"'`;|&<>()=,]|\\$\\w+|\\$\\{[^}]*\\})+",
                                               text, G_REGEX_RAW, 0);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **name = names; *name; name++) {
        if (!**name || **name == '-' || !g_hash_table_add(seen, *name))
            continue;
        add_name(s, *name, !script);
        if (**name != '/' || g_file_test(*name, G_FILE_TEST_EXISTS))
            continue;
        g_autofree char *beside = g_build_filename(folder ? folder : "/", *name, NULL),
                        *here = tr_path_from(s->lookup.directory, *name + 1);
        add_file(s, *name + 1, is_executable(beside) ? beside : here, false);
    }
}

/* A new text without the comments, or NULL if the file is no shell script. */
static char *read_shell_script(const char *path)
{
    static GRegex *shebang, *ending;
    GStatBuf status;
    g_autofree char *text = NULL;
    if (g_stat(path, &status) != 0 || status.st_size > MAX_SCRIPT_BYTES ||
        !g_file_get_contents(path, &text, NULL, NULL))
        return NULL;
    bool is_binary = strlen(text) < (size_t)status.st_size;
    bool is_shells = g_str_has_prefix(text, "#!")
                         ? tr_text_matches(&shebang, "^.*\\b(a|ba|c|da|k|tc|z)?sh\\b", text)
                         : is_executable(path) || tr_text_matches(&ending, "\\.\\w*sh$", path);
    if (is_binary || !is_shells)
        return NULL;
    g_autoptr(GRegex) comments = g_regex_new("(^|\\s)#.*", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(comments, text, -1, 0, "", 0, NULL);
}

tr_command_files tr_find_command_files(tr_lookup lookup, char *const *words)
{
    g_autoptr(GPtrArray) scripts = g_ptr_array_new_with_free_func(g_free);
    search s = {lookup, {tr_pairs_new(), tr_pairs_new(), g_string_new(NULL)}, scripts};
    for (char *const *word = words; *word; word++) {
        add_name(&s, *word, true);
        if (strpbrk(*word, " \t\n=,;<>"))
            add_names_within(&s, *word, NULL);
        g_string_append_printf(s.found.text, "%s\n", *word);
    }
    for (size_t i = 0; i < scripts->len; i++) {
        g_autofree char *text = read_shell_script(scripts->pdata[i]);
        if (!text)
            continue;
        add_names_within(&s, text, scripts->pdata[i]);
        g_string_append_printf(s.found.text, "%s\n", text);
    }
    g_autofree char *directory = tr_path_from(lookup.directory, "");
    tr_add_python_modules(s.found.code, directory, words);
    return s.found;
}

void tr_command_files_clear(tr_command_files *files)
{
    g_clear_pointer(&files->code, g_array_unref);
    g_clear_pointer(&files->data, g_array_unref);
    if (files->text)
        g_string_free(files->text, true);
}
