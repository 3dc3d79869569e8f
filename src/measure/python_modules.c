#include "measure/python_modules.h"

#include <glob.h>

#include "base/text.h"

enum { MAX_FILES = 1000 };

typedef struct {
    GArray *code;
    GPtrArray *roots;   /* the folders in which modules are looked for */
    GPtrArray *sources; /* the paths of the Python files, in the order found */
    GHashTable *seen;   /* all paths that were tried */
} search;

/* `name` is the file's path below `root`. */
static void add_file(search *s, const char *root, const char *name)
{
    char *path = g_canonicalize_filename(name, root);
    if (!g_hash_table_add(s->seen, path) || s->code->len >= MAX_FILES ||
        !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return;
    /* Two packages may each have a util.py. */
    tr_pairs_set(s->code, tr_pairs_get(s->code, name) ? path : name, path);
    if (g_str_has_suffix(path, ".py"))
        g_ptr_array_add(s->sources, g_strdup(path));
}

/* A compiled module has its Python's version in its name: solver.cpython-311-x86_64-linux-gnu.so */
static void add_extensions(search *s, const char *root, const char *stem)
{
    g_autofree char *pattern = g_strdup_printf("%s/%s.*so", root, stem);
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        add_file(s, root, found.gl_pathv[i] + strlen(root) + 1);
    globfree(&found);
}

/* "a.b" runs the package a, and then b. */
static void add_module_below(search *s, const char *root, const char *module)
{
    g_auto(GStrv) parts = g_strsplit(module, ".", -1);
    g_autoptr(GString) stem = g_string_new(NULL);
    for (char **part = parts; *part && **part; part++) {
        g_string_append_printf(stem, "%s%s", stem->len > 0 ? "/" : "", *part);
        g_autofree char *plain = g_strconcat(stem->str, ".py", NULL),
                        *package = g_strconcat(stem->str, "/__init__.py", NULL),
                        *folder = g_build_filename(root, stem->str, NULL);
        add_file(s, root, plain);
        add_file(s, root, package);
        add_extensions(s, root, stem->str);
        if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
            return;
    }
}

/* Leading dots count from the folder of the `importer`. */
static void add_module(search *s, const char *importer, const char *module)
{
    size_t dots = strspn(module, ".");
    g_autofree char *root = g_strdup(importer);
    for (size_t i = 0; i < dots; i++) {
        g_autofree char *below = root;
        root = g_path_get_dirname(below);
    }
    if (dots > 0)
        add_module_below(s, root, module + dots);
    for (size_t i = 0; dots == 0 && i < s->roots->len; i++)
        add_module_below(s, s->roots->pdata[i], module);
}

/* `from` is empty for a plain import. After one, each name may be a module too. */
static void add_imported(search *s, const char *importer, const char *from, const char *names)
{
    g_auto(GStrv) words =
        g_regex_split_simple("(?:\\bas\\s+\\w+|#.*|[^\\w.])+", names, G_REGEX_RAW, 0);
    const char *dot = *from && !g_str_has_suffix(from, ".") ? "." : "";
    add_module(s, importer, from);
    for (char **word = words; *word; word++) {
        g_autofree char *module = g_strconcat(from, dot, *word, NULL);
        add_module(s, importer, module);
    }
}

static void follow(search *s, const GRegex *statements, const char *path)
{
    enum { FROM = 1, NAMES, LIBRARY };
    g_autofree char *text = NULL, *folder = g_path_get_dirname(path);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return;
    for (g_regex_match(statements, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) groups = g_match_info_fetch_all(match);
        if (g_strv_length(groups) <= LIBRARY) {
            add_imported(s, path, groups[FROM], groups[NAMES]);
            continue;
        }
        add_file(s, folder, groups[LIBRARY]);
        for (size_t i = 0; i < s->roots->len; i++)
            add_file(s, s->roots->pdata[i], groups[LIBRARY]);
    }
}

static void add_roots(search *s, const char *directory)
{
    g_auto(GStrv) named = g_strsplit(g_getenv("PYTHONPATH") ? g_getenv("PYTHONPATH") : "", ":", -1);
    g_ptr_array_add(s->roots, g_strdup(directory));
    for (char **folder = named; *folder; folder++)
        if (!strstr(*folder, "-packages"))
            g_ptr_array_add(s->roots, g_canonicalize_filename(*folder, directory));
}

void tr_add_python_modules(GArray *code, const char *directory, char *const *words)
{
    static GRegex *python;
    g_autoptr(GPtrArray) roots = g_ptr_array_new_with_free_func(g_free),
                         sources = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    search s = {code, roots, sources, seen};
    TR_EACH_PAIR (file, code) {
        if (!g_str_has_suffix(file->text, ".py"))
            continue;
        g_hash_table_add(seen, g_canonicalize_filename(file->text, NULL));
        g_ptr_array_add(sources, g_strdup(file->text));
        g_ptr_array_add(roots, g_path_get_dirname(file->text));
    }
    add_roots(&s, directory);
    bool follows_python = false;
    for (char *const *word = words; *word && word[1]; word++) {
        follows_python |= tr_text_matches(&python, "(^|/)(python|pypy)[\\d.]*$", *word);
        g_autofree char *module = g_strconcat(word[1], ".__main__", NULL);
        if (follows_python && strcmp(*word, "-m") == 0)
            add_module(&s, directory, module);
    }
    if (sources->len == 0)
        return;
    g_autoptr(GRegex) statements =
        g_regex_new("(?:^|[;:])[ \\t]*(?:from[ \\t]+([\\w.]+)[ \\t]+)?import[ \\t]+"
                    "(\\([^)]*\\)|(?:\\\\\\n|[^\\n;])+)|[\"']([\\w./+-]+\\.so[\\d.]*)[\"']",
                    G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    for (size_t i = 0; i < sources->len; i++)
        follow(&s, statements, sources->pdata[i]);
}
