#include "formats/trace/probe/processes.h"

#include "base/index.h"
#include "base/text.h"
#include "formats/profile/own/probe_ranks.h"

static const uint64_t LATEST_NS = (uint64_t)1 << 60;

tr_raw_events *tr_traced_process_events(const tr_traced_process *process, GError **error)
{
    g_autofree char *path = g_strconcat(process->stem, ".events", NULL);
    return tr_raw_events_open(path, error);
}

tr_probe_file *tr_traced_process_names(const tr_traced_process *process, GError **error)
{
    g_autofree char *path = g_strconcat(process->stem, ".names", NULL);
    g_autoptr(tr_stream) in = tr_stream_open(path, NULL, error);
    return in ? tr_probe_file_read_names(in) : NULL;
}

static void clear_process(void *data)
{
    tr_traced_process *process = data;
    g_free(process->stem);
    g_free(process->host);
}

static GArray *new_processes(void)
{
    GArray *processes = g_array_new(false, false, sizeof(tr_traced_process));
    g_array_set_clear_func(processes, clear_process);
    return processes;
}

void tr_traced_processes_clear(tr_traced_processes *processes)
{
    g_clear_pointer(&processes->all, g_array_unref);
}

/* Adds to both arrays. Only the outline of the names is kept, since there may be thousands. A
 * process that was killed during its first flush is left out. */
static void add_process(GArray *processes, GPtrArray *outlines, const char *path)
{
    tr_traced_process process = {g_strndup(path, strlen(path) - strlen(".events"))};
    g_autoptr(tr_raw_events) events = tr_traced_process_events(&process, NULL);
    tr_probe_file *names = events ? tr_traced_process_names(&process, NULL) : NULL;
    if (!names) {
        clear_process(&process);
        return;
    }
    process.header = events->header;
    names->traced_threads = events->threads->len;
    g_clear_pointer(&names->section, tr_sample_section_free);
    g_array_append_val(processes, process);
    g_ptr_array_add(outlines, names);
}

/* Clocks */

uint64_t tr_aligned_ns(const tr_alignment *a, uint64_t local_ns)
{
    uint64_t time_ns = local_ns + (uint64_t)a->first_offset_ns;
    if (a->drift != 0)
        time_ns += (uint64_t)(int64_t)(a->drift * (double)(CLAMP(local_ns, a->from_ns, a->to_ns) -
                                                           a->from_ns));
    return (int64_t)time_ns < 0 ? 0 : MIN(time_ns, LATEST_NS);
}

typedef struct {
    int64_t by_date_ns; /* its offset, if the nodes agree on the time of day */
    bool is_measured;
    tr_raw_offset first, last;
} node_clock;

static uint64_t date_of_zero(const tr_raw_header *header)
{
    return header->first.real_ns - header->first.monotonic_ns;
}

static void add_measurements(node_clock *clock, const tr_raw_header *header)
{
    if (!clock->is_measured || header->offsets[0].local_ns < clock->first.local_ns)
        clock->first = header->offsets[0];
    if (!clock->is_measured || header->offsets[1].local_ns > clock->last.local_ns)
        clock->last = header->offsets[1];
    clock->is_measured = true;
}

/* The time of day wins where the measurement allows it, since a busy node makes that one coarse. */
static int64_t best_offset(const node_clock *clock, tr_raw_offset measured)
{
    return fabs((double)clock->by_date_ns - (double)measured.ahead_ns) <= (double)measured.error_ns
               ? clock->by_date_ns
               : measured.ahead_ns;
}

static tr_alignment alignment_of(const node_clock *clock)
{
    if (!clock->is_measured)
        return (tr_alignment){.first_offset_ns = clock->by_date_ns};
    tr_alignment a = {clock->first.local_ns, clock->last.local_ns, best_offset(clock, clock->first),
                      .error_ns = MAX(clock->first.error_ns, clock->last.error_ns)};
    uint64_t change_ns = (uint64_t)best_offset(clock, clock->last) - (uint64_t)a.first_offset_ns;
    if (a.to_ns > a.from_ns)
        a.drift = CLAMP((double)(int64_t)change_ns / (double)(a.to_ns - a.from_ns), -0.25, 0.25);
    return a;
}

/* The run's clock is the one that others were measured against, or else the first process's. */
static const tr_raw_header *find_reference(const tr_traced_process *all, size_t count)
{
    uint64_t id = 0;
    for (size_t i = 0; i < count && id == 0; i++)
        id = all[i].header.other_clock_id;
    for (size_t i = 0; i < count; i++)
        if (all[i].header.clock_id == id)
            return &all[i].header;
    return &all[0].header;
}

