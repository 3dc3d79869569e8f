/* `treering --counted`, in front of a rank or of a script's launcher. */
#include <errno.h>
#include <glib/gstdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "base/text.h"
#include "measure/count.h"
#include "measure/count/callgrind.h"
#include "measure/count/hardware.h"
#include "measure/launcher.h"

enum { EXIT_NOT_COUNTED = 125, EXIT_NOT_STARTED = 127 };
enum { FOLDER, COUNTER, KIND, PROGRAM }; /* the words after the option */

/* Set by the scripts that stand for launchers, to the folder in which they are. */
#define DIVERTED_VARIABLE "TREERING_DIVERTED_FROM"

char **tr_counter_words(const char *folder, const char *counter, bool uses_mpi, GError **error)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", error);
    const char *words[] = {self,    TR_COUNTED_OPTION,           folder,
                           counter, uses_mpi ? "mpi" : "serial", NULL};
    return self ? g_strdupv((char **)words) : NULL;
}

static bool write_diversion(const char *folder, const char *launcher, char *const *counter_words,
                            GError **error)
{
    g_autofree char *quoted = g_shell_quote(folder),
                    *path = g_build_filename(folder, launcher, NULL);
    g_autoptr(GString) script = g_string_new(NULL);
    g_string_printf(script, "#!/bin/sh\n" DIVERTED_VARIABLE "=%s exec", quoted);
    for (; *counter_words; counter_words++) {
        g_autofree char *word = g_shell_quote(*counter_words);
        g_string_append_printf(script, " %s", word);
    }
    g_string_append_printf(script, " %s \"$@\"\n", launcher);
    return g_file_set_contents_full(path, script->str, -1, G_FILE_SET_CONTENTS_NONE, 0700, error);
}

/* A script may have the name in a variable, so the usual ones are diverted too. One that is not
 * installed is not, since a script may try which there are. */
char *tr_divert_launchers(const char *folder, char *const *counter_words, const char *script,
                          const char *path, GError **error)
{
    g_autofree char *text = g_strconcat("mpirun mpiexec srun ", script, NULL);
    g_auto(GStrv) words = g_regex_split_simple("[^\\w.-]+", text, G_REGEX_RAW, 0);
    bool ok = tr_make_folder(folder, error);
    for (char **word = words; ok && *word; word++) {
        g_autofree char *real =
            tr_is_launcher(*word) ? tr_which((tr_lookup){NULL, path}, *word) : NULL;
        ok = !real || write_diversion(folder, *word, counter_words, error);
    }
    return ok ? g_strconcat(folder, ":", path, NULL) : NULL;
}

/* The launcher may start its own daemons through srun, and those are no ranks. Nor may Open MPI's
 * agent put the counter in front of a rank that has one. */
static void undo_diversions(const char *folder, const char *self)
{
    g_autoptr(GString) path = g_string_new(g_getenv("PATH"));
    g_autofree char *entry = g_strconcat(folder, ":", NULL),
                    *counter = g_strconcat(" ", self, " ", NULL);
    g_string_replace(path, entry, "", 0);
    g_setenv("PATH", path->str, true);
    for (const char *const *name = TR_AGENT_VARIABLES; *name; name++) {
        g_autofree char *agent = g_strdup(g_getenv(*name));
        if (agent && strstr(agent, counter)) {
            *strstr(agent, counter) = '\0';
            g_setenv(*name, agent, true);
        }
    }
}

/* A command in which no program can be told, such as `mpirun --version`, is left as it is. */
static void become_launcher(char **words, const char *diversions)
{
    g_auto(GStrv) counter = tr_counter_words(words[FOLDER], words[COUNTER], true, NULL);
    if (!counter)
        return;
    undo_diversions(diversions, *counter);
    g_unsetenv(DIVERTED_VARIABLE);
    char **command = words + PROGRAM;
    g_autoptr(GArray) starts = tr_find_rank_commands((tr_lookup){NULL, g_getenv("PATH")}, command);
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    for (guint i = 0, next = 0; command[i]; i++) {
        if (next < starts->len && g_array_index(starts, guint, next) == i) {
            for (char **word = counter; *word; word++)
                g_strv_builder_add(all, *word);
            next++;
        }
        g_strv_builder_add(all, command[i]);
    }
    g_auto(GStrv) argv = g_strv_builder_end(all);
    execvp(*argv, argv);
}

/* Launchers look for a program in the current folder too. */
static char *find_program(const char *word)
{
    g_autofree char *on_path = g_find_program_in_path(word);
    return on_path || strchr(word, '/') ? g_strdup(word) : g_strconcat("./", word, NULL);
}

static int end_like(int status)
{
    if (WIFSIGNALED(status)) {
        (void)signal(WTERMSIG(status), SIG_DFL);
        (void)raise(WTERMSIG(status));
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static int count_rank(char **words, GError **error)
{
    g_autofree char *folder = g_build_filename(words[FOLDER], "XXXXXX", NULL),
                    *program = find_program(words[PROGRAM]);
    if (!g_mkdtemp(folder)) {
        g_set_error(error, TR_ERROR, TR_ERROR_OUTPUT,
                    "cannot write to %s, which all nodes have to share", words[FOLDER]);
        return EXIT_NOT_COUNTED;
    }
    words[PROGRAM] = program;
    const tr_event *event = tr_find_event(words[COUNTER]);
    if (!event) {
        tr_become_callgrind(folder, words + PROGRAM);
        g_set_error(error, TR_ERROR, TR_ERROR_USAGE, "cannot start valgrind: %s",
                    g_strerror(errno));
        return EXIT_NOT_STARTED;
    }
    int status =
        tr_count_events(event, folder, strcmp(words[KIND], "mpi") == 0, words + PROGRAM, error);
    return status < 0 ? EXIT_NOT_COUNTED : end_like(status);
}

int tr_counted_main(char **words)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *diversions = g_strdup(g_getenv(DIVERTED_VARIABLE));
    int status = EXIT_NOT_STARTED;
    if (g_strv_length(words) <= PROGRAM) {
        g_set_error(&error, TR_ERROR, TR_ERROR_USAGE,
                    TR_COUNTED_OPTION " is for treering itself; see --count");
    } else if (diversions) {
        become_launcher(words, diversions);
        g_set_error(&error, TR_ERROR, TR_ERROR_USAGE, "cannot start %s: %s", words[PROGRAM],
                    g_strerror(errno));
    } else {
        status = count_rank(words, &error);
    }
    if (error)
        (void)fprintf(stderr, "treering: %s\n", error->message);
    return status;
}
