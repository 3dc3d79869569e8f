/* The text of darshan-parser: its records, --total, --perf, or --all.
 *
 * The times are sums over the ranks, and MPI-IO's contain those of POSIX below it. So a rank's time
 * is the larger of those two, plus STDIO's. */
#include "base/tally.h"
#include "formats/assess/tools.h"

typedef enum { POSIX, MPI_IO, STDIO, MODULES } module;
typedef enum { READ, WRITE, META, TIMES } time_kind;

typedef struct {
    double ranks, seconds;
    double totals[MODULES][TIMES], records[MODULES][TIMES], slowest[MODULES];
    bool has_totals, has_records, has_slowest;
    module section;
} summary;

/* The place of a counter such as "POSIX_F_READ_TIME", or NULL. */
static double *time_of(double (*times)[TIMES], tr_str counter)
{
    static const char *const PREFIXES[] = {"POSIX_F_", "MPIIO_F_", "STDIO_F_"};
    static const char *const NAMES[] = {"READ_TIME", "WRITE_TIME", "META_TIME"};
    module m = POSIX;
    while (m < MODULES && !tr_str_skip(&counter, PREFIXES[m]))
        m++;
    for (time_kind t = READ; m < MODULES && t < TIMES; t++)
        if (tr_str_is(counter, NAMES[t]))
            return &times[m][t];
    return NULL;
}

static void take_comment(summary *s, tr_str line)
{
    if (tr_str_skip(&line, "nprocs:")) {
        s->ranks = tr_leading_number(line);
    } else if (tr_str_skip(&line, "run time:")) {
        s->seconds = tr_leading_number(line);
    } else if (tr_str_holds(line, " module data")) {
        s->section = tr_str_skip(&line, "POSIX")    ? POSIX
                     : tr_str_skip(&line, "MPI-IO") ? MPI_IO
                     : tr_str_skip(&line, "STDIO")  ? STDIO
                                                    : MODULES;
    } else if (s->section < MODULES && tr_str_skip(&line, "agg_time_by_slowest:")) {
        s->slowest[s->section] = tr_leading_number(line);
        s->has_slowest = true;
    }
}

static void take_line(summary *s, tr_str line)
{
    if (tr_str_skip(&line, "# ")) {
        take_comment(s, line);
    } else if (tr_str_skip(&line, "total_")) {
        double *total = time_of(s->totals, tr_str_take_until(&line, ':'));
        if (total)
            *total = tr_leading_number(line);
        s->has_totals |= total != NULL;
    } else { /* module, rank, record, counter, value, file */
        for (int skipped = 0; skipped < 3; skipped++)
            tr_str_take_word(&line);
        double *sum = time_of(s->records, tr_str_take_word(&line));
        if (sum)
            *sum += tr_leading_number(line);
        s->has_records |= sum != NULL;
    }
}

static double of_layers(const double *seconds)
{
    return fmax(fmax(seconds[POSIX], seconds[MPI_IO]), 0) + fmax(seconds[STDIO], 0);
}

static bool add_times(tr_evidence *e, const summary *s, const double (*times)[TIMES])
{
    double moving[MODULES], metadata[MODULES], sum = 0;
    for (module m = POSIX; m < MODULES; m++) {
        moving[m] = fmax(times[m][READ], 0) + fmax(times[m][WRITE], 0);
        metadata[m] = times[m][META];
        sum += times[m][READ] + times[m][WRITE];
        if (times[m][READ] < 0 || times[m][WRITE] < 0 || times[m][META] < 0)
            tr_note(e->of[TR_TOPIC_IO].warnings, "a negative time in Darshan's log counts as 0");
    }
    e->io.mean_seconds = of_layers(moving) / s->ranks;
    e->io.metadata_seconds = of_layers(metadata) / s->ranks;
    e->io.summed_seconds = sum;
    return isfinite(sum);
}

static bool read_darshan(tr_evidence *e, tr_stream *in, GError **error)
{
    summary s = {.section = MODULES};
    for (tr_str line; tr_stream_line(in, &line);) {
        if (tr_str_holds(line, "contains incomplete data"))
            tr_note(e->of[TR_TOPIC_IO].warnings,
                    "Darshan ran out of memory, and missed some files");
        double ranks = s.ranks, seconds = s.seconds;
        take_line(&s, line);
        if ((ranks > 0 && s.ranks != ranks) || (seconds > 0 && s.seconds != seconds))
            return tr_fail_at(error, in, "another job starts here; give the output for one");
    }
    const char *path = tr_stream_path(in);
    if (!tr_stream_ok(in, error))
        return false;
    if (!(s.ranks >= 1 && s.seconds > 0) || !(s.has_totals || s.has_records || s.has_slowest))
        return tr_fail(error, TR_ERROR_INPUT,
                       "%s: expected '# nprocs:', '# run time:' and the times of POSIX, MPI-IO or "
                       "STDIO, as `darshan-parser --total --perf` prints them",
                       path);
    if (e->io.ranks >= 1 && (e->io.ranks != s.ranks || e->io.seconds != s.seconds))
        return tr_fail(error, TR_ERROR_INPUT, "%s is of another job than %s", path,
                       e->of[TR_TOPIC_IO].source);
    e->io.ranks = s.ranks;
    e->io.seconds = s.seconds;
    if (s.has_slowest)
        e->io.slowest_seconds = of_layers(s.slowest);
    tr_evidence_credit(e, TR_TOPIC_IO, path);
    const summary *read = &s;
    return !(s.has_totals || s.has_records) ||
           add_times(e, read, s.has_totals ? read->totals : read->records) ||
           tr_fail(error, TR_ERROR_INPUT, "%s: a time of reading or writing is no number", path);
}

static bool sniff_darshan(const char *path G_GNUC_UNUSED, tr_str head)
{
    return tr_str_holds(head, "# darshan log version:");
}

const tr_reader tr_reader_darshan = {
    .holds = "the output of darshan-parser", .sniff = sniff_darshan, .add_evidence = read_darshan};
