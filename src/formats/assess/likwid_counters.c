/* likwid-perfctr and likwid-mpirun: tables drawn with bars, or the CSV of -O, after whatever the
 * program printed. Only the tables of metrics matter.
 *
 * Rates are added over the columns: memory traffic is a socket's, and shows on one thread only. */
#include "base/tally.h"
#include "base/text.h"
#include "formats/assess/tools.h"

typedef enum { RUNTIME, DOUBLE, SINGLE, ANY, BANDWIDTH, FIRST_HALF, SECOND_HALF, ROWS } row_kind;

/* A64FX has a row for each width that its vectors might have; they are of 512 bits. On some AMD
 * processors, one group counts only half of the memory traffic. */
static const char *const PATTERNS[ROWS] = {
    [RUNTIME] = "^Runtime \\(RDTSC\\) \\[s\\]$",
    [DOUBLE] = "^DP (\\(FP\\+SVE512\\) )?\\[?MFLOP/s\\]?$",
    [SINGLE] = "^SP (\\(FP\\+SVE512\\) )?\\[?MFLOP/s\\]?$",
    [ANY] = "^(FP rate )?\\[?MFLOP/s\\]?$",
    [BANDWIDTH] = "^Memory bandwidth \\[MBytes/s\\]$",
    [FIRST_HALF] = "^Memory (bandwidth \\(channels 0-3\\)|read bandwidth) \\[MBytes/s\\]$",
    [SECOND_HALF] = "^Memory (bandwidth \\(channels 4-7\\)|write bandwidth) \\[MBytes/s\\]$",
};

enum { BOTH_PRECISIONS = 1 << DOUBLE | 1 << SINGLE };

/* The groups for both precisions count the same operations if they use one of these events: on Zen
 * 2 to 4, Nehalem, Westmere, Knights Landing and ThunderX2. */
static const char *const EVENTS_OF_ANY_PRECISION[] = {"RETIRED_SSE_AVX_FLOPS_ALL",
                                                      "FP_COMP_OPS_EXE_SSE_FP_PACKED",
                                                      "UOPS_RETIRED_PACKED_SIMD", "ASE_SPEC", NULL};

/* One group of one region. */
typedef struct {
    char *region;
    bool is_gpu, has_threads;             /* the last, rather than only their statistics */
    bool is_single, counts_any_precision; /* by the group's name, and by its events */
    double seconds, cores, rates[ROWS];
    double idle; /* the share of the threads, at least, that counted no operation */
} block;

typedef struct {
    tr_evidence *e;
    const char *path;
    block now;
    char **headings;    /* of the table of metrics that is open, or NULL */
    GHashTable *places; /* a region's index in the work, plus one */
    size_t found;
} parser;

static void clear_parser(parser *p)
{
    g_free(p->now.region);
    g_strfreev(p->headings);
    g_hash_table_unref(p->places);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(parser, clear_parser)

static void join_halves(tr_work *work, const double *halves)
{
    for (size_t h = 0; h < G_N_ELEMENTS(work->half_bytes_per_s); h++)
        work->half_bytes_per_s[h] = isnan(halves[h]) ? work->half_bytes_per_s[h] : halves[h];
    if (isnan(work->bytes_per_s))
        work->bytes_per_s = work->half_bytes_per_s[0] + work->half_bytes_per_s[1];
}

/* Groups are measured one after the other, so a region's traffic and its operations of each
 * precision come apart. */
static void add_work(parser *p, tr_work work)
{
    GArray *all = p->e->core.work;
    size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(p->places, work.name));
    tr_work *known = place ? &g_array_index(all, tr_work, place - 1) : NULL;
    bool is_same = known && known->cores == work.cores;
    if (is_same && !(known->precisions & work.precisions)) {
        known->seconds = work.precisions ? work.seconds : known->seconds;
        known->flops_per_s = tr_add_present(known->flops_per_s, work.flops_per_s);
        known->bytes_per_s = isnan(work.bytes_per_s) ? known->bytes_per_s : work.bytes_per_s;
        known->precisions |= work.precisions;
        join_halves(known, work.half_bytes_per_s);
        return;
    }
    if (known && known->precisions && work.precisions)
        tr_note(p->e->of[TR_TOPIC_CORE].warnings,
                "a region was counted more than once; its readings are averaged by their time");
    join_halves(&work, work.half_bytes_per_s);
    g_array_append_val(all, work);
    g_hash_table_insert(p->places, (char *)work.name, GSIZE_TO_POINTER(all->len));
}

static void add_gpu(parser *p, const block *b)
{
    tr_evidence *e = p->e;
    double weighted = tr_add_present(2 * b->rates[DOUBLE], b->rates[SINGLE]);
    e->gpu.operations = tr_add_present(e->gpu.operations, 1e6 * weighted * b->seconds);
    e->gpu.seconds = tr_add_present(e->gpu.seconds, b->seconds);
    e->gpu.devices = b->cores;
    tr_note(e->of[TR_TOPIC_GPU].warnings,
            "LIKWID counted one precision, and only within the marked regions");
    tr_evidence_credit(e, TR_TOPIC_GPU, p->path);
}

