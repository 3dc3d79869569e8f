#include "data/vocabulary/meaning.h"

#include "data/vocabulary/units.h"
#include "data/vocabulary/words.h"

enum {
    RESOURCE = TR_WORD_RANK | TR_WORD_THREAD | TR_WORD_CORE | TR_WORD_GPU | TR_WORD_NODE,
    TIMED = TR_WORD_TIME | TR_WORD_TIME_UNIT,
};

static const char SIMULATED[] = " simulated simulation sim model ";

/* A name as a fraction: "Mcells per second per node" has two words below the line. */
typedef struct {
    tr_words above, below;
    uint32_t all_above, all_below; /* their classes */
    tr_aggregate statistic;        /* whose word is in neither */
    bool has_statistic;
} fraction;

static bool is_among(const tr_word *word, const char *list)
{
    char padded[sizeof word->text + 2];
    g_snprintf(padded, sizeof padded, " %s ", word->text);
    return strstr(list, padded);
}

static bool has_word(const tr_words *words, const char *list)
{
    for (size_t i = 0; i < words->count; i++)
        if (is_among(&words->at[i], list))
            return true;
    return false;
}

static bool all_are(const tr_words *words, uint32_t classes)
{
    for (size_t i = 0; i < words->count; i++)
        if (!(words->at[i].classes & classes))
            return false;
    return true;
}

static const char *time_unit_in(const tr_words *words)
{
    for (size_t i = words->count; i-- > 0;)
        if (words->at[i].classes & TR_WORD_TIME_UNIT)
            return tr_time_unit(words->at[i].text);
    return NULL;
}

static tr_aggregate statistic_of(const tr_word *word)
{
    return is_among(word, " avg average mean ")   ? TR_AGGREGATE_MEAN
           : is_among(word, " median med ")       ? TR_AGGREGATE_MEDIAN
           : is_among(word, " min minimum best ") ? TR_AGGREGATE_MIN
                                                  : TR_AGGREGATE_MAX;
}

/* "gb_s", "mcells_s" and "ns_day" have lost their slash. */
static bool hides_slash(const tr_word *before, const tr_word *word)
{
    bool is_amount = before->classes & (TR_WORD_WORK | TR_WORD_STEP) &&
                     (g_str_has_suffix(before->text, "s") || before->classes & TR_WORD_COST ||
                      is_among(before, " flop lup "));
    return (is_amount && is_among(word, " s sec ")) ||
           (is_among(before, " ns ") && is_among(word, " day "));
}

/* The "CPU" of "per CPU second", and the "NUMA" of "per NUMA domain", are not all that is below. */
static bool qualifies(const tr_word *word, const tr_word *next)
{
    return (word->classes & (RESOURCE | TR_WORD_WHOLE) && next->classes & TR_WORD_TIME_UNIT &&
            !is_among(next, " s ms us ns ")) ||
           (word->classes & RESOURCE && next->classes & RESOURCE) ||
           (is_among(word, SIMULATED) && next->classes & (TIMED | TR_WORD_STEP)) ||
           word->classes & TR_WORD_DIGITS || is_among(word, " numa ");
}

/* "mesh_h" is a height, but "wall_h", "core-h", "ns/h" and "solve (h)" are in hours. */
static void weigh_letter_h(const char *name, tr_words *words)
{
    for (tr_word *word = words->at; word < words->at + words->count; word++)
        if (is_among(word, " h ") && !tr_str_is(tr_unit_in_brackets(name), "h") &&
            !(word > words->at &&
              word[-1].classes & (TR_WORD_TIME | TR_WORD_WHOLE | TR_WORD_PER | RESOURCE)) &&
            !(word + 1 < words->at + words->count && word[1].classes & TR_WORD_PER))
            word->classes = 0;
}

