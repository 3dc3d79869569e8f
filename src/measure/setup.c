#include "measure/setup.h"

#include "base/number.h"
#include "measure/deck.h"
#include "measure/launcher.h"
#include "measure/origin.h"

void tr_trial_setup_clear(tr_trial_setup *s)
{
    g_free(s->folder);
    g_free(s->output);
    g_strfreev(s->words);
    g_clear_pointer(&s->rank_commands, g_array_unref);
    g_clear_pointer(&s->variables, g_array_unref);
    g_clear_pointer(&s->deck, g_array_unref);
    tr_command_files_clear(&s->files);
}

const char *tr_setup_getenv(const tr_trial_setup *s, const char *name)
{
    const char *own = tr_pairs_get(s->variables, name);
    return own ? own : g_getenv(name);
}

static bool fill_words(tr_trial_setup *s, GError **error)
{
    const tr_benchmark *b = s->c->benchmark;
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    if (!tr_case_fill_words(s->c, b->launcher, s->output, words, error) ||
        !tr_case_fill_words(s->c, b->command, s->output, words, error))
        return false;
    s->launcher_size = b->launcher ? g_strv_length(b->launcher) : 0;
    g_ptr_array_add(words, NULL);
    s->words = (char **)g_ptr_array_free(g_steal_pointer(&words), false);
    return true;
}

/* The plan has shown that the benchmark's texts can be filled in. */
static void fill_variables(tr_trial_setup *s)
{
    const GArray *given = s->c->benchmark->variables;
    tr_pairs_set(s->variables, "TREERING_OUTPUT", s->output);
    if (s->c->threads > 0)
        tr_pairs_set(s->variables, "OMP_NUM_THREADS", tr_number_exact(s->c->threads).text);
    TR_EACH_PAIR (variable, given) {
        g_autofree char *value = tr_case_fill(s->c, variable->text, s->output, NULL);
        tr_pairs_set(s->variables, variable->name, value);
    }
}

static bool read_decks(tr_trial_setup *s, const tr_lab *lab, GError **error)
{
    const GPtrArray *inputs = s->c->benchmark->inputs;
    for (size_t i = 0; i < inputs->len; i++) {
        g_autofree char *name = tr_case_fill(s->c, inputs->pdata[i], s->output, NULL),
                        *path = tr_lab_path(lab, name);
        if (!tr_read_deck(lab->directory ? path : name, s->deck, error))
            return false;
        tr_pairs_set(s->files.code, name, path);
    }
    return true;
}

/* A program is looked at again when it has been built again. */
static const tr_program *program_at(const tr_trial_setup *s, tr_lab *lab, const char *path,
                                    const char *cmake_cache, GError **error)
{
    const char *library_path = tr_setup_getenv(s, "LD_LIBRARY_PATH");
    g_autofree char *stamp = tr_file_stamp(path),
                    *key = g_strjoin("\n", path, stamp ? stamp : "", cmake_cache ? cmake_cache : "",
                                     library_path, NULL);
    tr_program *program = g_hash_table_lookup(lab->programs, key);
    if (program)
        return program;
    program = tr_program_new(path, library_path, lab->directory, cmake_cache, error);
    if (program)
        g_hash_table_insert(lab->programs, g_steal_pointer(&key), program);
    return program;
}

static bool require_executable(const tr_trial_setup *s, const char *word, GError **error)
{
    g_autofree char *found = tr_which(s->lookup, word);
    return found || tr_fail(error, TR_ERROR_USAGE, "'%s' is not an executable file%s", word,
                            strchr(word, '/') ? "" : " on the PATH");
}

static bool find_program(tr_trial_setup *s, tr_lab *lab, GError **error)
{
    char **command = s->words + s->launcher_size;
    if (!require_executable(s, *command, error) || !require_executable(s, *s->words, error))
        return false;
    const char *given = s->c->benchmark->cmake_cache;
    g_autofree char *name = given ? tr_case_fill(s->c, given, s->output, error) : NULL;
    if (given && !name)
        return false;
    s->program_word = tr_find_program(s->lookup, command);
    g_autofree char *path = tr_which(s->lookup, s->program_word),
                    *cache = name ? tr_lab_path(lab, name) : NULL;
    s->program = program_at(s, lab, path, cache, error);
    return s->program;
}

/* NULL for a script, and for a file that the runs write. */
static const tr_program *program_in(const tr_trial_setup *s, tr_lab *lab, const tr_pair *file)
{
    if (strcmp(file->text, s->program->path) == 0)
        return s->program;
    return tr_is_elf(file->text) && tr_file_hash(lab->hashes, file->text)
               ? program_at(s, lab, file->text, NULL, NULL)
               : NULL;
}

