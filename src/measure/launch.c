/* Launchers pass on few variables, or none. So treering-rank is put in front of each rank, and sets
 * them there. It becomes a word of the command if we can tell where the rank's own words start.
 * A launcher within a script is made to start it through that launcher's own variables. */
#include "measure/launch.h"

#include <glib/gstdio.h>

#include "base/files.h"
#include "base/number.h"
#include "base/text.h"
#include "measure/count.h"
#include "measure/launcher.h"
#include "measure/origin.h"
#include "measure/preload.h"
#include "measure/rank_protocol.h"
#include "measure/tracing.h"

void tr_launch_clear(tr_launch *launch)
{
    g_strfreev(launch->argv);
    g_strfreev(launch->environment);
    g_strfreev(launch->counter);
    if (launch->settings) /* which may hold secrets */
        g_remove(launch->settings);
    g_free(launch->settings);
    g_free(launch->reports);
    g_free(launch->counts);
}

/* Beside the command in a build folder; below the library folder of an installation. */
static char *find_stand_in(GError **error)
{
    g_autofree char *command = g_file_read_link("/proc/self/exe", NULL),
                    *beside = g_path_get_dirname(command ? command : "/"),
                    *installed =
                        g_canonicalize_filename(TR_LIBRARIES_FROM_PROGRAM "/treering", beside);
    const char *folders[] = {beside, installed};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *path = g_build_filename(folders[i], TR_RANK_PROGRAM, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_EXECUTABLE))
            return g_steal_pointer(&path);
    }
    g_set_error(error, TR_ERROR, TR_ERROR_USAGE,
                "%s, which starts each rank, is neither in %s nor in %s", TR_RANK_PROGRAM, beside,
                installed);
    return NULL;
}

static bool is_direct(const tr_trial_setup *s)
{
    return s->launcher_size == 0 && s->c->ranks <= 1 && !tr_mentions_launcher(s->files.text->str);
}

/* A --launcher that we do not know may as well be an interpreter, which needs the program itself.
 */
static bool follows_unknown_launcher(const tr_trial_setup *s)
{
    static GRegex *remote;
    if (s->launcher_size == 0 || s->rank_commands->len > 0)
        return false;
    const char *text = s->files.text->str;
    return !tr_mentions_sandbox(text) && !tr_is_launcher(*s->words) &&
           !tr_is_launcher(s->words[s->launcher_size]) &&
           (s->c->ranks > 1 || s->c->benchmark->probe ||
            tr_text_matches(&remote, "(^|/)(ssh|flux)\\z", *s->words));
}

static bool needs_stand_ins(const tr_trial_setup *s)
{
    return s->rank_commands->len > 0 || follows_unknown_launcher(s);
}

static bool list_probe_variables(const tr_trial_setup *s, GArray *variables, GError **error)
{
    const tr_benchmark *b = s->c->benchmark;
    if (!b->probe)
        return true;
    TR_EACH_PAIR (variable, s->variables)
        if (g_str_has_prefix(variable->name, "LD_"))
            tr_pairs_set(variables, variable->name, variable->text);
    TR_EACH_PAIR (variable, b->probe_variables)
        tr_pairs_set(variables, variable->name, variable->text);
    if (s->trace_limit_bytes > 0)
        tr_pairs_set(variables, "TREERING_PROBE_TRACE",
                     tr_number_exact((double)tr_recording_limit(s->trace_limit_bytes)).text);
    g_autofree char *folder = g_build_filename(s->folder, "probe", NULL);
    return tr_preload_probe(folder, variables, error);
}

bool tr_check_launch(const tr_trial_setup *s, GError **error)
{
    g_autoptr(GArray) variables = tr_pairs_new();
    g_autofree char *stand_in = needs_stand_ins(s) ? find_stand_in(error) : NULL;
    return (stand_in || !needs_stand_ins(s)) && list_probe_variables(s, variables, error);
}

static void set(tr_launch *launch, const char *name, const char *value)
{
    launch->environment = g_environ_setenv(launch->environment, name, value, true);
}

static void set_default(tr_launch *launch, const char *name, const char *value)
{
    launch->environment = g_environ_setenv(launch->environment, name, value, false);
}

static void set_all(tr_launch *launch, const GArray *variables)
{
    TR_EACH_PAIR (variable, variables)
        set(launch, variable->name, variable->text);
}

static int count_in(const tr_trial_setup *s, const char *variable)
{
    const char *text = tr_setup_getenv(s, variable);
    return text ? (int)CLAMP(g_ascii_strtoll(text, NULL, 10), 0, G_MAXINT32) : 0;
}

/* By the parameter or by OMP_NUM_THREADS; 0 if neither says. */
static int threads_asked(const tr_trial_setup *s)
{
    return s->c->threads > 0 ? s->c->threads : count_in(s, "OMP_NUM_THREADS");
}

