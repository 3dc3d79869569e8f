#include "measure/slurm_queue.h"

#include <unistd.h>

#include "base/command.h"
#include "base/text.h"

/* A new copy of a group of the last match; NULL if there is none, or if it is empty. */
static char *last_match(const char *pattern, int group, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *found = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_free(found);
        found = g_match_info_fetch(match, group);
    }
    return found && *found ? g_steal_pointer(&found) : NULL;
}

/* The user's defaults for these commands would hide jobs, or ask before each is cancelled. */
static char *ask_slurm(const char *command, const char *cluster, const char *const *arguments,
                       GError **error)
{
    static GRegex *defaults;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_auto(GStrv) names = g_listenv();
    g_strv_builder_add(words, "env");
    for (char **name = names; *name; name++)
        if (tr_text_matches(&defaults, "^S(QUEUE|CONTROL|CANCEL)_", *name)) {
            g_strv_builder_add(words, "-u");
            g_strv_builder_add(words, *name);
        }
    g_strv_builder_add(words, command);
    g_autofree char *option = cluster ? g_strconcat("--clusters=", cluster, NULL) : NULL;
    if (option)
        g_strv_builder_add(words, option);
    for (; *arguments; arguments++)
        g_strv_builder_add(words, *arguments);
    g_auto(GStrv) argv = g_strv_builder_end(words);
    bool has_defaults = strcmp(argv[1], "-u") == 0;
    return tr_ask_program((const char *const *)argv + !has_defaults, error);
}

/* Naming a cluster takes the accounting database, which not every site has. */
static bool is_this_cluster(const char *name)
{
    g_autofree char *config =
        ask_slurm("scontrol", NULL, (const char *[]){"show", "config", NULL}, NULL);
    g_autofree char *own = config ? last_match("^ClusterName\\s*=\\s*(\\S+)", 1, config) : NULL;
    return g_strcmp0(own, name) == 0;
}

/* A site may print a banner around the id, and its wrapper may ignore --parsable. */
tr_job *tr_job_parse(const char *text)
{
    static const char *const PATTERNS[] = {"Submitted batch job (\\d+)(?: on cluster (\\S+))?",
                                           "^[ \\t]*(\\d+)(?:;([\\w.-]+))?\\s*$"};
    for (size_t i = 0; i < G_N_ELEMENTS(PATTERNS); i++) {
        tr_job job = {last_match(PATTERNS[i], 1, text), last_match(PATTERNS[i], 2, text)};
        if (job.cluster && is_this_cluster(job.cluster))
            g_clear_pointer(&job.cluster, g_free);
        if (job.id)
            return g_memdup2(&job, sizeof job);
    }
    return NULL;
}

static void set_state(tr_job *job, const char *state, const char *reason, const char *partition)
{
    static GRegex *ended, *pending;
    char **fields[] = {&job->state, &job->reason, &job->partition};
    const char *texts[] = {state, reason, partition};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        g_free(*fields[i]);
        *fields[i] = g_strdup(texts[i]);
    }
    if (!state)
        job->phase = TR_JOB_UNLISTED;
    else if (tr_text_matches(&ended,
                             "^(BOOT_FAIL|CANCELLED|COMPLETED|DEADLINE|FAILED|NODE_FAIL|"
                             "OUT_OF_MEMORY|PREEMPTED|TIMEOUT)",
                             state))
        job->phase = TR_JOB_ENDED;
    else if (tr_text_matches(&pending, "^(PENDING|REQUEUE|RESV_DEL_HOLD|SPECIAL_EXIT)", state))
        job->phase = TR_JOB_PENDING;
    else
        job->phase = TR_JOB_RUNNING;
}

void tr_job_free(tr_job *job)
{
    set_state(job, NULL, NULL, NULL);
    g_free(job->id);
    g_free(job->cluster);
    g_free(job);
}

tr_job *tr_job_submit(const char *const *argv, GError **error)
{
    g_autofree char *printed = tr_ask_program(argv, error);
    tr_job *job = printed ? tr_job_parse(printed) : NULL;
    if (printed && !job) {
        g_autofree char *quote = tr_text_shorten(printed, 200);
        g_set_error(error, TR_ERROR, TR_ERROR_USAGE, "sbatch printed no job id, but '%s'", quote);
    }
    return job;
}

/* A part of an array or of a heterogeneous job is listed as 12_3 or 12+1. One that has not ended
 * stands for the whole. */
