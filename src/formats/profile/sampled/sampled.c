#include "formats/profile/sampled/sampled.h"

#include "data/profile/activity.h"
#include "formats/headings.h"
#include "formats/profile/sampled/hot_code.h"

/* A record keeps the heaviest call paths. The program's own regions are always among them. */
enum { MAX_PATHS = 1000 };

struct tr_sampled_process {
    GArray *values, *spots; /* the first is sorted by thread */
    tr_sample_counts counts;
    bool is_included, is_script;
    int64_t rank, first_thread;
};

struct tr_sampled {
    tr_paths paths;
    GPtrArray *processes;
};

static void free_process(void *data)
{
    tr_sampled_process *process = data;
    g_array_unref(process->values);
    g_array_unref(process->spots);
    g_free(process);
}

tr_sampled *tr_sampled_new(void)
{
    tr_sampled sampled = {tr_paths_new(), g_ptr_array_new_with_free_func(free_process)};
    return g_memdup2(&sampled, sizeof sampled);
}

void tr_sampled_free(tr_sampled *sampled)
{
    tr_paths_clear(&sampled->paths);
    g_ptr_array_unref(sampled->processes);
    g_free(sampled);
}

static uint64_t key_of(const tr_sampled_value *v)
{
    return (uint64_t)v->thread << 48 | (uint64_t)v->metric << 32 | v->node;
}

static int by_key(const void *left, const void *right)
{
    return (key_of(left) > key_of(right)) - (key_of(left) < key_of(right));
}

/* Outside OpenMP. */
static bool is_waiting(const char *name)
{
    tr_activity activity = tr_activity_of(name);
    return activity == TR_SLEEPING || activity == TR_OFF_CORE ||
           (activity == TR_IN_THREAD_WAIT && !g_str_equal(name, TR_WAITING_FOR_THREADS));
}

/* A library's thread that only ever waits is none of the program's. OpenMP's workers are. */
static bool is_helper(const tr_tree *tree, const tr_sampled_value *v, const tr_sampled_value *end)
{
    double waiting_s = 0, other_s = 0;
    for (uint16_t thread = v->thread; thread != 0 && v < end && v->thread == thread; v++) {
        bool is_time = v->metric == TR_SAMPLED_TIME;
        *(is_waiting(tree->name[v->node]) ? &waiting_s : &other_s) += is_time ? v->value : 0;
    }
    return other_s < 0.02 * waiting_s;
}

/* A new array without repeats and helpers, and with no spare room. */
static GArray *folded(GArray *values, const tr_tree *tree)
{
    g_array_sort(values, by_key);
    tr_sampled_value *all = (void *)values->data;
    size_t kept = 0;
    bool skips = false;
    for (size_t i = 0, thread = SIZE_MAX; i < values->len; i++) {
        if (all[i].thread != thread)
            skips = is_helper(tree, &all[i], all + values->len);
        thread = all[i].thread;
        if (kept > 0 && key_of(&all[kept - 1]) == key_of(&all[i]))
            all[kept - 1].value += all[i].value;
        else if (!skips)
            all[kept++] = all[i];
    }
    return g_array_append_vals(g_array_sized_new(false, false, sizeof *all, (guint)kept), all,
                               (guint)kept);
}

tr_sampled_process *tr_sampled_resolve(tr_sampled *sampled, const tr_sample_section *section,
                                       GError **error)
{
    g_autoptr(GArray) values = g_array_new(false, false, sizeof(tr_sampled_value));
    g_autoptr(GArray) spots = g_array_new(false, false, sizeof(tr_sampled_spot));
    if (!tr_paths_add(&sampled->paths, section, values, spots, error))
        return NULL;
    tr_sampled_process process = {folded(values, sampled->paths.tree), g_steal_pointer(&spots),
                                  tr_sample_section_counts(section)};
    g_ptr_array_add(sampled->processes, g_memdup2(&process, sizeof process));
    return sampled->processes->pdata[sampled->processes->len - 1];
}