static void part_fraction(const char *name, fraction *f)
{
    tr_words words;
    tr_split_words(name, &words);
    weigh_letter_h(name, &words);
    *f = (fraction){0};
    bool is_below = false;
    for (const tr_word *word = words.at, *end = word + words.count; word < end; word++) {
        is_below |= word > words.at && hides_slash(word - 1, word) && !f->all_below &&
                    !tr_unit_in_brackets(name).at;
        if (word->classes & TR_WORD_PER) {
            is_below = true;
        } else if (word->classes & TR_WORD_STATISTIC && !is_below) {
            f->all_above |= word->classes & TR_WORD_COST;
            f->statistic = f->has_statistic ? f->statistic : statistic_of(word);
            f->has_statistic = true;
        } else if (!is_among(word, " in inc exc incl excl inclusive exclusive ")) {
            tr_words *side = is_below ? &f->below : &f->above;
            side->at[side->count++] = *word;
            *(is_below ? &f->all_below : &f->all_above) |= word->classes;
            is_below = is_below && word + 1 < end && qualifies(word, word + 1);
        }
    }
}

static tr_resource resource_in(uint32_t classes)
{
    return classes & TR_WORD_THREAD ? TR_RESOURCE_THREADS
           : classes & TR_WORD_CORE ? TR_RESOURCE_CORES
           : classes & TR_WORD_GPU  ? TR_RESOURCE_GPUS
           : classes & TR_WORD_NODE ? TR_RESOURCE_NODES
           : classes & TR_WORD_RANK ? TR_RESOURCE_RANKS
                                    : TR_RESOURCE_NONE;
}

static bool take_count(const fraction *f, tr_meaning *m)
{
    bool is_short = f->above.count == 1 && has_word(&f->above, " p ppn rpn ");
    bool is_count =
        f->all_above & RESOURCE && !(f->all_below & ~RESOURCE) && !has_word(&f->above, " host ");
    for (const tr_word *word = f->above.at; word < f->above.at + f->above.count; word++)
        is_count &= word->classes & (RESOURCE | TR_WORD_NUMBER) ||
                    is_among(word, " size p t comm "); /* "world size", "Threads (p)" */
    if (!is_short && !is_count)
        return false;
    m->counts = is_short ? TR_RESOURCE_RANKS : resource_in(f->all_above);
    if (is_short ? !has_word(&f->above, " p ") : f->below.count > 0 && !m->per)
        m->per = TR_RESOURCE_NODES;
    if (m->counts == TR_RESOURCE_THREADS && m->says_total)
        m->counts = TR_RESOURCE_CORES;
    return true;
}

/* Simulated over real time is a rate, as "ns/day" is. Real over simulated time is a cost. */
static tr_category compare_times(const fraction *f)
{
    if (has_word(&f->below, SIMULATED))
        return TR_CATEGORY_TIME;
    if (has_word(&f->above, " simulated "))
        return TR_CATEGORY_RATE;
    const char *above = time_unit_in(&f->above), *below = time_unit_in(&f->below);
    bool is_tiny_above = tr_unit_seconds(above) < 1, is_tiny_below = tr_unit_seconds(below) < 1;
    return is_tiny_above == is_tiny_below ? TR_CATEGORY_VALUE
           : is_tiny_above                ? TR_CATEGORY_RATE
                                          : TR_CATEGORY_TIME;
}

static bool is_only(const fraction *f, const char *list)
{
    return f->above.count == 1 && has_word(&f->above, list);
}

static tr_category measured_category(const fraction *f)
{
    uint32_t above = f->all_above;
    bool is_over_time = f->all_below & TR_WORD_TIME_UNIT;
    if (above & TR_WORD_TIME_UNIT && is_over_time)
        return compare_times(f);
    if (is_over_time && is_only(f, " t "))
        return TR_CATEGORY_VALUE; /* a time in seconds, or tokens in a second */
    if (is_over_time)             /* "time/s" is a time in seconds */
        return above & TR_WORD_TIME || is_only(f, " total ") ? TR_CATEGORY_TIME : TR_CATEGORY_RATE;
    if (above & TR_WORD_RATE && !(above & TIMED))
        return has_word(&f->above, " miss misses hit learning ") ? TR_CATEGORY_SHARE
                                                                 : TR_CATEGORY_RATE;
    if (above & TR_WORD_TIME || is_only(f, " t self tottime cumtime user sys "))
        return TR_CATEGORY_TIME;
    if (above & TR_WORD_COST || has_word(&f->above, " cycles "))
        return TR_CATEGORY_COST;
    if (above & TR_WORD_TIME_UNIT && (f->below.count > 0 || !is_only(f, " ns day ")))
        return TR_CATEGORY_TIME;
    if (above & TR_WORD_CALLS || is_only(f, " count "))
        return TR_CATEGORY_CALLS;
    if (f->above.count > 1 && is_among(f->above.at, " t "))
        return TR_CATEGORY_TIME; /* "t_solve" */
    return TR_CATEGORY_UNKNOWN;
}

