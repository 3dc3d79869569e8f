/* Measurements as they came in, from any source: an entry for each run of a benchmark.
 *
 * Years of entries have only a few different settings and layouts between them. Each is kept once,
 * under its spelling: texts that end in NUL, one after the other. */
#pragma once

#include "base/git.h"
#include "data/profile/run.h"

/* The settings that have a meaning of their own. Every entry has the first. */
#define TR_BENCHMARK "benchmark"
#define TR_MACHINE "machine"
#define TR_BRANCH "branch"

/* A minor gauge of a sampled run: the part of a region's time that one sample stands for. */
#define TR_SAMPLE_PERIOD "sample_period"

/** The settings under which something ran. */
typedef struct {
    GBytes *spelling;
    tr_run *run; /* has nothing but metadata */
    size_t index;
} tr_setup;

/** A quantity that was measured. The texts are interned. */
typedef struct {
    const char *name, *unit;
    tr_better better;
    bool has_regions;
    bool is_minor; /* shown only if it is asked for */
} tr_gauge;

/** What an entry's numbers are: for each gauge the whole run's value, then perhaps each region's.
 */
typedef struct {
    GBytes *spelling;
    GArray *gauges;
    GArray *regions; /* of tr_node, in the ledger's tree; a parent comes first */
    size_t size;
} tr_layout;

typedef struct {
    const char *commit; /* NULL if it is not known */
    double date;        /* of the measurement, as Unix time; NaN if it is not known */
    tr_lineage lineage;
    bool is_provisional;  /* of a pull request, or with changes that were not committed */
    const char *parents;  /* of the commit, with blanks between them; NULL if they are not known */
    const char *warnings; /* what weakened the measurement, a line each; or NULL */
} tr_stamp;

#define TR_NO_STAMP ((tr_stamp){NULL, NAN, {NAN, NAN}})

typedef struct {
    tr_stamp stamp;
    const tr_setup *setup;
    const tr_layout *layout;
    uint32_t first;  /* of its numbers */
    uint32_t source; /* the number of the file or the profile that it came from */
} tr_entry;

/** A run that gave no result. */
typedef struct {
    const tr_setup *setup;
    size_t source;
    char *ending; /* as from tr_describe_ending */
} tr_failure;

/** How to read profiles by the options that the user gave. All zero reads them with no options. */
typedef struct {
    /* Gives a new array of runs, as tr_load does. */
    GPtrArray *(*load)(void *data, const GPtrArray *paths, tr_notes *notes, GError **error);
    void *data;
    char decimal_mark; /* also for tables of results; 0 to go by their numbers */
} tr_profile_loader;

typedef struct tr_ledger {
    GArray *entries;
    GArray *failures;
    GArray *numbers; /* NaN where there is none */
    GPtrArray *setups;
    tr_tree *tree;
    GString *git_log; /* what a repository at hand knows, as from `git rev-list --parents` */
    size_t source;    /* of the next entry */
    tr_profile_loader loader; /* for imports */

    GHashTable *setup_index, *layout_index;
    GStringChunk *texts; /* of the stamps; equal ones are one pointer */
    struct {
        GString *setup, *layout;
        GArray *numbers;
    } draft;
} tr_ledger;

tr_ledger *tr_ledger_new(void);
void tr_ledger_free(tr_ledger *ledger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_ledger, tr_ledger_free)

/* These draft the next entry, with all its regions before its gauges. An empty or NULL setting is
 * none. A region's parent is the number of an earlier one, or TR_NO_NODE. Times become seconds. */
void tr_draft_setting(tr_ledger *ledger, const char *key, const char *value);
void tr_draft_region(tr_ledger *ledger, tr_node parent, const char *name);
void tr_draft_gauge(tr_ledger *ledger, tr_gauge gauge, double whole, const double *by_region,
                    size_t regions);

/** Adds the draft as an entry, and starts a new one. Fails only past the limits on trees. */
bool tr_draft_commit(tr_ledger *ledger, tr_stamp stamp, GError **error);

/** Adds the draft, which has nothing but settings, as a failure. It takes over `ending`. */
void tr_draft_failure(tr_ledger *ledger, char *ending);

/** "exited with 3: no mesh" or "timed out", as a new text. The status and the signal are NaN where
 * they do not apply. `output`, of which the last line is shown, may be NULL. */
char *tr_describe_ending(bool is_timeout, double exit_status, double signal, const char *output);

/* The parts of tr_draft_commit, for those who have the spellings. */
const tr_setup *tr_ledger_setup(tr_ledger *ledger, tr_str spelling);
const tr_layout *tr_ledger_layout(tr_ledger *ledger, tr_str spelling, GError **error);
void tr_ledger_add(tr_ledger *ledger, tr_entry entry, const void *numbers);

static inline const tr_entry *tr_ledger_entry(const tr_ledger *ledger, size_t index)
{
    return &g_array_index(ledger->entries, tr_entry, index);
}

static inline const tr_gauge *tr_layout_gauge(const tr_layout *layout, size_t index)
{
    return &g_array_index(layout->gauges, tr_gauge, index);
}

/** The entry's numbers for one of its gauges. */
const double *tr_entry_numbers(const tr_ledger *ledger, const tr_entry *entry, size_t gauge);

/** A setting's text, or NULL. */
static inline const char *tr_setup_get(const tr_setup *setup, const char *key)
{
    const tr_meta *meta = tr_run_meta(setup->run, key);
    return meta ? meta->text : NULL;
}