/* Returns the time of day at 0 of the aligned clocks. */
static uint64_t align_clocks(tr_traced_process *all, size_t count, tr_notes *notes)
{
    const tr_raw_header *reference = find_reference(all, count);
    g_auto(tr_index) ids = {0};
    g_autofree node_clock *clocks = g_new0(node_clock, count);
    tr_index_add(&ids, reference->clock_id);
    for (size_t i = 0; i < count; i++) {
        const tr_raw_header *header = &all[i].header;
        uint32_t known = ids.count, number = tr_index_add(&ids, header->clock_id);
        if (number == known)
            clocks[number].by_date_ns = (int64_t)(date_of_zero(header) - date_of_zero(reference));
        if (number > 0 && header->other_clock_id == reference->clock_id)
            add_measurements(&clocks[number], header);
    }
    for (uint32_t number = 1; number < ids.count; number++)
        if (!clocks[number].is_measured)
            tr_note(notes, "the trace's clocks are aligned only by the nodes' time of day, since "
                           "not all ranks called MPI_Init with the probe");
    int64_t origin_ns = INT64_MAX;
    for (size_t i = 0; i < count; i++) {
        all[i].alignment = alignment_of(&clocks[tr_index_find(&ids, all[i].header.clock_id)]);
        uint64_t offset_ns = (uint64_t)all[i].alignment.first_offset_ns;
        origin_ns = MIN(origin_ns, (int64_t)(all[i].header.first.monotonic_ns + offset_ns));
    }
    for (tr_traced_process *p = all; p < all + count; p++) {
        p->alignment.first_offset_ns =
            (int64_t)((uint64_t)p->alignment.first_offset_ns - (uint64_t)origin_ns);
        p->start_ns = tr_aligned_ns(&p->alignment, p->header.first.monotonic_ns);
        p->end_ns = MAX(tr_aligned_ns(&p->alignment, p->header.last.monotonic_ns), p->start_ns);
    }
    return date_of_zero(reference) + (uint64_t)origin_ns;
}

/* Ranks */

static uint64_t job_of(const tr_traced_process *process)
{
    return tr_scramble(process->header.job_id) + process->mpi_size;
}

/* Two jobs that look the same and run at the same time have two processes for one rank. */
static void mark_twins(tr_traced_process *all, size_t count, tr_notes *notes)
{
    g_auto(tr_index) ambiguous = {0};
    for (size_t i = 0; i < count; i++)
        for (size_t k = i + 1; all[i].mpi_size > 0 && k < count && all[k].rank == all[i].rank &&
                               all[k].start_ns < all[i].end_ns;
             k++)
            if (job_of(&all[k]) == job_of(&all[i]))
                tr_index_add(&ambiguous, job_of(&all[i]));
    for (size_t i = 0; i < count; i++)
        all[i].has_twin = tr_index_find(&ambiguous, job_of(&all[i])) != TR_NOT_INDEXED;
    if (ambiguous.count > 0)
        tr_note(notes, "the trace lacks the messages of MPI jobs that ran at the same time");
}

/* They get the ranks and threads that they have in the run's profile. Scripts only wait. */
static void choose(tr_traced_processes *found, GArray *processes, GPtrArray *outlines)
{
    g_autoptr(GHashTable) owners = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < outlines->len; i++) {
        tr_traced_process *process = &g_array_index(processes, tr_traced_process, i);
        tr_probe_file *outline = outlines->pdata[i];
        outline->start_ns = (double)process->start_ns;
        outline->end_ns = (double)process->end_ns;
        g_hash_table_insert(owners, outline, process);
    }
    g_autoptr(GPtrArray) chosen = tr_probe_choose(outlines);
    for (size_t i = 0; i < chosen->len; i++) {
        const tr_probe_file *outline = chosen->pdata[i];
        if (outline->is_script)
            continue;
        tr_traced_process *owner = g_hash_table_lookup(owners, outline), process = *owner;
        owner->stem = NULL;
        process.host = g_utf8_make_valid(outline->host ? outline->host : "", -1);
        process.rank = (uint32_t)outline->rank;
        process.first_thread = outline->first_thread;
        process.mpi_size = outline->rank < outline->mpi_size ? (uint32_t)outline->mpi_size : 0;
        found->mpi_size = MAX(found->mpi_size, process.mpi_size);
        found->threads += outline->traced_threads;
        found->end_ns = MAX(found->end_ns, process.end_ns);
        g_array_append_val(found->all, process);
    }
}

bool tr_traced_processes_find(tr_traced_processes *found, const char *folder, tr_notes *notes,
                              GError **error)
{
    *found = (tr_traced_processes){new_processes()};
    g_autoptr(GDir) dir = g_dir_open(folder, 0, error);
    if (!dir)
        return false;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free),
                         outlines =
                             g_ptr_array_new_with_free_func((GDestroyNotify)tr_probe_file_free);
    for (const char *name = NULL; (name = g_dir_read_name(dir));)
        if (g_str_has_suffix(name, ".events"))
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    tr_text_sort(paths);
    g_autoptr(GArray) processes = new_processes();
    for (size_t i = 0; i < paths->len; i++)
        add_process(processes, outlines, paths->pdata[i]);
    if (processes->len == 0)
        return true;
    found->date_ns = align_clocks((void *)processes->data, processes->len, notes);
    choose(found, processes, outlines);
    mark_twins((void *)found->all->data, found->all->len, notes);
    return true;
}