static tr_category other_category(const fraction *f)
{
    const uint32_t REPEAT = TR_WORD_REPEAT | TR_WORD_NUMBER;
    bool is_numbered = f->above.count == 2 && is_among(&f->above.at[1], " id idx index ");
    bool is_plural =
        f->above.count > 0 && g_str_has_suffix(f->above.at[f->above.count - 1].text, "s");
    if (f->all_above & TR_WORD_REPEAT && !is_plural && !f->has_statistic &&
        (all_are(&f->above, REPEAT) || is_numbered) && !(f->all_above & TR_WORD_WHOLE))
        return TR_CATEGORY_REPEAT;
    /* "avg" and "max comm" are measured, but "max_level" is set. */
    bool is_summary =
        f->has_statistic && all_are(&f->above, TR_WORD_WHOLE | TR_WORD_PHASE | TR_WORD_REPEAT);
    if ((is_summary || f->all_above & TR_WORD_VALUE || is_only(f, " total overall ")) &&
        !(f->all_above & (TR_WORD_SIZE | TR_WORD_STEP | TR_WORD_WORK)))
        return TR_CATEGORY_VALUE;
    if (is_only(f, " n ") || has_word(&f->above, " size "))
        return TR_CATEGORY_SIZE;
    if (f->all_above & (TR_WORD_SIZE | TR_WORD_WORK) &&
        all_are(&f->above, TR_WORD_SIZE | TR_WORD_WORK | TR_WORD_NUMBER))
        return f->all_above & TR_WORD_SIZE ? TR_CATEGORY_SIZE : TR_CATEGORY_AMOUNT;
    if (f->all_above & TR_WORD_STEP && all_are(&f->above, TR_WORD_STEP | TR_WORD_NUMBER))
        return has_word(&f->above, " steps timesteps ") ? TR_CATEGORY_SETTING : TR_CATEGORY_AMOUNT;
    return is_only(f, " version commit compiler variant backend machine cluster system platform "
                      "seed dt ")
               ? TR_CATEGORY_SETTING
               : TR_CATEGORY_UNKNOWN;
}

static tr_category category_of(const fraction *f, tr_meaning *m)
{
    uint32_t above = f->all_above;
    if (above & TR_WORD_IDEAL || is_only(f, " linear "))
        return TR_CATEGORY_IDEAL;
    if (above & TR_WORD_SPREAD)
        return TR_CATEGORY_SPREAD;
    if (above & (TR_WORD_SPEEDUP | TR_WORD_EFFICIENCY))
        return above & TR_WORD_EFFICIENCY ? TR_CATEGORY_EFFICIENCY : TR_CATEGORY_SPEEDUP;
    if (above & TR_WORD_SHARE)
        return TR_CATEGORY_SHARE;
    if (take_count(f, m))
        return TR_CATEGORY_COUNT;
    if (has_word(&f->above, " limit timeout "))
        return TR_CATEGORY_SETTING;
    tr_category category = measured_category(f);
    if (category == TR_CATEGORY_COST && has_word(&f->above, " size ") &&
        !has_word(&f->above, " memory mem heap binary code "))
        return TR_CATEGORY_SIZE; /* "size (MB)" */
    return category ? category : other_category(f);
}

