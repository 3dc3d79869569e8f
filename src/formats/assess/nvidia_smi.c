/* Samples from `nvidia-smi --query-gpu=... --format=csv` and from `nvidia-smi dmon`. */
#include "base/tally.h"
#include "formats/assess/tools.h"

enum { DEVICE, UTILISATION, USED, TOTAL, FIELDS, MOST_DEVICES = 256 };

typedef struct {
    tr_tally of[FIELDS];
} device;

static tr_str next_cell(tr_str *rest, bool is_dmon)
{
    return is_dmon ? tr_str_take_word(rest) : tr_str_trim(tr_str_take_until(rest, ','));
}

static void find_columns(size_t *columns, tr_str line, bool is_dmon)
{
    static const char *const NAMES[2][FIELDS] = {
        {"index", "utilization.gpu [%]", "memory.used [MiB]", "memory.total [MiB]"},
        {"gpu", "sm", "fb", "fb total"}};
    for (size_t c = 0; line.size > 0; c++) {
        tr_str cell = next_cell(&line, is_dmon);
        for (size_t f = 0; f < FIELDS; f++)
            columns[f] = tr_str_is(cell, NAMES[is_dmon][f]) ? c : columns[f];
    }
}

static void take_sample(device *devices, const size_t *columns, tr_str line, bool is_dmon)
{
    double values[FIELDS] = {0, NAN, NAN, NAN};
    for (size_t c = 0; line.size > 0; c++) {
        tr_str cell = next_cell(&line, is_dmon);
        for (size_t f = 0; f < FIELDS; f++)
            values[f] = columns[f] == c ? tr_leading_number(cell) : values[f];
    }
    for (size_t f = 0; f < FIELDS && values[DEVICE] >= 0 && values[DEVICE] < MOST_DEVICES; f++)
        tr_tally_add(&devices[(int)values[DEVICE]].of[f], values[f]);
}

static bool is_dmon_output(tr_str head)
{
    tr_str line = tr_str_take_until(&head, '\n');
    return tr_str_skip(&line, "#") && tr_str_holds(line, "gpu ") && tr_str_holds(line, " sm ");
}

static bool read_samples(tr_evidence *e, tr_stream *in, GError **error)
{
    bool is_dmon = is_dmon_output(tr_stream_head(in));
    size_t columns[FIELDS] = {SIZE_MAX, SIZE_MAX, SIZE_MAX, SIZE_MAX};
    g_autofree device *devices = g_new0(device, MOST_DEVICES);
    for (tr_str line; tr_stream_line(in, &line);) {
        if (tr_str_skip(&line, "#") || columns[UTILISATION] == SIZE_MAX)
            find_columns(columns, line, is_dmon);
        else
            take_sample(devices, columns, line, is_dmon);
    }
    const device *busiest = NULL;
    for (const device *d = devices; d < devices + MOST_DEVICES; d++)
        if (d->of[UTILISATION].count > 0 &&
            (!busiest || d->of[UTILISATION].mean > busiest->of[UTILISATION].mean))
            busiest = d;
    if (!tr_stream_ok(in, error))
        return false;
    if (!busiest)
        return tr_fail(error, TR_ERROR_INPUT, "%s: no sample has a GPU's utilisation",
                       tr_stream_path(in));
    e->gpu.utilisation = busiest->of[UTILISATION].mean / 100;
    e->gpu.used_bytes = tr_tally_max(&busiest->of[USED]) * (1 << 20);
    e->gpu.memory_bytes = tr_tally_max(&busiest->of[TOTAL]) * (1 << 20);
    tr_evidence_credit(e, TR_TOPIC_GPU, tr_stream_path(in));
    return true;
}

static bool sniff_samples(tr_str head)
{
    return is_dmon_output(head) ||
           tr_str_holds(tr_str_take_until(&head, '\n'), "utilization.gpu [%]");
}

const tr_tool tr_tool_nvidia_smi = {sniff_samples, read_samples};