/* Where Slurm does not confine jobs, all of a node's would be pinned to the same cores. */
static bool may_bind(const tr_trial_setup *s, const tr_cpus *allowed)
{
    int allotted = count_in(s, "SLURM_CPUS_ON_NODE");
    return s->c->benchmark->pin && (allotted == 0 || allotted >= allowed->count) &&
           !tr_mentions_pinning_tool(s->files.text->str);
}

static void pin(tr_launch *launch, const tr_trial_setup *s)
{
    for (const char *const *name = TR_PLACING_VARIABLES; *name; name++)
        if (tr_setup_getenv(s, *name))
            return;
    if (!may_bind(s, &launch->cpus) || !tr_cpus_narrow(&launch->cpus, 0, 1, s->c->threads))
        return;
    g_autoptr(GString) places = g_string_new(NULL);
    for (int i = 0; i < launch->cpus.count; i++)
        g_string_append_printf(places, "%s{%d}", i > 0 ? "," : "", launch->cpus.items[i].number);
    launch->is_pinned = true;
    set(launch, "OMP_PLACES", places->str);
    set(launch, "OMP_PROC_BIND", "close");
}

/* Open MPI would bind a rank to one core however many threads it has, so it is told not to bind,
 * and treering-rank does. Returns the threads for that, or 0 to leave the ranks as they are. */
static int arrange_binding(tr_launch *launch, const tr_trial_setup *s)
{
    int threads = threads_asked(s);
    bool binds = (s->c->threads > 0 || threads > 1) && may_bind(s, &launch->cpus);
    g_autofree char *variables = g_strjoinv("\n", launch->environment);
    if ((!binds && threads <= 1) || tr_mentions_binding(s->files.text->str) ||
        tr_mentions_binding(variables))
        return 0;
    set(launch, "OMPI_MCA_hwloc_base_binding_policy", "none");    /* up to Open MPI 4 */
    set(launch, "PRTE_MCA_hwloc_default_binding_policy", "none"); /* from Open MPI 5 on */
    return binds ? threads : 0;
}

/* From Slurm 22.05 on, srun may not take the CPUs of a task over from its job. */
static void tell_srun_the_cpus(tr_launch *launch, const tr_trial_setup *s)
{
    int cpus = count_in(s, "SLURM_CPUS_PER_TASK");
    bool is_our_job = g_getenv(TR_SLURM_CASE_VARIABLE);
    if (!is_our_job && s->c->threads > 0 && s->c->benchmark->pin)
        cpus = s->c->threads;
    else if (!is_our_job)
        return;
    if (cpus > 0 && tr_mentions_srun(s->files.text->str))
        set_default(launch, "SRUN_CPUS_PER_TASK", tr_number_exact(cpus).text);
}

static void add_setting(GString *lines, const char *key, const char *name, const char *value)
{
    g_autoptr(GString) text = g_string_new(name);
    if (value)
        g_string_append_printf(text, "=%s", value);
    g_string_replace(text, "\\", "\\\\", 0);
    g_string_replace(text, "\n", "\\n", 0);
    g_string_append_printf(lines, "%s %s\n", key, text->str);
}

/* What a record says of the environment has to hold for every rank, except for what describes this
 * node. */
static char *describe_ranks(const tr_launch *launch, const tr_trial_setup *s, const GArray *probe,
                            int threads)
{
    static GRegex *local;
    GString *lines = g_string_new(NULL);
    add_setting(lines, "reports", launch->reports, NULL);
    add_setting(lines, "bind", tr_number_exact(threads).text, NULL);
    if (g_getenv("SLURM_STEP_ID"))
        add_setting(lines, "step", g_getenv("SLURM_STEP_ID"), NULL);
    if (s->rank_commands->len > 0 && tr_is_launcher(*s->words) && s->lookup.path)
        add_setting(lines, "path", s->lookup.path, NULL);
    g_autoptr(GArray) recorded =
        tr_recorded_variables(launch->environment, s->c->benchmark->kept_variables);
    TR_EACH_PAIR (variable, recorded)
        if (!tr_text_matches(&local, "_VISIBLE_DEVICES\\z|^LOADEDMODULES\\z", variable->name))
            add_setting(lines, "default", variable->name, variable->text);
    TR_EACH_PAIR (variable, s->variables)
        if (!tr_pairs_get(probe, variable->name))
            add_setting(lines, "set", variable->name, variable->text);
    TR_EACH_PAIR (variable, probe)
        add_setting(lines, "set", variable->name, variable->text);
    return g_string_free(lines, false);
}

/* Hydra needs none, since it passes on all variables. An agent's path is split at blanks. */
static void hook_into_launchers(tr_launch *launch, const tr_trial_setup *s, const char *stand_in)
{
    const char *text = s->files.text->str;
    if (tr_mentions_sandbox(text) && s->launcher_size > 0)
        return;
    if (!strchr(stand_in, ' ')) {
        for (const char *const *name = TR_AGENT_VARIABLES; *name; name++)
            set_default(launch, *name, stand_in);
    }
    if (tr_mentions_srun(text))
        set_default(launch, "SLURM_TASK_PROLOG", stand_in);
}

static void add_words(GStrvBuilder *words, char *const *more)
{
    for (; more && *more; more++)
        g_strv_builder_add(words, *more);
}