uint32_t tr_sampled_threads(const tr_sampled_process *process)
{
    const GArray *values = process->values;
    return values->len > 0 ? g_array_index(values, tr_sampled_value, values->len - 1).thread + 1
                           : 1;
}

void tr_sampled_include(tr_sampled_process *process, int64_t rank, int64_t first_thread,
                        bool is_script)
{
    process->is_script = is_script;
    process->is_included = true;
    process->rank = rank;
    process->first_thread = first_thread;
}

static int heaviest_first(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a < b) - (a > b);
}

/* A new array, which tells for each node whether the run gets it. A path weighs what it took on the
 * thread where it took most, so a part that one rank of thousands runs is kept. */
static bool *choose_paths(const tr_paths *paths, const GPtrArray *processes)
{
    const tr_tree *tree = paths->tree;
    g_autofree double *weights = g_new0(double, tree->count + 1);
    for (size_t p = 0; p < processes->len; p++) {
        const GArray *values = ((const tr_sampled_process *)processes->pdata[p])->values;
        for (size_t i = 0; i < values->len; i++) {
            const tr_sampled_value *v = &g_array_index(values, tr_sampled_value, i);
            if (v->metric == TR_SAMPLED_TIME)
                weights[v->node] = fmax(weights[v->node], v->value);
        }
    }
    tr_sum_subtrees(weights, tree->parent, tree->count);
    g_autofree double *sorted = g_memdup2(weights, (tree->count + 1) * sizeof *weights);
    qsort(sorted, tree->count, sizeof *sorted, heaviest_first);
    bool *is_kept = g_new(bool, tree->count + 1);
    for (tr_node node = 0; node < tree->count; node++)
        is_kept[node] =
            weights[node] > sorted[MIN(MAX_PATHS, tree->count)] ||
            (weights[node] > 0 && g_hash_table_contains(paths->regions, GUINT_TO_POINTER(node)));
    tr_mark_ancestors(is_kept, tree);
    return is_kept;
}

typedef struct {
    const tr_tree *tree;
    const bool *is_kept;
    tr_node *rows; /* by node; TR_NO_NODE until it is needed */
    tr_run *run;
} pruning;

/* What is left out joins the minor functions of the last caller that is kept. MPI, I/O and waiting
 * keep their names there, so their sums stay exact. */
static tr_node row_of(pruning *p, tr_node node)
{
    const tr_tree *tree = p->tree;
    if (p->rows[node] != TR_NO_NODE)
        return p->rows[node];
    bool computes = tr_activity_of(tree->name[node]) == TR_COMPUTING;
    tr_node caller = tree->parent[node];
    while (caller != TR_NO_NODE && !p->is_kept[caller])
        caller = tree->parent[caller];
    tr_node row = caller == TR_NO_NODE ? TR_NO_NODE : p->rows[caller];
    if (computes || caller != tree->parent[node])
        row = tr_tree_child(p->run->tree, row, tr_str_of(TR_MINOR_FUNCTIONS), NULL);
    if (!computes)
        row = tr_tree_adopt(p->run->tree, row, tree, node, NULL);
    return p->rows[node] = row;
}

static tr_column *column_of(tr_run *run, tr_sampled_metric which)
{
    static const char *const NAMES[TR_SAMPLED_METRICS][2] = {
        {"time", "s"},    {"calls"},  {"bytes", "B"},   {"flops"},
        {"traffic", "B"}, {"cycles"}, {"instructions"}, {"cache misses"}};
    tr_metric metric = which == TR_SAMPLED_CALLS
                           ? tr_metric_of_calls("calls")
                           : tr_metric_named(NAMES[which][0], NULL, NAMES[which][1]);
    metric.priority = which == TR_SAMPLED_TIME ? 10 : metric.priority;
    metric.omits_zeros = which == TR_SAMPLED_TIME;
    return tr_run_column(run, &metric, NULL);
}

/* Counters are missing unless every process had them. Whole microseconds keep a record short,
 * and rounding up keeps the meaning of 0. */