static void add_cpu(parser *p, const block *b)
{
    tr_notes *warnings = p->e->of[TR_TOPIC_CORE].warnings;
    double flops = tr_add_present(b->rates[DOUBLE], b->rates[SINGLE]);
    unsigned precisions =
        (unsigned)!isnan(b->rates[DOUBLE]) << DOUBLE | (unsigned)!isnan(b->rates[SINGLE]) << SINGLE;
    add_work(p, (tr_work){tr_evidence_keep(p->e, b->region ? b->region : TR_WHOLE_RUN_WORK),
                          b->seconds,
                          b->cores,
                          1e6 * flops,
                          1e6 * b->rates[BANDWIDTH],
                          precisions && b->counts_any_precision ? BOTH_PRECISIONS : precisions,
                          {1e6 * b->rates[FIRST_HALF], 1e6 * b->rates[SECOND_HALF]}});
    if (b->idle > 0 && flops > 0)
        tr_note(warnings,
                "at least %.0f%% of the threads counted no operation, which lowers the mean; they "
                "were idle, or their counters were not read",
                floor(100 * b->idle));
    tr_evidence_credit(p->e, TR_TOPIC_CORE, p->path);
}

static void start_block(parser *p, tr_str region)
{
    block *b = &p->now;
    if (isnan(b->rates[DOUBLE]) && isnan(b->rates[SINGLE]))
        b->rates[b->is_single ? SINGLE : DOUBLE] = b->rates[ANY];
    bool has_flops = !isnan(tr_add_present(b->rates[DOUBLE], b->rates[SINGLE]));
    bool has_traffic =
        b->rates[BANDWIDTH] >= 0 || b->rates[FIRST_HALF] >= 0 || b->rates[SECOND_HALF] >= 0;
    if (b->seconds > 0 && b->cores >= 1 && (has_flops || (!b->is_gpu && has_traffic))) {
        (b->is_gpu ? add_gpu : add_cpu)(p, b);
        p->found++;
    }
    g_free(p->now.region);
    g_clear_pointer(&p->headings, g_strfreev);
    p->now = (block){region.size > 0 ? tr_str_dup(region) : NULL};
    for (row_kind kind = 0; kind < ROWS; kind++)
        p->now.rates[kind] = NAN;
}

static double cell_under(const parser *p, char **cells, const char *heading)
{
    for (size_t c = 1; p->headings[c] && cells[c]; c++)
        if (strcmp(p->headings[c], heading) == 0)
            return tr_leading_number(tr_str_of(cells[c]));
    return NAN;
}

static void take_statistics(parser *p, row_kind kind, char **cells)
{
    block *b = &p->now;
    double sum = cell_under(p, cells, "Sum");
    if (kind == RUNTIME) {
        b->seconds = cell_under(p, cells, "Avg");
        b->cores = round(sum / b->seconds);
    } else if (sum >= 0) {
        b->rates[kind] = tr_add_present(b->rates[kind], sum);
    }
    if (kind == DOUBLE || kind == SINGLE || kind == ANY)
        b->idle = cell_under(p, cells, "%ile 75") == 0   ? 0.75
                  : cell_under(p, cells, "%ile 50") == 0 ? 0.5
                  : cell_under(p, cells, "%ile 25") == 0 ? 0.25
                                                         : 0;
}

static void take_threads(parser *p, row_kind kind, char **cells)
{
    block *b = &p->now;
    tr_tally values = {0};
    double sum = 0, zeros = 0;
    for (char **cell = cells + 1; *cell; cell++) {
        double value = tr_leading_number(tr_str_of(*cell));
        tr_tally_add(&values, value >= 0 ? value : NAN);
        sum += value >= 0 ? value : 0;
        zeros += value == 0;
    }
    b->has_threads = true;
    if (kind == RUNTIME) {
        b->seconds = tr_tally_max(&values);
        b->cores = (double)values.count - zeros; /* the others never entered the region */
    } else if (values.count > 0) {
        b->rates[kind] = tr_add_present(b->rates[kind], sum);
    }
    if (kind == DOUBLE || kind == SINGLE || kind == ANY)
        b->idle = 1 - ((double)values.count - zeros) / b->cores;
}

static void take_row(parser *p, char **cells)
{
    static GRegex *compiled[ROWS];
    bool is_statistics = g_str_has_suffix(*cells, " STAT");
    if (is_statistics)
        (*cells)[strlen(*cells) - strlen(" STAT")] = '\0';
    for (row_kind kind = 0; kind < ROWS && !(is_statistics && p->now.has_threads); kind++)
        if (tr_text_matches(&compiled[kind], PATTERNS[kind], *cells))
            (is_statistics ? take_statistics : take_threads)(p, kind, cells);
}

static void take_cells(parser *p, tr_str line, const char *separator)
{
    g_autofree char *text = tr_str_dup(line);
    g_auto(GStrv) cells = g_strsplit(text, separator, -1);
    for (char **cell = cells; *cell; cell++)
        g_strstrip(*cell);
    if (!cells[0] || !cells[1])
        return;
    p->now.counts_any_precision |= g_strv_contains(EVENTS_OF_ANY_PRECISION, *cells);
    if (strcmp(*cells, "Metric") == 0) {
        p->now.is_gpu |= g_str_has_prefix(cells[1], "GPU");
        g_strfreev(p->headings);
        p->headings = g_steal_pointer(&cells);
    } else if (p->headings) {
        take_row(p, cells);
    }
}