static char **with_stand_ins(const tr_launch *launch, const tr_trial_setup *s, const char *stand_in)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autofree char *option = g_strconcat(TR_RANK_FILE_OPTION, launch->settings, NULL);
    const GArray *starts = s->rank_commands;
    for (guint i = 0, next = 0; s->words[i]; i++) {
        bool is_start = starts->len == 0
                            ? i == s->launcher_size
                            : next < starts->len && g_array_index(starts, guint, next) == i;
        if (is_start) {
            g_strv_builder_add(words, stand_in);
            g_strv_builder_add(words, option);
            add_words(words, launch->counter);
            next++;
        }
        g_strv_builder_add(words, s->words[i]);
    }
    return g_strv_builder_end(words);
}

static bool reach_ranks(tr_launch *launch, const tr_trial_setup *s, const GArray *probe,
                        GError **error)
{
    g_autofree char *stand_in = find_stand_in(launch->has_stand_ins ? error : NULL);
    if (!stand_in)
        return !launch->has_stand_ins;
    int threads = launch->is_direct ? 0 : arrange_binding(launch, s);
    g_autofree char *lines = describe_ranks(launch, s, probe, threads);
    set(launch, TR_RANK_OMPI_VARIABLE, lines);
    set(launch, TR_RANK_SLURM_VARIABLE, lines);
    tell_srun_the_cpus(launch, s);
    if (s->rank_commands->len == 0)
        hook_into_launchers(launch, s, stand_in);
    if (!launch->has_stand_ins)
        return true;
    launch->settings = g_build_filename(s->folder, "settings", NULL);
    g_strfreev(launch->argv);
    launch->argv = with_stand_ins(launch, s, stand_in);
    return g_file_set_contents_full(launch->settings, lines, -1, G_FILE_SET_CONTENTS_NONE, 0600,
                                    error);
}

static bool name_counter(tr_launch *launch, const tr_trial_setup *s, GError **error)
{
    if (!s->c->benchmark->counts)
        return true;
    launch->counts = g_build_filename(s->folder, "counts", NULL);
    launch->counter = tr_counter_words(launch->counts, s->c->benchmark->counter,
                                       !launch->is_direct || s->mpi != TR_MPI_NONE, error);
    return launch->counter && tr_make_folder(launch->counts, error);
}

/* A script's launcher is diverted through the PATH. Open MPI's is also reached if the script passes
 * that by, through the agent that treering-rank is. */
static bool count_in_script(tr_launch *launch, const tr_trial_setup *s, GError **error)
{
    g_autofree char *folder = g_build_filename(s->folder, "launchers", NULL),
                    *path = tr_divert_launchers(folder, launch->counter, s->files.text->str,
                                                s->lookup.path ? s->lookup.path : "/usr/bin:/bin",
                                                error),
                    *words = g_strjoinv(" ", launch->counter);
    if (!path)
        return false;
    set(launch, "PATH", path);
    bool has_blanks = strchr(*launch->counter, ' ') || strchr(launch->counts, ' ');
    for (const char *const *name = TR_AGENT_VARIABLES; *name && !has_blanks; name++) {
        const char *first = g_environ_getenv(launch->environment, *name);
        g_autofree char *agent = g_strjoin(" ", first ? first : "env", words, NULL);
        set(launch, *name, agent);
    }
    return true;
}

/* The counter has to stand behind the launcher, or it would count that and miss other nodes. */
static bool place_counter(tr_launch *launch, const tr_trial_setup *s, GError **error)
{
    launch->counts_each_rank = launch->has_stand_ins || tr_mentions_launcher(s->files.text->str);
    if (!launch->counter || launch->has_stand_ins)
        return true;
    if (launch->counts_each_rank)
        return count_in_script(launch, s, error);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    add_words(words, launch->counter);
    add_words(words, s->words);
    g_strfreev(launch->argv);
    launch->argv = g_strv_builder_end(words);
    return true;
}

bool tr_prepare_launch(tr_launch *launch, const tr_lab *lab, const tr_trial_setup *s,
                       GError **error)
{
    launch->argv = g_strdupv(s->words);
    launch->environment = g_get_environ();
    launch->is_direct = is_direct(s);
    launch->has_stand_ins = needs_stand_ins(s);
    launch->reports = g_build_filename(s->folder, "ranks", NULL);
    tr_cpus_allowed(&launch->cpus);
    g_autoptr(GArray) probe = tr_pairs_new();
    if (!list_probe_variables(s, probe, error) || !tr_make_folder(launch->reports, error))
        return false;
    if (lab->directory)
        set(launch, "PWD", lab->directory);
    set_all(launch, s->variables);
    if (!launch->has_stand_ins) /* otherwise the probe is kept out of the launcher */
        set_all(launch, probe);
    if (!name_counter(launch, s, error) || !reach_ranks(launch, s, probe, error) ||
        !place_counter(launch, s, error))
        return false;
    if (launch->is_direct)
        pin(launch, s);
    return true;
}