static tr_coverage coverage_of(const fraction *f, tr_category category)
{
    uint32_t above = f->all_above;
    if (above & TR_WORD_REFERENCE)
        return TR_COVERS_REFERENCE;
    if (above & TR_WORD_MERIT)
        return TR_COVERS_WHOLE;
    if (above & TR_WORD_PHASE)
        return above & TR_WORD_OVERHEAD ? TR_COVERS_OVERHEAD : TR_COVERS_PHASE;
    if (category == TR_CATEGORY_VALUE)
        return is_only(f, " total overall ") ? TR_COVERS_WHOLE : TR_COVERS_UNKNOWN;
    if (category != TR_CATEGORY_TIME)
        return TR_COVERS_UNKNOWN;
    if (has_word(&f->above, " read write load "))
        return TR_COVERS_OVERHEAD;
    if (above & TR_WORD_PROCESSOR_TIME && !has_word(&f->above, " wall elapsed "))
        return TR_COVERS_PROCESSOR;
    for (const tr_word *word = f->above.at; word < f->above.at + f->above.count; word++)
        if (!(word->classes & (TIMED | TR_WORD_WHOLE | TR_WORD_VALUE | TR_WORD_STEP)) &&
            !is_among(word, " t self parallel par p to "))
            return TR_COVERS_UNKNOWN;
    return (above | f->all_below) & (TR_WORD_STEP | TR_WORD_WORK | TR_WORD_CALLS) ? TR_COVERS_STEP
                                                                                  : TR_COVERS_WHOLE;
}

/* "Core-hours" and "node_seconds", but not "GPU (seconds)", which is the time that a GPU took. */
static tr_resource summed_over(const fraction *f, const char *name)
{
    for (const tr_word *word = f->above.at; word + 1 < f->above.at + f->above.count; word++)
        if (word->classes & (TR_WORD_CORE | TR_WORD_NODE | TR_WORD_GPU) &&
            (is_among(word + 1, " h hr hrs hour hours ") ||
             (is_among(word, " core node ") && is_among(word + 1, " seconds secs "))) &&
            (!tr_unit_in_brackets(name).at || word + 2 < f->above.at + f->above.count ||
             tr_unit_in_brackets(name).size > strlen(word[1].text)))
            return resource_in(word->classes);
    return TR_RESOURCE_NONE;
}

static void describe_time(const fraction *f, const char *name, tr_meaning *m)
{
    m->time_unit = time_unit_in(&f->above) ? time_unit_in(&f->above) : time_unit_in(&f->below);
    m->summed_over = summed_over(f, name);
    m->coverage = m->summed_over ? TR_COVERS_PROCESSOR : m->coverage;
    m->depends_on_work =
        !(f->all_below & TR_WORD_WORK) && !has_word(&f->above, " grind grindtime ");
}

static void describe_rate(const fraction *f, tr_meaning *m)
{
    m->depends_on_work =
        !(f->all_above & TR_WORD_WORK) && (f->all_above & (TR_WORD_STEP | TR_WORD_TIME_UNIT) ||
                                           has_word(&f->above, " sypd sdpd fps "));
    /* Codes divide by one rank's CPU time, and call that "per CPU second". */
    if (has_word(&f->below, " cpu ") && f->below.count == 2 && time_unit_in(&f->below) &&
        qualifies(&f->below.at[0], &f->below.at[1]))
        m->per = TR_RESOURCE_NONE;
}

static tr_meaning read_name(const char *name)
{
    fraction f;
    part_fraction(name, &f);
    tr_meaning m = {.statistic = f.statistic,
                    .per = resource_in(f.all_below),
                    .is_quotient = !all_are(&f.below, RESOURCE | TR_WORD_TIME_UNIT),
                    .says_total = has_word(&f.above, " total tot overall aggregate ")};
    m.category = category_of(&f, &m);
    m.coverage = coverage_of(&f, m.category);
    m.depends_on_work = m.category != TR_CATEGORY_SPEEDUP && m.category != TR_CATEGORY_EFFICIENCY;
    if (m.category == TR_CATEGORY_TIME)
        describe_time(&f, name, &m);
    if (m.category == TR_CATEGORY_RATE)
        describe_rate(&f, &m);
    if (m.category == TR_CATEGORY_RATE || m.category == TR_CATEGORY_SPEEDUP ||
        m.category == TR_CATEGORY_EFFICIENCY)
        m.better = TR_BETTER_HIGHER;
    else if (m.category == TR_CATEGORY_TIME || m.category == TR_CATEGORY_COST ||
             m.category == TR_CATEGORY_CALLS)
        m.better = TR_BETTER_LOWER;
    return m;
}

