#include "measure/launcher.h"

#include "base/text.h"

#define LAUNCHERS "(mpirun|mpiexec|orterun|prterun|oshrun|srun|aprun|jsrun|ibrun)([._-][\\w.-]+)?"
#define WORD_START "(?<![\\w.-])"
#define WORD_END "(?![\\w./-])"

/* The options whose value may be the name of a program, as in `--map-by node` or `-p test`. Any
 * other value is told from the program by not being one. They are written without their dashes. */
static const char MPI_OPTIONS[] =
    " x H host hosts hostfile machinefile default-hostfile f rf rankfile map-by rank-by bind-to "
    "membind binding wd wdir path prefix output output-filename outfile-pattern errfile-pattern "
    "prepend-pattern am tune launch-agent exec-agent launcher launcher-exec bootstrap "
    "bootstrap-exec rmk demux iface localhost genvlist envlist preload-files stdin personality "
    "report-pid report-uri cpu-bind ";
static const char SRUN_OPTIONS[] =
    " A account C constraint D chdir e error F nodefile i input J job-name L licenses M clusters "
    "m distribution o output p partition q qos w nodelist x exclude comment epilog prolog "
    "task-epilog task-prolog export gres mail-user mpi network open-mode prefer profile "
    "reservation wckey cpu-bind mem-bind ";
static const char PAIR_OPTIONS[] = " mca gmca prtemca pmixmca omca env genv ";

bool tr_is_launcher(const char *word)
{
    static GRegex *names;
    return tr_text_matches(&names, "(?-i)^(\\S*/)?" LAUNCHERS "(?<!\\.sh|\\.py)\\z", word);
}

static bool is_listed(const char *list, const char *option)
{
    g_autofree char *entry = g_strconcat(" ", option + strspn(option, "-"), " ", NULL);
    return strstr(list, entry);
}

/* Hydra takes `-genv NAME VALUE` and `-genv NAME=VALUE`. */
static guint count_values(const char *options, char *const *option)
{
    if (option[1] && is_listed(PAIR_OPTIONS, *option))
        return strchr(option[1], '=') || !option[2] ? 1 : 2;
    return option[1] && is_listed(options, *option);
}

/* With these, a file lists the programs, or the program is copied, or it runs in an image. */
static bool hides_program(const char *option)
{
    static GRegex *options;
    return tr_text_matches(
        &options, "^--?(multi-prog|app|configfile|bcast|preload-binary|container[\\w-]*)(=|\\z)",
        option);
}

/* Launchers look in the current folder too. */
static bool is_program(tr_lookup lookup, const char *word)
{
    g_autofree char *found = tr_which(lookup, word),
                    *here = tr_which((tr_lookup){lookup.directory, "."}, word);
    return found || here;
}

/* The index of the program that follows the options from `at` on, or 0. */
static guint skip_options(tr_lookup lookup, const char *options, char *const *words, guint at)
{
    for (bool may_be_value = false; words[at] && !hides_program(words[at]); at++) {
        if (*words[at] == '-') {
            guint values = count_values(options, words + at);
            may_be_value = values == 0 && !strchr(words[at], '=');
            at += values;
        } else if (is_program(lookup, words[at]) || (!may_be_value && strchr(words[at], '/'))) {
            return at;
        } else if (!may_be_value) {
            return 0;
        } else {
            may_be_value = false;
        }
    }
    return 0;
}

/* In `echo srun ./app` the second word starts nothing, so only known words may come before it. */
static bool may_precede_launcher(const char *word)
{
    static GRegex *prefixes;
    return tr_text_matches(
        &prefixes, "^(-|\\d|\\w+=)|(^|/)(env|nice|time|timeout|nohup|stdbuf|taskset|numactl)\\z",
        word);
}

GArray *tr_find_rank_commands(tr_lookup lookup, char *const *words)
{
    GArray *starts = g_array_new(false, false, sizeof(guint));
    guint at = 0;
    while (words[at] && !tr_is_launcher(words[at]) && may_precede_launcher(words[at]))
        at++;
    if (!words[at] || !tr_is_launcher(words[at]))
        return starts;
    const char *options = tr_mentions_srun(words[at]) ? SRUN_OPTIONS : MPI_OPTIONS;
    while (words[at]) {
        at = skip_options(lookup, options, words, at + 1);
        if (at == 0)
            return g_array_set_size(starts, 0);
        g_array_append_val(starts, at);
        while (words[at] && strcmp(words[at], ":") != 0)
            at++;
    }
    return starts;
}

bool tr_mentions_launcher(const char *text)
{
    static GRegex *names; /* in any case, for $MPIRUN */
    return tr_text_matches(&names, WORD_START "(" LAUNCHERS "|flux\\s+run)" WORD_END, text);
}

bool tr_mentions_srun(const char *text)
{
    static GRegex *name;
    return tr_text_matches(&name, WORD_START "srun" WORD_END, text);
}

bool tr_mentions_binding(const char *text)
{
    static GRegex *options;
    return tr_text_matches(
        &options,
        "(?m)binding_policy|:pe=|pe-list|I_MPI_PIN|HYDRA_BINDING|^\\w*MCA_\\w*(bind_?to|cpus_per|"
        "cpu_set|cpu_list)|" WORD_START
        "--?(bind-to[\\w-]*|binding|cpus-per-(proc|rank)|cpu-(set|list|bind)|rankfile|rf)" WORD_END,
        text);
}

bool tr_mentions_pinning_tool(const char *text)
{
    static GRegex *names;
    return tr_text_matches(&names, WORD_START "(taskset|numactl|hwloc-bind|likwid-pin)" WORD_END,
                           text);
}

bool tr_mentions_sandbox(const char *text)
{
    static GRegex *names;
    return tr_text_matches(&names,
                           WORD_START "(docker|podman(-hpc)?|singularity|apptainer|shifter|ch-run|"
                                      "enroot|sarus|bwrap|chroot|valgrind|qemu-[\\w-]+|sde(64)?|"
                                      "gdb)" WORD_END,
                           text);
}
