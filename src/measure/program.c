#include "measure/program.h"

#include <stdlib.h>

#include "base/command.h"
#include "base/stream.h"
#include "base/text.h"

char *tr_find_program(char *const *words)
{
    static GRegex *helpers;
    for (char *const *word = words; *word; word++) {
        char *path = g_find_program_in_path(*word);
        if (path && !tr_text_matches(&helpers,
                                     "/(mpirun|mpiexec|srun|aprun|jsrun|flux|env|numactl|taskset|"
                                     "nice|time|likwid-pin|valgrind|(ba|da|z)?sh)(\\.\\w+)?$",
                                     path))
            return path;
        g_free(path);
    }
    return g_find_program_in_path(*words);
}

/* Lines such as "libm.so.6 => /lib/libm.so.6 (0x7f...)". The file behind the links has the version.
 */
GArray *tr_linked_libraries(const char *path)
{
    GArray *libraries = tr_pairs_new();
    g_autofree char *listed = tr_ask_program((const char *[]){"ldd", path, NULL}, NULL);
    for (tr_str rest = tr_str_of(listed ? listed : ""); rest.size > 0;) {
        tr_str line = tr_str_take_until(&rest, '\n');
        g_autofree char *name = tr_str_dup(tr_str_take_word(&line));
        const char *address =
            tr_str_is(tr_str_take_word(&line), "=>") ? memrchr(line.at, '(', line.size) : NULL;
        g_autofree char *link =
            address ? tr_str_dup(tr_str_trim(tr_str_between(line.at, address))) : NULL;
        g_autofree char *file = link ? realpath(link, NULL) : NULL;
        if (file)
            tr_pairs_set(libraries, name, strrchr(file, '/') + 1);
    }
    return libraries;
}

static char *hash_of(const char *path)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    return file ? g_compute_checksum_for_data(G_CHECKSUM_SHA256,
                                              (const guchar *)g_mapped_file_get_contents(file),
                                              g_mapped_file_get_length(file))
                : NULL;
}

static char *find_cache(const char *program)
{
    enum { LEVELS = 4 };
    g_autofree char *folder = realpath(program, NULL);
    for (int level = 0; folder && level < LEVELS && strrchr(folder, '/'); level++) {
        *strrchr(folder, '/') = '\0';
        g_autofree char *path = g_strconcat(folder, "/CMakeCache.txt", NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
    }
    return NULL;
}

static char *first_group(const char *pattern, const char *text)
{
    g_auto(GStrv) parts = g_regex_split_simple(pattern, text, G_REGEX_RAW, 0);
    return g_strdup(parts[0] ? parts[1] : NULL);
}

/* Switches, flags and versions. Other texts may be paths or secrets. */
static void take_entry(tr_program *p, const char *name, tr_str type, const char *value)
{
    static GRegex *flags, *version;
    static const char FOUND[] = "FIND_PACKAGE_MESSAGE_DETAILS_";
    g_autofree char *found =
        g_str_has_prefix(name, FOUND) ? first_group("\\[v(\\d[^(\\]]*)", value) : NULL;
    bool is_cmakes = g_str_has_prefix(name, "CMAKE_");
    if (found)
        tr_pairs_set(p->dependencies, name + strlen(FOUND), found);
    else if (!is_cmakes && g_ascii_isdigit(*value) &&
             tr_text_matches(&version, "^[a-z]\\w*_VERSION$", name))
        tr_pairs_set(p->dependencies, name, value);
    else if (*value && ((!is_cmakes && tr_str_is(type, "BOOL")) ||
                        tr_text_matches(&flags,
                                        "^CMAKE_(BUILD_TYPE|(C|CXX|Fortran|CUDA|HIP)_(COMPILER|"
                                        "FLAGS\\w*|STANDARD|ARCHITECTURES))$",
                                        name)))
        tr_pairs_set(p->options, name, value);
}

/* The cache has a compiler's path; its name and version are in a file beside it. */
static char *find_compiler(const char *cache)
{
    static const char *const LANGUAGES[] = {"CXX", "C", "Fortran"};
    g_autofree char *folder = g_path_get_dirname(cache),
                    *files = g_build_filename(folder, "CMakeFiles", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(LANGUAGES); i++) {
        g_autoptr(GDir) dir = g_dir_open(files, 0, NULL);
        for (const char *version = NULL; dir && (version = g_dir_read_name(dir));) {
            g_autofree char *path = g_strdup_printf("%s/%s/CMake%sCompiler.cmake", files, version,
                                                    LANGUAGES[i]),
                            *text = NULL;
            if (!g_file_get_contents(path, &text, NULL, NULL))
                continue;
            g_autofree char *id = first_group("_COMPILER_ID \"([^\"]+)", text),
                            *number = first_group("_COMPILER_VERSION \"([^\"]+)", text);
            return id ? g_strjoin(" ", id, number, NULL) : NULL;
        }
    }
    return NULL;
}

static bool read_cache(tr_program *p, const char *path, GError **error)
{
    enum { MAX_ENTRIES = 2000 };
    g_autoptr(tr_stream) in = tr_stream_open(path, NULL, error);
    for (tr_str line;
         in && p->options->len + p->dependencies->len < MAX_ENTRIES && tr_stream_line(in, &line);) {
        g_autofree char *name = tr_str_dup(tr_str_take_until(&line, ':'));
        tr_str type = tr_str_take_until(&line, '=');
        g_autofree char *value = tr_str_dup(line);
        if (*name != '#' && *name != '/')
            take_entry(p, name, type, value);
    }
    p->compiler = find_compiler(path);
    return in && tr_stream_ok(in, error);
}

tr_program *tr_program_new(const char *path, const char *cmake_cache, GError **error)
{
    tr_program *p = g_new(tr_program, 1);
    *p = (tr_program){g_strdup(path), hash_of(path), tr_linked_libraries(path), tr_pairs_new(),
                      tr_pairs_new()};
    g_autofree char *cache = cmake_cache ? g_strdup(cmake_cache) : find_cache(path);
    if (cache && !read_cache(p, cache, error))
        g_clear_pointer(&p, tr_program_free);
    return p;
}

void tr_program_free(tr_program *p)
{
    g_free(p->path);
    g_free(p->sha256);
    g_free(p->compiler);
    g_array_unref(p->libraries);
    g_array_unref(p->options);
    g_array_unref(p->dependencies);
    g_free(p);
}

static void put_pairs(tr_json_writer *w, const char *key, const GArray *pairs)
{
    tr_json_open(w, key, '{');
    for (size_t i = 0; i < pairs->len; i++)
        tr_json_put_text(w, g_array_index(pairs, tr_pair, i).name,
                         g_array_index(pairs, tr_pair, i).text);
    tr_json_close(w, '}');
}

void tr_describe_program(const tr_program *p, tr_json_writer *w)
{
    g_autofree char *name = g_path_get_basename(p->path);
    tr_json_open(w, "build", '{');
    tr_json_put_text(w, "program", name);
    tr_json_put_text(w, "program_sha256", p->sha256);
    tr_json_put_text(w, "compiler", p->compiler);
    put_pairs(w, "options", p->options);
    put_pairs(w, "dependencies", p->dependencies);
    put_pairs(w, "libraries", p->libraries);
    tr_json_close(w, '}');
}
