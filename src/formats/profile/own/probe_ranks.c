#include "formats/profile/own/probe_ranks.h"

/* Of the CPU time of a process and its children. */
static const double NEGLIGIBLE_SHARE = 0.05;

/* Of its wall time; a sampled process that uses more is not a mere script. */
static const double SCRIPTS_CPU_SHARE = 0.1;

enum { ONLY_IO, HAS_REGIONS, USES_MPI };

static int standing_of(const tr_probe_file *file)
{
    return file->uses_mpi ? USES_MPI : file->has_regions ? HAS_REGIONS : ONLY_IO;
}

static int by_rank_and_start(const void *left, const void *right)
{
    const tr_probe_file *a = *(tr_probe_file *const *)left, *b = *(tr_probe_file *const *)right;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return (a->start_ns > b->start_ns) - (a->start_ns < b->start_ns);
}

/* A process has a file for each program that it runs in turn. */
static char *process_key(const tr_probe_file *file, double pid)
{
    return g_strdup_printf("%.0f %s", pid, file->host ? file->host : "");
}

static GHashTable *new_process_table(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static void *look_up(GHashTable *processes, const tr_probe_file *file, double pid)
{
    g_autofree char *key = process_key(file, pid);
    return g_hash_table_lookup(processes, key);
}

/* A lane is a range of thread numbers, which processes of one rank use one after the other. */
typedef struct {
    double free_from_ns;
    uint32_t threads, first_thread;
} lane;

static uint32_t thread_count(const tr_probe_file *file)
{
    uint32_t count =
        file->sampled ? tr_sampled_threads(file->sampled) : MAX(file->traced_threads, 1);
    for (size_t i = 0; i < file->entries->len; i++)
        count = MAX(count, g_array_index(file->entries, tr_thread_entry, i).thread + 1);
    return count;
}

/* Processes that run at the same time become threads of their rank. A script that only starts
 * others is not one more: what it reads and writes is added to the first lane. */
static void number_threads(tr_probe_file **files, size_t count, GHashTable *parents)
{
    g_autofree lane *lanes = g_new0(lane, count);
    g_autofree size_t *lane_of = g_new0(size_t, count);
    for (size_t i = 0; i < count; i++) {
        bool computes =
            (files[i]->sampled || files[i]->traced_threads > 0) &&
            files[i]->cpu_ns > SCRIPTS_CPU_SHARE * (files[i]->end_ns - files[i]->start_ns);
        bool is_script = files[i]->is_script = standing_of(files[i]) == ONLY_IO && !computes &&
                                               look_up(parents, files[i], files[i]->pid);
        size_t place = 0;
        while (!is_script && place < TR_PROBE_MAX_THREADS - 1 &&
               lanes[place].free_from_ns > files[i]->start_ns)
            place++;
        lane_of[i] = place;
        lanes[place].threads = MAX(lanes[place].threads, thread_count(files[i]));
        if (!is_script)
            lanes[place].free_from_ns = files[i]->end_ns;
    }
    for (size_t place = 1; place < count; place++)
        lanes[place].first_thread = lanes[place - 1].first_thread + lanes[place - 1].threads;
    for (size_t i = 0; i < count; i++)
        files[i]->first_thread = lanes[lane_of[i]].first_thread;
}

/* Launchers and scripts read files too. So the program's processes are those that used MPI, or else
 * those with regions, or else all; and besides them any that has regions or that one of them
 * forked.
 */
GPtrArray *tr_probe_choose(GPtrArray *files)
{
    g_ptr_array_sort(files, by_rank_and_start);
    int highest = ONLY_IO;
    for (size_t i = 0; i < files->len; i++)
        highest = MAX(highest, standing_of(files->pdata[i]));
    GPtrArray *chosen = g_ptr_array_new();
    g_autoptr(GHashTable) members = new_process_table(), parents = new_process_table();
    for (size_t i = 0; i < files->len; i++) {
        tr_probe_file *file = files->pdata[i];
        bool has_identity = file->host; /* which version 1 lacks */
        bool belongs = standing_of(file) == highest || (has_identity && file->has_regions) ||
                       (file->is_forked && look_up(members, file, file->parent_pid));
        if (!belongs || file->unentered)
            continue;
        g_ptr_array_add(chosen, file);
        g_hash_table_insert(members, process_key(file, file->pid), file);
        g_hash_table_insert(parents, process_key(file, file->parent_pid), file);
    }
    tr_probe_file **all = (tr_probe_file **)chosen->pdata;
    for (size_t first = 0, end = 0; first < chosen->len; first = end) {
        while (end < chosen->len && all[end]->rank == all[first]->rank)
            end++;
        number_threads(all + first, end - first, parents);
    }
    return chosen;
}

typedef struct {
    const tr_probe_file *last; /* its CPU times cover the earlier programs of the process */
    double reported_ns;        /* by its children */
} cpu_account;

static GHashTable *account_for_cpu(const GPtrArray *files)
{
    GHashTable *accounts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (size_t i = 0; i < files->len; i++) {
        const tr_probe_file *file = files->pdata[i];
        const cpu_account *known = look_up(accounts, file, file->pid);
        if (!file->unentered && (!known || known->last->end_ns < file->end_ns))
            g_hash_table_insert(accounts, process_key(file, file->pid),
                                g_memdup2(&(cpu_account){file}, sizeof(cpu_account)));
    }
    g_autoptr(GList) all = g_hash_table_get_values(accounts);
    for (const GList *item = all; item; item = item->next) {
        const tr_probe_file *child = ((cpu_account *)item->data)->last;
        cpu_account *parent = look_up(accounts, child, child->parent_pid);
        if (parent)
            parent->reported_ns += child->cpu_ns + child->childrens_cpu_ns;
    }
    return accounts;
}

GPtrArray *tr_probe_unentered(const GPtrArray *files)
{
    GPtrArray *names = g_ptr_array_new();
    g_autoptr(GHashTable) accounts = account_for_cpu(files),
                          seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < files->len; i++) {
        const tr_probe_file *file = files->pdata[i];
        const cpu_account *parent =
            file->unentered ? look_up(accounts, file, file->parent_pid) : NULL;
        bool is_negligible = parent && parent->last->childrens_cpu_ns - parent->reported_ns <
                                           NEGLIGIBLE_SHARE * (parent->last->cpu_ns +
                                                               parent->last->childrens_cpu_ns);
        if (file->unentered && !is_negligible && g_hash_table_add(seen, file->unentered))
            g_ptr_array_add(names, file->unentered);
    }
    return names;
}