static void add_values(pruning *p, const tr_sampled_process *process, bool has_counters,
                       tr_column **columns)
{
    uint32_t location = 0;
    for (size_t i = 0, thread = SIZE_MAX; i < process->values->len; i++) {
        const tr_sampled_value *v = &g_array_index(process->values, tr_sampled_value, i);
        if (v->thread != thread)
            location = tr_run_location(
                p->run, (tr_location){process->rank, process->first_thread + v->thread});
        thread = v->thread;
        if ((v->metric >= TR_SAMPLED_FIRST_COUNTER && !has_counters) ||
            (process->is_script && is_waiting(p->tree->name[v->node])))
            continue;
        if (!columns[v->metric])
            columns[v->metric] = column_of(p->run, v->metric);
        tr_column_add(columns[v->metric], row_of(p, v->node), location,
                      v->metric == TR_SAMPLED_TIME ? ceil(v->value * 1e6) / 1e6 : v->value);
    }
}

static tr_sample_counts add_counts(const GPtrArray *processes)
{
    tr_sample_counts sum = {.has_counters = true};
    for (size_t i = 0; i < processes->len; i++) {
        tr_sample_counts own = ((const tr_sampled_process *)processes->pdata[i])->counts;
        sum.samples += own.samples;
        sum.dropped += own.dropped;
        sum.unsampled_threads += own.unsampled_threads;
        sum.crowded += own.crowded;
        sum.has_counters &= own.has_counters || own.samples == 0;
    }
    return sum;
}

static void describe_sampling(tr_run *run, tr_sample_counts counts)
{
    run->code->samples = counts.samples;
    run->code->dropped = counts.dropped;
    if (counts.dropped > 0.01 * counts.samples)
        tr_note(run->notes,
                "%.0f of %.0f samples were dropped, and their time counts for the next ones",
                counts.dropped, counts.dropped + counts.samples);
    if (counts.crowded > 0)
        tr_note(run->notes, "the sampler ran out of memory, so some functions count for their "
                            "callers; TREERING_PROBE_MIB raises it");
    if (counts.unsampled_threads > 0)
        tr_note(run->notes, "%.0f threads were not sampled, for lack of memory or of timers",
                counts.unsampled_threads);
}

static int by_rank(const void *left, const void *right)
{
    const tr_sampled_process *a = *(void *const *)left, *b = *(void *const *)right;
    return a->rank != b->rank
               ? (a->rank < b->rank ? -1 : 1)
               : (a->first_thread > b->first_thread) - (a->first_thread < b->first_thread);
}

bool tr_sampled_add_to(const tr_sampled *sampled, tr_run *run, GError **error)
{
    g_autoptr(GPtrArray) processes = g_ptr_array_new();
    for (size_t i = 0; i < sampled->processes->len; i++)
        if (((const tr_sampled_process *)sampled->processes->pdata[i])->is_included)
            g_ptr_array_add(processes, sampled->processes->pdata[i]);
    if (processes->len == 0)
        return true;
    g_ptr_array_sort(processes, by_rank);
    const tr_tree *tree = sampled->paths.tree;
    g_autofree bool *is_kept = choose_paths(&sampled->paths, processes);
    g_autofree tr_node *rows = g_new(tr_node, tree->count + 1);
    for (tr_node node = 0; node < tree->count; node++) {
        tr_node parent = tree->parent[node] == TR_NO_NODE ? TR_NO_NODE : rows[tree->parent[node]];
        rows[node] =
            is_kept[node] ? tr_tree_adopt(run->tree, parent, tree, node, error) : TR_NO_NODE;
        if (is_kept[node] && rows[node] == TR_NO_NODE)
            return false;
    }
    tr_sample_counts counts = add_counts(processes);
    tr_column *columns[TR_SAMPLED_METRICS] = {0};
    g_autoptr(GPtrArray) spots = g_ptr_array_new();
    for (size_t i = 0; i < processes->len; i++) {
        const tr_sampled_process *process = processes->pdata[i];
        add_values(&(pruning){tree, is_kept, rows, run}, process, counts.has_counters, columns);
        g_ptr_array_add(spots, process->spots);
    }
    run->code = tr_hot_code(&sampled->paths, spots, run->notes);
    describe_sampling(run, counts);
    return true;
}
