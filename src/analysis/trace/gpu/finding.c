/* What the GPUs lose, in a sentence and as POP's metrics. */
#include "analysis/trace/gpu/views.h"
#include "analysis/trace/pop.h"
#include "base/markdown.h"
#include "base/text.h"

enum { LONGEST_NAME = 60 };

static double share_of(const tr_gpu_profile *profile, tr_ticks part)
{
    return (double)part / (double)profile->total.span.to;
}

static tr_digits percent(const tr_gpu_profile *profile, tr_ticks part)
{
    double share = share_of(profile, part);
    return tr_number_fixed(100 * share, share < 0.1 || share > 0.99, false);
}

tr_digits tr_gpu_time_words(const tr_gpu_profile *profile, tr_ticks time)
{
    const char *unit = "s";
    double seconds = tr_seconds(&profile->excerpt, time);
    tr_digits words = tr_number_short(seconds * tr_suit_unit(seconds, &unit), 4);
    g_strlcat(words.text, " ", sizeof words.text);
    g_strlcat(words.text, unit, sizeof words.text);
    return words;
}

static char *short_name(const tr_gpu_profile *profile, uint32_t region)
{
    return tr_text_shorten(tr_trace_region_at(profile->excerpt.trace, region)->name, LONGEST_NAME);
}

static void append_largest_kernel(GString *text, const tr_gpu_profile *profile, tr_region_kind kind)
{
    uint32_t largest = TR_NO_REGION;
    tr_ticks most = 0;
    for (uint32_t r = 0; r < profile->region_count; r++) {
        if (tr_trace_region_at(profile->excerpt.trace, r)->kind == kind &&
            profile->regions[r].running > most) {
            largest = r;
            most = profile->regions[r].running;
        }
    }
    g_autofree char *name = most > 0 ? short_name(profile, largest) : NULL;
    if (name)
        g_string_append_printf(text, " %s runs longest.", name);
}

static void append_host_region(GString *text, const tr_gpu_profile *profile)
{
    uint32_t largest = 0;
    tr_ticks rest = profile->total.idle[TR_HOST_WAIT];
    for (uint32_t r = 0; r < profile->region_count; r++) {
        largest = profile->regions[r].exclusive > profile->regions[largest].exclusive ? r : largest;
        rest -= MIN(profile->regions[r].exclusive, rest);
    }
    tr_ticks most = profile->regions[largest].exclusive;
    g_autofree char *name = most >= rest ? short_name(profile, largest) : NULL;
    g_string_append_printf(text, " For %s of that, the host is in %s.",
                           tr_gpu_time_words(profile, MAX(most, rest)).text,
                           name ? name : "code that the trace does not show");
}

static void append_loss(GString *text, const tr_gpu_profile *profile, int part)
{
    static const char *const LOSSES[TR_GPU_PARTS] = {
        [TR_PART_EXPOSED_COMMUNICATION] = "communication that no computation overlaps",
        [TR_PART_EXPOSED_COPY] = "copies that nothing overlaps",
        [TR_PART_FIRST_IDLE + TR_HOST_WAIT] = "waiting for the host to launch more",
        [TR_PART_FIRST_IDLE + TR_KERNEL_WAIT] = "the short gaps between kernels",
        [TR_PART_FIRST_IDLE + TR_OTHER_WAIT] = "idleness while a launched kernel cannot start",
        [TR_PART_FIRST_IDLE + TR_UNKNOWN_WAIT] = "idleness"};
    tr_ticks lost = tr_gpu_part(&profile->total, part);
    g_string_append_printf(text, " The largest loss is %s: %s, %s%%.", LOSSES[part],
                           tr_gpu_time_words(profile, lost).text, percent(profile, lost).text);
    if (part == TR_PART_EXPOSED_COMMUNICATION)
        append_largest_kernel(text, profile, TR_REGION_COMMUNICATION);
    else if (part == TR_PART_EXPOSED_COPY)
        append_largest_kernel(text, profile, TR_REGION_COPY);
    else if (part == TR_PART_FIRST_IDLE + TR_HOST_WAIT)
        append_host_region(text, profile);
    else if (part == TR_PART_FIRST_IDLE + TR_KERNEL_WAIT)
        g_string_append(text, " Fewer and longer kernels, or a graph of them, would save it.");
    else if (part == TR_PART_FIRST_IDLE + TR_UNKNOWN_WAIT)
        g_string_append(text, " The trace does not say when those kernels were launched.");
}

tr_exhibit *tr_gpu_finding(const tr_gpu_profile *profile)
{
    const tr_gpu_time *total = &profile->total;
    int worst = TR_PART_EXPOSED_COMMUNICATION;
    for (int part = worst; part < TR_GPU_PARTS; part++)
        worst = tr_gpu_part(total, part) > tr_gpu_part(total, worst) ? part : worst;
    tr_ticks lost = tr_gpu_part(total, worst);
    g_autoptr(GString) text = g_string_new(NULL);
    tr_digits computing = percent(profile, tr_gpu_part(total, TR_PART_COMPUTE));
    if (profile->gpu_count > 1)
        g_string_printf(text, "The %zu GPUs compute for %s%% of their time.", profile->gpu_count,
                        computing.text);
    else
        g_string_printf(text, "The GPU computes for %s%% of its time.", computing.text);
    if (lost > 0)
        append_loss(text, profile, worst);

    const tr_excerpt *excerpt = &profile->excerpt;
    tr_exhibit *exhibit = tr_loss_exhibit_new(excerpt);
    tr_table_text(exhibit->table, tr_table_keep(exhibit->table, text->str));
    tr_table_text(exhibit->table, lost > 0 ? tr_gpu_part_name(worst) : NULL);
    tr_table_node(exhibit->table, TR_NO_NODE);
    tr_table_numbers(
        exhibit->table,
        (double[]){NAN, tr_seconds(excerpt, lost), share_of(profile, lost), NAN, NAN, NAN, NAN}, 7);
    return exhibit;
}

/* The run is taken to last as long as its longest GPU, which needs no common clock. */
tr_exhibit *tr_gpu_efficiency(const tr_gpu_profile *profile)
{
    const tr_trace *trace = profile->excerpt.trace;
    tr_pop_times times = {.ideal = NAN, .busiest_rank = NAN};
    for (size_t t = 0; t < trace->tracks->len; t++) {
        const tr_gpu_time *gpu = &profile->gpus[t];
        if (tr_window_length(gpu->span) > tr_window_length(times.span))
            times.span = gpu->span;
        if ((double)gpu->busy[TR_GPU_COMPUTES] > times.max_useful) {
            times.max_useful = (double)gpu->busy[TR_GPU_COMPUTES];
            times.busiest_rank = (double)tr_trace_rank(trace, tr_trace_track(trace, t)->rank);
        }
    }
    times.length = (double)tr_window_length(times.span);
    times.mean_useful = (double)profile->total.busy[TR_GPU_COMPUTES] / (double)profile->gpu_count;
    return tr_pop_exhibit(&profile->excerpt, "POP efficiencies of the GPUs", times);
}