static void take_line(GHashTable *jobs, char *line)
{
    enum { ID, STATE, PARTITION, REASON, FIELDS };
    g_auto(GStrv) fields = g_strsplit(g_strstrip(line), "|", FIELDS);
    if (g_strv_length(fields) < FIELDS)
        return;
    fields[ID][strspn(fields[ID], G_CSET_DIGITS)] = '\0';
    tr_job *job = g_hash_table_lookup(jobs, fields[ID]);
    if (job && (job->phase == TR_JOB_UNLISTED || job->phase == TR_JOB_ENDED))
        set_state(job, fields[STATE], fields[REASON], fields[PARTITION]);
}

/* It asks by user, since asking for one job fails once that is forgotten. --all is for hidden
 * partitions. */
static bool update_cluster(const GPtrArray *jobs, const char *cluster, GError **error)
{
    g_autofree char *user = g_strdup_printf("--user=%u", getuid());
    const char *arguments[] = {"--noheader",           "--all", "--states=all",
                               "--format=%i|%T|%P|%r", user,    NULL};
    g_autofree char *listed = ask_slurm("squeue", cluster, arguments, error);
    if (!listed)
        return false;
    g_autoptr(GHashTable) by_id = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < jobs->len; i++) {
        tr_job *job = jobs->pdata[i];
        if (g_strcmp0(job->cluster, cluster) != 0)
            continue;
        set_state(job, NULL, NULL, NULL);
        g_hash_table_insert(by_id, job->id, job);
    }
    g_auto(GStrv) lines = g_strsplit(listed, "\n", -1);
    for (char **line = lines; *line; line++)
        take_line(by_id, *line);
    return true;
}

bool tr_jobs_update(const GPtrArray *jobs, GError **error)
{
    g_autoptr(GHashTable) asked = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < jobs->len; i++) {
        char *cluster = ((tr_job *)jobs->pdata[i])->cluster;
        if (g_hash_table_add(asked, cluster ? cluster : "") &&
            !update_cluster(jobs, cluster, error))
            return false;
    }
    return true;
}

void tr_job_look_up(tr_job *job)
{
    g_autoptr(GError) error = NULL;
    const char *arguments[] = {"--all", "show", "job", job->id, NULL};
    g_autofree char *shown = ask_slurm("scontrol", job->cluster, arguments, &error);
    if (!shown) {
        job->phase = strstr(error->message, "Invalid job id") ? TR_JOB_ENDED : TR_JOB_UNLISTED;
        return;
    }
    g_autofree char *state = last_match("\\bJobState=(\\S+)", 1, shown),
                    *reason = last_match("\\bReason=(\\S+)", 1, shown),
                    *partition = last_match("\\bPartition=(\\S+)", 1, shown);
    g_autofree char *owner = last_match("\\bUserId=\\S*\\((\\d+)\\)", 1, shown);
    if (owner &&
        g_ascii_strtoull(owner, NULL, 10) != getuid()) /* its id has been given out again */
        job->phase = TR_JOB_ENDED;
    else
        set_state(job, state, reason, partition);
}

bool tr_job_can_never_start(const tr_job *job, double pending_s)
{
    static GRegex *final, *of_partition, *of_account;
    const double scheduler_patience_s = 4;
    /* A controller shows an invalid account or QOS for a while after it has been reconfigured. */
    const double account_patience_s = 120;
    if (job->phase != TR_JOB_PENDING || !job->reason)
        return false;
    /* This comes first, and the scheduler's next pass says which limit it is. */
    if (strcmp(job->reason, "PartitionConfig") == 0 && pending_s < scheduler_patience_s)
        return false;
    bool has_choice = job->partition && strchr(job->partition, ',');
    return tr_text_matches(&final, "^(DependencyNeverSatisfied|BadConstraints)", job->reason) ||
           (!has_choice &&
            tr_text_matches(&of_partition,
                            "^(Partition(TimeLimit|NodeLimit|Config)|(Account|QOS)NotAllowed|"
                            "MaxMemPerLimit|QOSMin|(Assoc|QOS)Max\\w*Per(Job|Node)|"
                            "Job's.(account|QOS).not.permitted)",
                            job->reason)) ||
           (pending_s > account_patience_s &&
            tr_text_matches(&of_account, "^Invalid(Account|QOS)", job->reason));
}

void tr_job_cancel(const tr_job *job)
{
    g_free(ask_slurm("scancel", job->cluster, (const char *[]){job->id, NULL}, NULL));
}
