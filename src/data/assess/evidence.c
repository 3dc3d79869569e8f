#include "data/assess/evidence.h"

#include "base/secrets.h"

const char *const TR_TOPIC_KEYS[TR_TOPICS] = {"core", "intra_node", "inter_node", "gpu", "io"};

#define AT(member) offsetof(tr_evidence, member)

const tr_evidence_number TR_EVIDENCE_NUMBERS[] = {
    {"conditions", "green", AT(green)},
    {"conditions", "amber", AT(amber)},
    {"conditions", "busy", AT(busy)},
    {"core", "run_seconds", AT(core.run_seconds)},
    {"core", "scalar_share", AT(core.scalar_share)},
    {"core", "vector_share", AT(core.vector_share)},
    {"core", "memory_share", AT(core.memory_share)},
    {"core", "vector_bits", AT(core.vector_bits)},
    {"intra_node", "serial_seconds", AT(intra.serial_seconds)},
    {"intra_node", "memory_bytes", AT(intra.memory_bytes)},
    {"inter_node", "cost_exponent", AT(inter.cost_exponent)},
    {"gpu", "operations", AT(gpu.operations)},
    {"gpu", "seconds", AT(gpu.seconds)},
    {"gpu", "devices", AT(gpu.devices)},
    {"gpu", "peak_flops", AT(gpu.peak_flops)},
    {"gpu", "utilisation", AT(gpu.utilisation)},
    {"gpu", "used_bytes", AT(gpu.used_bytes)},
    {"gpu", "memory_bytes", AT(gpu.memory_bytes)},
    {"io", "ranks", AT(io.ranks)},
    {"io", "seconds", AT(io.seconds)},
    {"io", "mean_seconds", AT(io.mean_seconds)},
    {"io", "metadata_seconds", AT(io.metadata_seconds)},
    {"io", "slowest_seconds", AT(io.slowest_seconds)},
    {"io", "summed_seconds", AT(io.summed_seconds)},
    {0},
};

bool tr_complete_work(GArray *work, const GArray *others)
{
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    bool has_flops = false, has_bytes = false, has_added = false;
    for (size_t i = 0; i < work->len; i++) {
        const tr_work *w = &g_array_index(work, tr_work, i);
        has_flops |= !isnan(w->flops_per_s);
        has_bytes |= !isnan(w->bytes_per_s);
        g_hash_table_insert(places, (char *)w->name, GSIZE_TO_POINTER(i + 1));
    }
    for (size_t i = 0; i < others->len; i++) {
        tr_work other = g_array_index(others, tr_work, i);
        other.flops_per_s = has_flops ? NAN : other.flops_per_s;
        other.bytes_per_s = has_bytes ? NAN : other.bytes_per_s;
        if (isnan(other.flops_per_s) && isnan(other.bytes_per_s))
            continue;
        has_added = true;
        size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(places, other.name));
        tr_work *same = place ? &g_array_index(work, tr_work, place - 1) : NULL;
        if (same && same->cores == other.cores) {
            same->flops_per_s = fmax(same->flops_per_s, other.flops_per_s);
            same->bytes_per_s = fmax(same->bytes_per_s, other.bytes_per_s);
        } else {
            g_array_append_val(work, other);
        }
    }
    return has_added;
}

tr_evidence *tr_evidence_new(void)
{
    tr_evidence *e = g_new(tr_evidence, 1);
    *e = (tr_evidence){.hardware = tr_hardware_unknown(),
                       .core.work = g_array_new(false, false, sizeof(tr_work)),
                       .intra.timings = g_array_new(false, false, sizeof(tr_timing)),
                       .inter.timings = g_array_new(false, false, sizeof(tr_timing)),
                       .strings = g_string_chunk_new(1024)};
    for (const tr_evidence_number *number = TR_EVIDENCE_NUMBERS; number->key; number++)
        *tr_evidence_at(e, number) = NAN;
    for (size_t topic = 0; topic < TR_TOPICS; topic++)
        e->of[topic].warnings = tr_notes_new();
    e->green = 0.8;
    e->amber = 0.6;
    e->inter.cost_exponent = 1;
    return e;
}

void tr_evidence_free(tr_evidence *e)
{
    for (size_t topic = 0; topic < TR_TOPICS; topic++)
        g_ptr_array_unref(e->of[topic].warnings);
    g_array_unref(e->core.work);
    g_array_unref(e->intra.timings);
    g_array_unref(e->inter.timings);
    g_string_chunk_free(e->strings);
    g_free(e);
}

const char *tr_evidence_keep(tr_evidence *e, const char *text)
{
    g_autofree char *clean = tr_redact(text);
    return clean ? g_string_chunk_insert_const(e->strings, clean) : NULL;
}

static bool differ(const char *a, const char *b)
{
    return a && b && strcmp(a, b) != 0;
}