static tr_mpi_kind find_mpi(const tr_trial_setup *s, tr_lab *lab)
{
    tr_mpi_kind found = tr_program_mpi(s->program);
    TR_EACH_PAIR (file, s->files.code) {
        const tr_program *program = tr_is_launcher(file->text) ? NULL : program_in(s, lab, file);
        tr_mpi_kind own = program ? tr_program_mpi(program) : TR_MPI_NONE;
        if (own != TR_MPI_NONE)
            found = found == TR_MPI_NONE || found == own ? own : TR_MPI_OTHER;
    }
    return found;
}

bool tr_may_start_own_ranks(const tr_trial_setup *s)
{
    const tr_benchmark *b = s->c->benchmark;
    bool is_told = false;
    for (char **word = b->command; *word; word++)
        is_told |= strstr(*word, "{ranks}") != NULL;
    for (char **word = b->launcher; word && *word; word++)
        is_told |= strstr(*word, "{ranks}") != NULL;
    TR_EACH_PAIR (variable, b->variables)
        is_told |= strstr(variable->text, "{ranks}") != NULL;
    return is_told && tr_program_mpi(s->program) == TR_MPI_NONE;
}

static bool require_launcher(const tr_trial_setup *s, GError **error)
{
    return s->c->ranks <= 1 || s->launcher_size > 0 || tr_mentions_launcher(s->files.text->str) ||
           tr_may_start_own_ranks(s) ||
           tr_fail(error, TR_ERROR_USAGE,
                   "ranks=%d, but nothing starts that many; add --launcher 'mpirun -np {ranks}', "
                   "or pass {ranks} to a script that starts them",
                   s->c->ranks);
}

bool tr_set_up(tr_trial_setup *s, tr_lab *lab, const tr_case *c, int repetition, GError **error)
{
    *s = (tr_trial_setup){.c = c,
                          .folder = tr_trial_path(lab, c, repetition, NULL),
                          .output = tr_trial_path(lab, c, repetition, "output"),
                          .variables = tr_pairs_new(),
                          .deck = tr_pairs_new()};
    if (!fill_words(s, error))
        return false;
    fill_variables(s);
    s->lookup = (tr_lookup){lab->directory, tr_setup_getenv(s, "PATH")};
    s->rank_commands = tr_find_rank_commands(s->lookup, s->words);
    s->files = tr_find_command_files(s->lookup, s->words);
    if (!read_decks(s, lab, error) || !find_program(s, lab, error))
        return false;
    tr_pairs_set(s->files.code, s->program_word, s->program->path);
    s->mpi = find_mpi(s, lab);
    return require_launcher(s, error);
}

static void add_file(tr_fingerprint *f, tr_lab *lab, tr_fingerprint_part part, const char *name,
                     const char *path)
{
    /* What lies below the directory keeps its name if the directory is moved. */
    g_autofree char *directory = tr_lab_path(lab, "./"),
                    *start = g_build_filename(directory, "/", NULL);
    name += g_str_has_prefix(name, start) ? strlen(start) : 0;
    name += g_str_has_prefix(name, "./") ? strlen("./") : 0;
    const char *hash = g_str_has_prefix(path, lab->folder) && strstr(path, "/.work/")
                           ? NULL
                           : tr_file_hash(lab->hashes, path);
    if (hash)
        tr_fingerprint_add_file(f, part, name, path, hash);
}

static void add_code(tr_fingerprint *f, const tr_trial_setup *s, tr_lab *lab, const tr_pair *file)
{
    add_file(f, lab, TR_PART_CODE, file->name, file->text);
    const tr_program *program = program_in(s, lab, file);
    for (size_t i = 0; program && i < program->own_libraries->len; i++)
        add_file(f, lab, TR_PART_LIBRARIES, program->own_libraries->pdata[i],
                 program->own_libraries->pdata[i]);
}

tr_fingerprint *tr_setup_fingerprint(const tr_trial_setup *s, tr_lab *lab)
{
    tr_fingerprint *f = tr_fingerprint_of_settings(s->c);
    TR_EACH_PAIR (file, s->files.code)
        add_code(f, s, lab, file);
    TR_EACH_PAIR (file, s->files.data)
        if (!tr_pairs_get(s->files.code, file->name))
            add_file(f, lab, TR_PART_DATA, file->name, file->text);
    g_auto(GStrv) environment = g_get_environ();
    g_autoptr(GArray) recorded =
        tr_recorded_variables(environment, s->c->benchmark->kept_variables);
    TR_EACH_PAIR (variable, recorded)
        if (!tr_pairs_get(s->variables, variable->name))
            tr_fingerprint_add_variable(f, variable->name, variable->text);
    return f;
}
