/* Some results cannot be told from measurements by their content: exported folded stacks look like
 * a profiler's. So the cache remembers the size and the date of each result that is written. A
 * table that the cache does not know, perhaps from another machine, is told by having the headings
 * of the one that replaces it. Such a table may hold a user's additions, and so may a result that
 * has changed since it was written, so a copy of these is kept. */
#include "ops/core/overwrite.h"

#include <sys/stat.h>

#include "base/files.h"
#include "base/stream.h"
#include "base/text.h"
#include "formats/assess/evidence.h"
#include "formats/profile/load.h"
#include "formats/results/import.h"
#include "formats/trace/open.h"
#include "render/chart/canvas.h"

static bool is_same_file(const char *word, const struct stat *file)
{
    struct stat other;
    return word && stat(word + (*word == '@'), &other) == 0 && other.st_dev == file->st_dev &&
           other.st_ino == file->st_ino;
}

static bool is_among(const GPtrArray *words, const struct stat *file)
{
    for (size_t i = 0; i < words->len; i++)
        if (is_same_file(words->pdata[i], file))
            return true;
    return false;
}

/* Any value of an option may name an input, but for the one that named `path` itself. */
static bool is_input(const tr_request *request, const char *path, const struct stat *file)
{
    for (size_t i = 0; i < request->known->len; i++) {
        const tr_option *option = &g_array_index(request->known, tr_option, i);
        void *const *target = tr_option_target(request, option);
        if (option->home == TR_IN_OUTPUT)
            continue;
        if (option->kind == TR_OPTION_TEXT && *target != path && is_same_file(*target, file))
            return true;
        if (option->kind == TR_OPTION_LIST && is_among(*target, file))
            return true;
    }
    return is_among(request->inputs, file);
}

static char *mark_path(const char *path)
{
    g_autofree char *real = tr_resolve_links(path);
    return tr_cache_path_for("written/file", real);
}

static char *describe_state(const struct stat *file)
{
    return g_strdup_printf("%jd %jd.%09ld\n", (intmax_t)file->st_size,
                           (intmax_t)file->st_mtim.tv_sec, file->st_mtim.tv_nsec);
}

void tr_mark_result(const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode) ||
        tr_image_format_of(path, &(tr_image_format){0}))
        return;
    g_autofree char *mark = mark_path(path), *folder = g_path_get_dirname(mark),
                    *state = describe_state(&file);
    if (tr_make_folder(folder, NULL))
        g_file_set_contents_full(mark, state, -1, G_FILE_SET_CONTENTS_NONE, 0666, NULL);
}

typedef enum { UNMARKED, AS_WRITTEN, CHANGED_SINCE } mark_state;

static mark_state read_mark(const char *path, const struct stat *file)
{
    g_autofree char *mark = mark_path(path), *state = describe_state(file), *known = NULL;
    if (!g_file_get_contents(mark, &known, NULL, NULL))
        return UNMARKED;
    return strcmp(known, state) == 0 ? AS_WRITTEN : CHANGED_SINCE;
}

enum { HEAD_BYTES = 4096 };

static char *read_head(const char *path)
{
    g_autoptr(tr_stream) in = tr_stream_open(path, NULL, NULL);
    tr_str head = in ? tr_stream_head(in) : tr_str_of("");
    return g_strndup(head.at, MIN(head.size, HEAD_BYTES));
}

/* These are results that other commands can read. */
static bool is_our_document(const char *head)
{
    static GRegex *ours;
    return tr_text_matches(
        &ours, "\\A\\{\\s*\"format\": \"treering-(comparison|assessment|machine)\"", head);
}