/* Each word has to be there, but for its folder, and unless it has a placeholder. */
static bool could_have_run(const char *typed, const char *recorded)
{
    g_auto(GStrv) words = NULL;
    if (!typed || !recorded || !g_shell_parse_argv(typed, NULL, &words, NULL))
        return true;
    for (char **word = words; *word; word++) {
        g_autofree char *name = g_path_get_basename(*word);
        if (**word && !strchr(*word, '{') && !strstr(recorded, name))
            return false;
    }
    return true;
}

bool tr_evidence_is_of(const tr_evidence *e, tr_program_id id)
{
    const tr_program_id *own = &e->program;
    g_autofree char *typed = tr_redact(id.typed);
    return !differ(own->typed, typed) && !differ(own->sha256, id.sha256) &&
           !differ(own->build, id.build) && could_have_run(own->typed, id.recorded) &&
           could_have_run(typed, own->recorded);
}

bool tr_evidence_admit(tr_evidence *e, tr_program_id id, const char *source, GError **error)
{
    tr_program_id *own = &e->program;
    g_autofree char *name = tr_redact(id.typed ? id.typed : id.recorded);
    const char *other = own->typed ? own->typed : own->recorded;
    if (!tr_evidence_is_of(e, id))
        return tr_fail(error, TR_ERROR_USAGE,
                       "%s is of '%s', but another input has the times of %s'%s'; an assessment is "
                       "of one program, and `treering machine -o` keeps ceilings for several",
                       source, name ? name : "?", differ(name, other) ? "" : "another build of ",
                       other ? other : "?");
    own->typed = own->typed ? own->typed : tr_evidence_keep(e, id.typed);
    own->recorded = own->recorded ? own->recorded : tr_evidence_keep(e, id.recorded);
    own->sha256 = own->sha256 ? own->sha256 : tr_evidence_keep(e, id.sha256);
    own->build = own->build ? own->build : tr_evidence_keep(e, id.build);
    return true;
}

void tr_evidence_credit(tr_evidence *e, tr_topic topic, const char *source)
{
    enum { ENOUGH = 400 };
    const char *before = e->of[topic].source;
    g_autofree char *last = g_strconcat(", ", source, NULL);
    if (before && (strcmp(before, source) == 0 || g_str_has_suffix(before, last) ||
                   g_str_has_suffix(before, "…")))
        return;
    g_autofree char *both =
        before ? g_strconcat(before, strlen(before) < ENOUGH ? last : ", …", NULL) : NULL;
    e->of[topic].source = tr_evidence_keep(e, both ? both : source);
}

bool tr_evidence_add_timings(tr_evidence *e, const GArray *timings, const char *source,
                             GError **error)
{
    const tr_timing *all = (tr_timing *)(void *)timings->data;
    tr_tally nodes = {0}, cores = {0}, sizes = {0};
    for (size_t i = 0; i < timings->len; i++) {
        tr_tally_add(&nodes, all[i].nodes);
        tr_tally_add(&cores, all[i].nodes == 1 ? all[i].cores : NAN);
        tr_tally_add(&sizes, all[i].nodes == 1 ? all[i].size : NAN);
    }
    bool is_inter = nodes.max > 1, is_intra = is_inter ? cores.max > cores.min : cores.count > 0;
    if (!is_inter && !is_intra)
        return tr_fail(error, TR_ERROR_INPUT,
                       "%s: no run has a count of cores, and none has more than one node", source);
    if (is_intra && sizes.max > sizes.min)
        return tr_fail(error, TR_ERROR_INPUT,
                       "%s: the size differs between the runs on one node, but their score is for "
                       "strong scaling; keep those of one size",
                       source);
    for (size_t i = 0; i < timings->len; i++) {
        if (is_intra && all[i].nodes == 1)
            g_array_append_val(e->intra.timings, all[i]);
        if (is_inter && !(all[i].nodes == 1 && all[i].cores < cores.max))
            g_array_append_val(e->inter.timings, all[i]);
    }
    if (is_intra)
        tr_evidence_credit(e, TR_TOPIC_INTRA_NODE, source);
    if (is_inter)
        tr_evidence_credit(e, TR_TOPIC_INTER_NODE, source);
    return true;
}

const tr_gpu_samples *tr_evidence_add_gpus(tr_evidence *e, const tr_gpu_samples *devices,
                                           size_t count, const char *source)
{
    const tr_gpu_samples *busiest = NULL;
    for (const tr_gpu_samples *d = devices; d < devices + count; d++)
        if (d->utilisation.count > 0 &&
            (!busiest || d->utilisation.mean > busiest->utilisation.mean))
            busiest = d;
    if (!busiest)
        return NULL;
    if (!(busiest->utilisation.mean < e->gpu.utilisation)) {
        e->gpu.utilisation = busiest->utilisation.mean;
        e->gpu.used_bytes = tr_tally_max(&busiest->used_bytes);
        e->gpu.memory_bytes = tr_tally_max(&busiest->memory_bytes);
    }
    tr_evidence_credit(e, TR_TOPIC_GPU, source);
    return busiest;
}