/* "Region TAG, Group 1: NAME", "Group 1: NAME", or "TABLE,Region TAG,Group 1 Raw,NAME,4";
 * likwid-mpirun has "Region: TAG" and "Group: 1" on lines of their own. */
static void take_line(parser *p, tr_str line)
{
    bool is_table = tr_str_skip(&line, "TABLE,");
    if (is_table && !tr_str_holds(line, " Raw,") &&
        !(p->headings && tr_str_holds(line, " Metric,")))
        return;
    bool names_single = tr_str_holds(line, "Group ") && tr_str_holds(line, "MEM_SP");
    if (tr_str_skip(&line, "Region: ")) {
        start_block(p, tr_str_trim(line));
    } else if (tr_str_skip(&line, "Group: ")) {
        g_autofree char *region = g_strdup(p->now.region ? p->now.region : "");
        start_block(p, tr_str_of(region));
    } else if (tr_str_holds(line, "Group ") && tr_str_skip(&line, "Region ")) {
        const char *end = g_strrstr_len(line.at, (gssize)line.size, "Group ");
        tr_str tag = tr_str_trim(tr_str_between(line.at, end ? end : line.at));
        start_block(p, (tr_str){tag.at, tag.size - (tag.size > 0)});
    } else if (tr_str_skip(&line, "Group ")) {
        start_block(p, (tr_str){"", 0});
    } else if (tr_str_skip(&line, "|")) {
        take_cells(p, line, "|");
    } else if (tr_str_holds(line, ",")) {
        take_cells(p, line, ",");
    }
    p->now.is_single |= names_single;
}

static void set_warning(tr_notes *warnings, const char *text, bool holds)
{
    guint place = 0;
    if (holds)
        tr_note(warnings, "%s", text);
    else if (g_ptr_array_find_with_equal_func(warnings, text, g_str_equal, &place))
        g_ptr_array_remove_index(warnings, place);
}

/* A later file may bring what is missing. */
static void note_missing_groups(tr_evidence *e)
{
    unsigned precisions = 0;
    bool lacks_half = false;
    for (size_t i = 0; i < e->core.work->len; i++) {
        const tr_work *work = &g_array_index(e->core.work, tr_work, i);
        precisions |= work->precisions;
        lacks_half |= isnan(work->bytes_per_s) &&
                      (work->half_bytes_per_s[0] > 0 || work->half_bytes_per_s[1] > 0);
    }
    tr_notes *warnings = e->of[TR_TOPIC_CORE].warnings;
    set_warning(warnings, "only single-precision operations were counted",
                precisions == 1U << SINGLE);
    set_warning(
        warnings,
        "the memory traffic is left out, since only half was counted; give both of the groups "
        "MEM1 and MEM2, or MEMREAD and MEMWRITE",
        lacks_half);
}

static bool read_counters(tr_evidence *e, tr_stream *in, GError **error)
{
    g_auto(parser) p = {e, tr_stream_path(in), .places = g_hash_table_new(NULL, NULL)};
    for (size_t i = 0; i < e->core.work->len; i++)
        g_hash_table_insert(p.places, (char *)g_array_index(e->core.work, tr_work, i).name,
                            GSIZE_TO_POINTER(i + 1));
    start_block(&p, (tr_str){"", 0});
    bool was_refused = false;
    for (tr_str line; tr_stream_line(in, &line);) {
        was_refused |= tr_str_holds(line, "Cannot get access to");
        line = tr_str_trim(line);
        if (p.headings && tr_stream_line_is_open(in) && line.size > 0 &&
            !strchr("+|,", line.at[line.size - 1]))
            return tr_fail_at(error, in, "the table is cut off");
        take_line(&p, line);
    }
    start_block(&p, (tr_str){"", 0});
    note_missing_groups(e);
    if (!tr_stream_ok(in, error))
        return false;
    return p.found > 0 ||
           tr_fail(error, TR_ERROR_INPUT, "%s: %s", p.path,
                   was_refused ? "likwid-perfctr had no access to the counters, and measured "
                                 "nothing; give counts with --flops, or with tr_region_count"
                               : "no FLOP/s and no memory bandwidth in this output of LIKWID; use "
                                 "the group FLOPS_DP, FLOPS_SP, MEM or MEM_DP");
}

static bool sniff_counters(const char *path G_GNUC_UNUSED, tr_str head)
{
    return tr_str_holds(head, "Runtime (RDTSC) [s]") || tr_str_holds(head, "\nCPU clock:") ||
           tr_str_holds(head, "Cannot get access to MSRs") || tr_str_holds(head, "Group 1: ") ||
           tr_str_holds(head, "Group 1 Raw,");
}

const tr_reader tr_reader_likwid_perfctr = {.holds = "the output of likwid-perfctr",
                                            .sniff = sniff_counters,
                                            .add_evidence = read_counters};