/* The first three keys of JSON, or else the words of the first line. */
static char *headings_of(const char *text)
{
    bool is_json = *text == '[' || *text == '{';
    g_autofree char *head =
        g_strndup(text, is_json ? HEAD_BYTES : MIN(strcspn(text, "\n"), HEAD_BYTES));
    g_autoptr(GRegex) regex =
        g_regex_new(is_json ? "\"\\w+\":" : "[A-Za-z]+", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    GString *headings = g_string_new(NULL);
    g_regex_match(regex, head, 0, &match);
    for (int i = 0; g_match_info_matches(match) && (!is_json || i < 3); i++) {
        g_autofree char *word = g_match_info_fetch(match, 0);
        g_string_append_printf(headings, "%s ", word);
        g_match_info_next(match, NULL);
    }
    return g_string_free(headings, false);
}

static bool have_same_headings(const char *old_text, const char *new_text)
{
    g_autofree char *old = headings_of(old_text), *new = headings_of(new_text);
    return *old && strcmp(old, new) == 0;
}

/* A file that a reader recognises counts, even if the reader then finds fault with it. */
static bool is_recognised(const GError *failure)
{
    return !g_error_matches(failure, TR_ERROR, TR_ERROR_FOREIGN);
}

static bool holds_measurements(const char *path)
{
    g_autoptr(GError) as_profile = NULL, as_evidence = NULL, as_results = NULL;
    if (tr_is_trace(path))
        return true;
    G_GNUC_UNUSED g_autoptr(GPtrArray) runs =
        tr_load(&path, 1, &(tr_load_opts){.are_guesses = true}, NULL, &as_profile);
    if (is_recognised(as_profile))
        return true;
    g_autoptr(tr_evidence) evidence = tr_evidence_new();
    g_autoptr(tr_ledger) ledger = tr_ledger_new();
    tr_evidence_read(evidence, path, &as_evidence);
    return is_recognised(as_evidence) || tr_import(ledger, path, NULL, NULL, &as_results);
}

static bool has_content(const char *path, struct stat *file)
{
    return stat(path, file) == 0 && S_ISREG(file->st_mode) && file->st_size > 0;
}

bool tr_spare_inputs(const tr_request *request, const char *path, GError **error)
{
    struct stat file;
    return !has_content(path, &file) || !is_input(request, path, &file) ||
           tr_fail(error, TR_ERROR_USAGE,
                   "%s is an input, which the result would replace; name another file for it",
                   path);
}

/* "runs/slurm-#.out" for "runs/slurm-4711.out". */
static char *without_numbers(const char *path)
{
    g_auto(GStrv) parts = g_regex_split_simple("\\d+", path, G_REGEX_RAW, 0);
    return g_strjoinv("#", parts);
}

static const char *extension_of(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && !strchr(dot, '/') ? dot : "";
}

/* A glob after -o gives it the first of the inputs. No reader need know that file: it may be the
 * log of a job that crashed. */
static bool is_named_like_an_input(const tr_request *request, const char *path)
{
    static GRegex *of_results;
    const char *extension = extension_of(path);
    bool is_telling = !tr_text_matches(&of_results, "^(|\\.(csv|json|md|txt))\\z", extension);
    g_autofree char *pattern = without_numbers(path);
    for (size_t i = 0; i < request->inputs->len; i++) {
        const char *input = request->inputs->pdata[i];
        g_autofree char *other = input ? without_numbers(input) : NULL;
        if (input && g_file_test(input, G_FILE_TEST_IS_REGULAR) &&
            (strcmp(pattern, other) == 0 ||
             (is_telling && strcmp(extension, extension_of(input)) == 0)))
            return true;
    }
    return false;
}

static bool spare_measurements(const tr_request *request, const char *path, GError **error)
{
    const char *reason = holds_measurements(path)                ? "holds measurements"
                         : is_named_like_an_input(request, path) ? "looks like one more input"
                                                                 : NULL;
    return !reason || tr_fail(error, TR_ERROR_USAGE,
                              "%s %s, which the result would replace; name another file for "
                              "it, or remove that one first",
                              path, reason);
}

/* Keeps the file as PATH.~1~, or the next free number, unless `next` has the same content. */
static bool keep_copy(const tr_request *request, const char *path, const struct stat *file,
                      const GString *next, GError **error)
{
    g_autoptr(GMappedFile) mapped = g_mapped_file_new(path, false, error);
    if (!mapped)
        return false;
    const char *old = g_mapped_file_get_contents(mapped);
    size_t size = g_mapped_file_get_length(mapped);
    if (size == next->len && memcmp(old, next->str, size) == 0)
        return true;
    g_autoptr(GString) copy = g_string_new(NULL);
    for (unsigned n = 1; n == 1 || g_file_test(copy->str, G_FILE_TEST_EXISTS); n++)
        g_string_printf(copy, "%s.~%u~", path, n);
    if (!g_file_set_contents_full(copy->str, old, (gssize)size,
                                  G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                  (int)(file->st_mode & 0777), error))
        return false;
    tr_note(request->notes, "%s may have been edited, so its old content is kept in %s", path,
            copy->str);
    return true;
}

/* `next` is the text that will replace the file; NULL if this is only a check. */
static bool make_way(const tr_request *request, const char *path, const GString *next,
                     bool is_table, GError **error)
{
    struct stat file;
    if (!tr_spare_inputs(request, path, error))
        return false;
    mark_state mark = has_content(path, &file) ? read_mark(path, &file) : AS_WRITTEN;
    if (mark == AS_WRITTEN)
        return true;
    g_autofree char *head = read_head(path);
    bool is_like_next = is_table && have_same_headings(head, next->str);
    if (is_our_document(head))
        return true;
    if (!is_like_next && !spare_measurements(request, path, error))
        return false;
    bool may_be_edited = is_like_next || mark == CHANGED_SINCE;
    return !next || !may_be_edited || keep_copy(request, path, &file, next, error);
}

bool tr_may_replace(const tr_request *request, const char *path, GError **error)
{
    return make_way(request, path, NULL, false, error);
}

static bool save(const tr_request *request, tr_sink *sink, const char *path, bool is_table,
                 GError **error)
{
    if (!path)
        return tr_sink_commit(sink, NULL, error);
    if (!make_way(request, path, sink->text, is_table, error) || !tr_sink_commit(sink, path, error))
        return false;
    tr_mark_result(path);
    return true;
}

bool tr_save(const tr_request *request, tr_sink *sink, const char *path, GError **error)
{
    return save(request, sink, path, false, error);
}

bool tr_save_table(const tr_request *request, tr_sink *sink, const char *path, GError **error)
{
    return save(request, sink, path, true, error);
}
