#include "cli/benchmarks.h"

#include "measure/campaign.h"
#include "measure/count.h"

typedef cli_measuring options;

/* The first are settings of a campaign file too, in the order of their enum. */
const tr_option cli_benchmark_options[] = {
    {"param", "NAME=A,B", "run with each value in place of {NAME}; repeatable", 'p',
     TR_OWN(settings[CLI_PARAM])},
    {"derive", "NAME=EXPRESSION", "a parameter that follows from others: 'size=100*ranks'",
     TR_OWN(settings[CLI_DERIVE])},
    {"env", "NAME=VALUE", "set a variable, which may hold {parameters}; repeatable",
     TR_OWN(settings[CLI_ENV])},
    {"launcher", "COMMAND", "start the program with this: 'mpirun -np {ranks}'",
     TR_OWN(settings[CLI_LAUNCHER])},
    {"warmup", "N", "the runs of each case that are not measured (default: 1)",
     TR_OWN(settings[CLI_WARMUP])},
    {"timeout", "TIME", "end a run after this long: 90, 10m", TR_OWN(settings[CLI_TIMEOUT])},
    {"figure", "NAME=PATTERN",
     "record a number from the output: 'rate [GB/s]:higher=Triad: (\\S+)'",
     TR_OWN(settings[CLI_FIGURE])},
    {"profile", "PATH", "the profile that a run writes (default: any that is new)",
     TR_OWN(settings[CLI_PROFILE])},
    {"input", "FILE", "record the settings of this input deck; repeatable",
     TR_OWN(settings[CLI_INPUT])},
    {"cmake-cache", "FILE", "record this build's options (default: the cache above the program)",
     TR_OWN(settings[CLI_CMAKE_CACHE])},
    {"keep-env", "NAME", "record this variable too; repeatable", TR_OWN(settings[CLI_KEEP_ENV])},
    {"probe", NULL, "measure regions, Kokkos kernels, MPI calls and file I/O", TR_OWN(probe)},
    {"sample", NULL, "the same, and sample the functions of any program", TR_OWN(sample)},
    {"count", NULL, "count instructions, in place of measuring time", TR_OWN(count)},
    {"no-pin", NULL, "leave threads to the operating system", TR_OWN(no_pin)},
    {0},
};

const tr_option cli_campaign_options[] = {
    {"campaign", "FILE", "take benchmarks from this file; options count for more", 'c',
     TR_OWN(campaign)},
    {"name", "NAME", "the benchmark's name (default: the program's)", TR_OWN(name)},
    {"only", "PATTERN", "run only these benchmarks or cases: 'solver/*threads=4'; repeatable",
     TR_OWN(only)},
    {"seed", "N", "the seed of the order of the runs", TR_OWN(seed), .usual = -1, .max = G_MAXINT},
    {0},
};

static bool apply_options(const options *o, tr_benchmark *b, GError **error)
{
    for (size_t s = 0; s < CLI_SETTINGS; s++)
        for (size_t i = 0; i < o->settings[s]->len; i++)
            if (!tr_benchmark_set(b, cli_benchmark_options[s].name, o->settings[s]->pdata[i],
                                  error))
                return false;
    b->probe |= o->probe;
    b->pin &= !o->no_pin;
    if (o->count && (o->probe || o->sample))
        return tr_fail(
            error, TR_ERROR_USAGE,
            "--count names functions by itself, and goes with neither --probe nor --sample");
    b->counts |= o->count;
    return !o->sample || tr_benchmark_sample(b, TR_USUAL_SAMPLE_RATE, error);
}

static bool choose_counter(const GPtrArray *benchmarks, GError **error)
{
    const char *counter = NULL;
    for (size_t i = 0; i < benchmarks->len; i++) {
        tr_benchmark *b = benchmarks->pdata[i];
        if (!b->counts)
            continue;
        counter = counter ? counter : tr_choose_counter(error);
        if (!counter)
            return false;
        tr_benchmark_count(b, counter);
    }
    return true;
}

GPtrArray *cli_list_benchmarks(const options *o, char *const *command, GError **error)
{
    if (o->campaign ? *command || o->name : !*command) {
        g_set_error(
            error, TR_ERROR, TR_ERROR_USAGE,
            "give either a command after --, or --campaign, which names its own benchmarks");
        return NULL;
    }
    g_autoptr(GPtrArray) benchmarks =
        o->campaign ? tr_read_campaign(o->campaign, error)
                    : g_ptr_array_new_with_free_func((GDestroyNotify)tr_benchmark_free);
    if (!o->campaign) {
        g_autofree char *program = g_path_get_basename(*command);
        tr_benchmark *b = tr_benchmark_new(o->name && *o->name ? o->name : program);
        b->command = g_strdupv((char **)command);
        g_ptr_array_add(benchmarks, b);
    }
    for (size_t i = 0; benchmarks && i < benchmarks->len; i++)
        if (!apply_options(o, benchmarks->pdata[i], error))
            return NULL;
    return benchmarks && choose_counter(benchmarks, error) ? g_steal_pointer(&benchmarks) : NULL;
}

GPtrArray *cli_list_cases(const options *o, const GPtrArray *benchmarks, GError **error)
{
    g_autoptr(GPtrArray) cases = tr_plan(benchmarks, error);
    for (guint i = cases && o->only->len > 0 ? cases->len : 0; i-- > 0;) {
        const tr_case *c = cases->pdata[i];
        bool is_chosen = false;
        for (size_t p = 0; p < o->only->len; p++)
            is_chosen |= g_pattern_match_simple(o->only->pdata[p], c->name) ||
                         g_pattern_match_simple(o->only->pdata[p], c->benchmark->name);
        if (!is_chosen)
            g_ptr_array_remove_index(cases, i);
    }
    if (cases && cases->len == 0)
        g_set_error(error, TR_ERROR, TR_ERROR_USAGE,
                    "--only fits no benchmark or case; `run --dry-run` lists them");
    return cases && cases->len > 0 ? g_steal_pointer(&cases) : NULL;
}

bool cli_only_counts(const options *o)
{
    g_autoptr(GPtrArray) benchmarks =
        o->campaign && !o->count ? tr_read_campaign(o->campaign, NULL) : NULL;
    for (size_t i = 0; benchmarks && i < benchmarks->len; i++)
        if (!((const tr_benchmark *)benchmarks->pdata[i])->counts)
            return false;
    return o->count || benchmarks;
}

guint32 cli_seed(const options *o)
{
    return o->seed >= 0 ? (guint32)o->seed : g_random_int();
}
