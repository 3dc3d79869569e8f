/* The CSV of Nsight Compute: a row for each launch and metric, or with --page raw, for each launch.
 */
#include "base/csv.h"
#include "base/tally.h"
#include "base/text.h"
#include "formats/assess/tools.h"
#include "formats/table/cells.h"

/* In single-precision operations. */
static const struct {
    const char *name;
    double weight;
} OPERATIONS[] = {{"dfma", 4}, {"dadd", 2}, {"dmul", 2},   {"ffma", 2},  {"fadd", 1},
                  {"fmul", 1}, {"hfma", 1}, {"hadd", 0.5}, {"hmul", 0.5}};

enum { KINDS = G_N_ELEMENTS(OPERATIONS), SLOTS = 2 * KINDS };

typedef struct {
    double counts[SLOTS];           /* by SM, then the same instructions by its sub-partitions */
    char separator;                 /* another than the comma once a spreadsheet has saved it */
    size_t id, name, value, device; /* columns; SIZE_MAX if there is none */
    GArray *slots;                  /* of size_t, for each column */
    GHashTable *devices;
    bool has_gaps;
} parser;

static size_t slot_of(const char *metric)
{
    tr_str rest = tr_str_of(metric);
    size_t first = tr_str_skip(&rest, "sm__") ? 0 : tr_str_skip(&rest, "smsp__") ? KINDS : SLOTS;
    if (first == SLOTS || !tr_str_skip(&rest, "sass_thread_inst_executed_op_"))
        return SLOTS;
    for (size_t kind = 0; kind < KINDS; kind++)
        if (tr_str_skip(&rest, OPERATIONS[kind].name))
            return tr_str_is(rest, "_pred_on.sum") ? first + kind : SLOTS;
    return SLOTS;
}

/* A count is whole, so "500,000" and "500.000" both have a separator of thousands. */
static bool add_count(parser *p, size_t slot, const char *cell, GError **error)
{
    if (slot == SLOTS)
        return true;
    double count = NAN;
    tr_cell_number number;
    for (const char *mark = ".,"; *mark; mark++)
        if (tr_cell_read(cell, *mark, &number) && !*number.unit)
            count = fmax(count, number.value);
    p->has_gaps |= tr_cell_is_missing(cell);
    p->counts[slot] = tr_add_present(p->counts[slot], count);
    return count >= 0 || tr_cell_is_missing(cell) ||
           tr_fail(error, TR_ERROR_INPUT, "expected a count of instructions, found '%.60s'", cell);
}

static void take_headings(parser *p, const tr_csv *csv)
{
    g_array_set_size(p->slots, 0);
    for (size_t c = 0; c < csv->starts->len; c++) {
        const char *heading = tr_csv_cell(csv, c);
        p->id = strcmp(heading, "ID") == 0 ? c : p->id;
        p->name = strcmp(heading, "Metric Name") == 0 ? c : p->name;
        p->value = strcmp(heading, "Metric Value") == 0 ? c : p->value;
        p->device = strcmp(heading, "Device") == 0 ? c : p->device;
        g_array_append_vals(p->slots, &(size_t){slot_of(heading)}, 1);
    }
}

static bool sniff_heading(tr_str text)
{
    return tr_str_holds(text, "Process ID") && tr_str_holds(text, "Kernel Name");
}

static bool take_row(parser *p, tr_str line, GError **error)
{
    bool is_heading = sniff_heading(line);
    if (is_heading)
        p->separator = tr_csv_separator(line);
    g_autoptr(tr_csv) csv = tr_csv_new(line, p->separator);
    if (!tr_csv_next(csv))
        return true;
    if (is_heading)
        take_headings(p, csv);
    if (p->slots->len == 0 || !tr_cell_is_number(tr_csv_cell(csv, p->id)) || csv->starts->len == 1)
        return true; /* the program's own output, or a row of units */
    if (csv->quote_is_open || (p->value != SIZE_MAX && csv->starts->len <= p->value))
        return *line.at != '"' || tr_fail(error, TR_ERROR_INPUT, "the row is cut off");
    g_hash_table_add(p->devices, g_strdup(tr_csv_cell(csv, p->device)));
    bool ok = add_count(p, slot_of(tr_csv_cell(csv, p->name)), tr_csv_cell(csv, p->value), error);
    for (size_t c = 0; ok && c < p->slots->len; c++)
        ok = add_count(p, g_array_index(p->slots, size_t, c), tr_csv_cell(csv, c), error);
    return ok;
}

static bool add_operations(tr_evidence *e, const parser *p, const char *path, const char *failure,
                           GError **error)
{
    tr_notes *warnings = e->of[TR_TOPIC_GPU].warnings;
    g_autoptr(GPtrArray) lacking = g_ptr_array_new();
    double sum = NAN;
    for (size_t kind = 0; kind < KINDS; kind++) {
        double count = p->counts[isnan(p->counts[kind]) ? KINDS + kind : kind];
        sum = tr_add_present(sum, OPERATIONS[kind].weight * count);
        if (isnan(count))
            g_ptr_array_add(lacking, (char *)OPERATIONS[kind].name);
    }
    g_autofree char *list = tr_text_list(lacking, KINDS);
    if (isnan(sum))
        return tr_fail(error, TR_ERROR_INPUT,
                       "%s: none of the nine metrics that the score needs, "
                       "sm__sass_thread_inst_executed_op_X_pred_on.sum for %s%s%s",
                       path, list, failure ? "; and ncu says: " : "", failure ? failure : "");
    if (lacking->len > 0 || p->has_gaps)
        tr_note(warnings, "there is no count of %s, so the score may be too low",
                lacking->len > 0 ? list : "some launches");
    if (failure)
        tr_note(warnings, "the counts may be partial, since ncu says: %s", failure);
    if (!isnan(e->gpu.operations))
        tr_note(warnings, "the counts of several files are added, as those of one run's ranks, "
                          "each with GPUs of its own");
    e->gpu.devices =
        (isnan(e->gpu.operations) ? 0 : e->gpu.devices) + g_hash_table_size(p->devices);
    e->gpu.operations = tr_add_present(e->gpu.operations, sum);
    tr_evidence_credit(e, TR_TOPIC_GPU, path);
    return true;
}

static bool read_ncu(tr_evidence *e, tr_stream *in, GError **error)
{
    g_autoptr(GArray) slots = g_array_new(false, false, sizeof(size_t));
    g_autoptr(GHashTable) devices = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *failure = NULL;
    parser p = {{0}, ',', 0, SIZE_MAX, SIZE_MAX, SIZE_MAX, slots, devices};
    for (size_t slot = 0; slot < SLOTS; slot++)
        p.counts[slot] = NAN;
    for (tr_str line; tr_stream_line(in, &line);) {
        if (!failure && tr_str_skip(&line, "==ERROR=="))
            failure = tr_str_dup(tr_str_trim(line));
        else if (!take_row(&p, line, error))
            return tr_stream_blame(in, error);
    }
    return tr_stream_ok(in, error) && add_operations(e, &p, tr_stream_path(in), failure, error);
}

static bool sniff_ncu(const char *path G_GNUC_UNUSED, tr_str head)
{
    return tr_str_holds(head, "==PROF==") || tr_str_holds(head, "==ERROR==") || sniff_heading(head);
}

const tr_reader tr_reader_ncu = {
    .holds = "the output of ncu", .sniff = sniff_ncu, .add_evidence = read_ncu};