tr_meaning tr_meaning_of(const char *name, const char *unit)
{
    tr_meaning named = read_name(name);
    if (!unit || !*unit)
        return named;
    const char *time_unit = tr_time_unit(unit);
    tr_meaning m = read_name(time_unit ? "time" : unit);
    if ((m.category != TR_CATEGORY_TIME && m.category != TR_CATEGORY_RATE) ||
        m.category == named.category) {
        g_autofree char *whole =
            g_strdup_printf("%s [%s]", name, strcmp(unit, "min") == 0 ? "minutes" : unit);
        return read_name(whole);
    }
    /* A unit that tells the direction counts for more than the name. */
    m.time_unit = time_unit ? time_unit : m.time_unit;
    m.per = m.per ? m.per : named.per;
    m.statistic = named.statistic;
    g_autofree char *timed = g_strconcat(name, " time", NULL);
    m.coverage = m.category == TR_CATEGORY_TIME && named.coverage != TR_COVERS_WHOLE
                     ? read_name(timed).coverage
                     : named.coverage;
    return m;
}

bool tr_counts_ranks(const char *name)
{
    tr_meaning m = tr_meaning_of(name, NULL);
    return m.counts == TR_RESOURCE_RANKS && !m.per;
}

const char *tr_phase_in(const char *name)
{
    fraction f;
    part_fraction(name, &f);
    for (size_t i = f.above.count; !(f.all_above & TR_WORD_VARIANT) && i-- > 0;)
        if (f.above.at[i].classes & TR_WORD_PHASE)
            return g_intern_string(f.above.at[i].text);
    return g_str_has_prefix(name, "MPI_") ? g_intern_string(name) : NULL;
}

bool tr_names_variant(const char *name)
{
    fraction f;
    part_fraction(name, &f);
    return f.all_above & (TR_WORD_VARIANT | TR_WORD_REFERENCE) ||
           has_word(&f.above, " omp openmp pthreads parallel ") || is_only(&f, " mpi cpu gpu ");
}

/* The one number in a name whose other words all have one of `classes`, or are in `list`; or -1. */
static int number_among(const fraction *f, uint32_t classes, const char *list)
{
    int number = -1;
    for (const tr_word *word = f->above.at; word < f->above.at + f->above.count; word++) {
        if (word->classes & TR_WORD_DIGITS && number < 0 && strlen(word->text) < 10)
            number = (int)g_ascii_strtoll(word->text, NULL, 10);
        else if (!(word->classes & classes) && !is_among(word, list))
            return -1;
    }
    return f->above.count > 1 && !f->has_statistic ? number : -1;
}

int tr_repeat_in(const char *name, bool *says_so)
{
    fraction f;
    part_fraction(name, &f);
    *says_so = has_word(&f.above, " run trial rep repeat repetition attempt ");
    return number_among(&f, TR_WORD_REPEAT | TR_WORD_WHOLE | TR_WORD_RATE | TIMED,
                        " t r number no st nd rd th ");
}

int tr_count_in(const char *name, tr_resource *counts)
{
    fraction f;
    part_fraction(name, &f);
    bool is_short = has_word(&f.above, " p ");
    *counts = is_short ? TR_RESOURCE_RANKS : resource_in(f.all_above);
    int count = number_among(&f, RESOURCE | TR_WORD_NUMBER | TIMED, " p x ");
    return *counts && count > 0 ? count : 0;
}

const char *tr_resource_name(tr_resource resource)
{
    static const char *const NAMES[] = {"resources", "ranks", "threads", "cores", "gpus", "nodes"};
    return NAMES[resource];
}
