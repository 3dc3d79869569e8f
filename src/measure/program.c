#include "measure/program.h"

#include <stdlib.h>

#include "base/command.h"
#include "base/stream.h"
#include "base/text.h"
#include "measure/file_hashes.h"
#include "measure/launcher.h"

const char *tr_find_program(tr_lookup lookup, char *const *words)
{
    static GRegex *helpers;
    g_autoptr(GArray) ranks = tr_find_rank_commands(lookup, words);
    for (char *const *word = words + (ranks->len > 0 ? g_array_index(ranks, guint, 0) : 0); *word;
         word++) {
        g_autofree char *path = tr_which(lookup, *word);
        if (path && !tr_is_launcher(*word) &&
            !tr_text_matches(&helpers,
                             "/(flux|env|numactl|taskset|nice|time|timeout|nohup|stdbuf|likwid-pin|"
                             "valgrind|(ba|da|z)?sh)(\\.\\w+)?$",
                             path))
            return *word;
    }
    return *words;
}

char *tr_program_path(char *const *words)
{
    return tr_which(tr_lookup_here(), tr_find_program(tr_lookup_here(), words));
}

bool tr_is_elf(const char *path)
{
    char magic[4] = "";
    FILE *file = fopen(path, "re");
    bool is_elf =
        file && fread(magic, sizeof magic, 1, file) == 1 && memcmp(magic, "\177ELF", 4) == 0;
    if (file)
        (void)fclose(file);
    return is_elf;
}

/* Lines such as "libm.so.6 => /lib/libm.so.6 (0x7f...)". The file behind the links has the version.
 * A library that the program names by its path has no arrow. */
static void list_libraries(tr_program *p, const char *library_path, const char *directory)
{
    const char *path = p->path;
    const char *variables[] = {library_path ? "LD_LIBRARY_PATH" : NULL, library_path, NULL};
    const char *argv[] = {"sh", "-c", "cd \"$1\" && ldd \"$2\"", "ldd", directory ? directory : ".",
                          path, NULL};
    g_autofree char *listed =
        tr_is_elf(path) ? tr_call_for_text((tr_command){argv, variables}, NULL) : NULL;
    for (tr_str rest = tr_str_of(listed ? listed : ""); rest.size > 0;) {
        tr_str line = tr_str_trim(tr_str_take_until(&rest, '\n'));
        const char *arrow = memmem(line.at, line.size, " => ", 4),
                   *address = memrchr(line.at, '(', line.size);
        if (!address || (arrow && arrow + 4 > address))
            continue;
        g_autofree char *link = tr_str_dup(
                            tr_str_trim(tr_str_between(arrow ? arrow + 4 : line.at, address))),
                        *found = tr_path_from(directory, link), *file = realpath(found, NULL);
        g_autofree char *name = arrow ? tr_str_dup(tr_str_between(line.at, arrow)) : NULL;
        if (file && name)
            tr_pairs_set(p->libraries, name, strrchr(file, '/') + 1);
        if (file && !tr_is_system_file(file))
            g_ptr_array_add(p->own_libraries, g_steal_pointer(&found));
    }
}

tr_mpi_kind tr_program_mpi(const tr_program *p)
{
    static GRegex *any, *open_mpi, *mpich, *managers;
    bool has_mpi = false, is_open_mpi = false, is_mpich = false, has_manager = false;
    TR_EACH_PAIR (library, p->libraries) {
        has_mpi |= tr_text_matches(&any, "^libmpi(ch|_\\w+)?\\.so", library->name);
        is_open_mpi |= tr_text_matches(&open_mpi, "^libmpi\\.so\\.(20|40)\\z", library->name);
        is_mpich |= tr_text_matches(&mpich, "^libmpi(ch)?\\.so\\.12\\z", library->name);
        has_manager |= tr_text_matches(&managers, "^lib(pmi|slurm|pals)", library->name);
    }
    return is_open_mpi                ? TR_MPI_OPEN_MPI
           : is_mpich && !has_manager ? TR_MPI_MPICH
           : has_mpi                  ? TR_MPI_OTHER
                                      : TR_MPI_NONE;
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

tr_program *tr_program_new(const char *path, const char *library_path, const char *directory,
                           const char *cmake_cache, GError **error)
{
    tr_program *p = g_new(tr_program, 1);
    *p = (tr_program){.path = g_strdup(path),
                      .sha256 = tr_file_sha256(path),
                      .libraries = tr_pairs_new(),
                      .own_libraries = g_ptr_array_new_with_free_func(g_free),
                      .options = tr_pairs_new(),
                      .dependencies = tr_pairs_new()};
    list_libraries(p, library_path, directory);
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
    g_ptr_array_unref(p->own_libraries);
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
