/* Samples from `nvidia-smi --query-gpu=... --format=csv` and from `nvidia-smi dmon`. */
#include "base/csv.h"
#include "base/tally.h"
#include "formats/assess/tools.h"

enum { DEVICE, UTILISATION, USED, TOTAL, FIELDS, MAX_DEVICES = 256, MIB = 1 << 20 };

#define UTILISATION_HEADING "utilization.gpu [%]"

static const char *const HEADINGS[FIELDS][5] = {{"index", "uuid", "pci.bus_id", "gpu"},
                                                {UTILISATION_HEADING, "sm"},
                                                {"memory.used [MiB]", "fb"},
                                                {"memory.total [MiB]"}};

typedef struct {
    char separator;         /* a blank for dmon's words; 0 before the headings */
    size_t columns[FIELDS]; /* from 1; 0 if there is none */
    size_t width;           /* a shorter row is cut off, or no sample */
    GPtrArray *names;       /* of the devices */
    tr_gpu_samples devices[MAX_DEVICES];
} parser;

static bool is_dmon_heading(tr_str line)
{
    return tr_str_skip(&line, "#") && tr_str_holds(line, "gpu ") && tr_str_holds(line, " sm ");
}

static GPtrArray *cells_of(tr_str line, char separator)
{
    GPtrArray *cells = g_ptr_array_new_with_free_func(g_free);
    if (separator == ' ') {
        for (tr_str word; (word = tr_str_take_word(&line)).size > 0;)
            g_ptr_array_add(cells, tr_str_dup(word));
        return cells;
    }
    g_autoptr(tr_csv) csv = tr_csv_new(line, separator);
    for (size_t c = 0, count = tr_csv_next(csv) ? csv->starts->len : 0; c < count; c++)
        g_ptr_array_add(cells, g_strdup(tr_csv_cell(csv, c)));
    return cells;
}

static void take_headings(parser *p, tr_str line)
{
    p->separator = (char)(tr_str_skip(&line, "#") ? ' ' : tr_csv_separator(line));
    g_autoptr(GPtrArray) cells = cells_of(line, p->separator);
    p->width = cells->len;
    for (size_t c = cells->len; c > 0; c--)
        for (size_t f = 0; f < FIELDS; f++)
            p->columns[f] = g_strv_contains(HEADINGS[f], cells->pdata[c - 1]) ? c : p->columns[f];
}

static void take_sample(parser *p, tr_str line)
{
    g_autoptr(GPtrArray) cells = cells_of(line, p->separator);
    if (cells->len < p->width)
        return;
    const char *texts[FIELDS];
    for (size_t f = 0; f < FIELDS; f++)
        texts[f] = p->columns[f] - 1 < cells->len ? cells->pdata[p->columns[f] - 1] : "";
    double percent = tr_leading_number(tr_str_of(texts[UTILISATION]));
    guint index = p->names->len;
    bool is_known = g_ptr_array_find_with_equal_func(p->names, texts[DEVICE], g_str_equal, &index);
    if (isnan(percent) || index == MAX_DEVICES)
        return;
    if (!is_known)
        g_ptr_array_add(p->names, g_strdup(texts[DEVICE]));
    tr_tally_add(&p->devices[index].utilisation, percent / 100);
    tr_tally_add(&p->devices[index].used_bytes, MIB * tr_leading_number(tr_str_of(texts[USED])));
    tr_tally_add(&p->devices[index].memory_bytes, MIB * tr_leading_number(tr_str_of(texts[TOTAL])));
}

static bool read_samples(tr_evidence *e, tr_stream *in, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    parser p = {.names = names};
    for (tr_str line; tr_stream_line(in, &line);) {
        if (is_dmon_heading(line) || tr_str_holds(line, UTILISATION_HEADING))
            take_headings(&p, line);
        else if (p.separator)
            take_sample(&p, line);
    }
    const char *path = tr_stream_path(in);
    return tr_stream_ok(in, error) &&
           (tr_evidence_add_gpus(e, p.devices, names->len, path) ||
            tr_fail(error, TR_ERROR_INPUT, "%s: no sample has a GPU's utilisation", path));
}

static bool sniff_samples(const char *path G_GNUC_UNUSED, tr_str head)
{
    return tr_str_holds(head, UTILISATION_HEADING) ||
           is_dmon_heading(tr_str_take_until(&head, '\n'));
}

const tr_reader tr_reader_nvidia_smi = {
    .holds = "the output of nvidia-smi", .sniff = sniff_samples, .add_evidence = read_samples};
