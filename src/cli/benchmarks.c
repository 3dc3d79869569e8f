#include "cli/benchmarks.h"

#include "measure/campaign.h"

enum {
    PARAM,
    DERIVE,
    ENV,
    LAUNCHER,
    WARMUP,
    TIMEOUT,
    FIGURE,
    PROFILE,
    INPUT,
    CMAKE_CACHE,
    KEEP_ENV,
    SETTINGS
};

static struct {
    GPtrArray *settings[SETTINGS], *only;
    const char *campaign, *name;
    bool probe, no_pin;
    int seed;
} given = {.seed = -1};

/* These are the settings of a campaign file too. */
const cli_option cli_benchmark_options[] = {
    [PARAM] = {"param", "NAME=A,B", "run with each value in place of {NAME}; repeatable", 'p',
               .list = &given.settings[PARAM]},
    [DERIVE] = {"derive", "NAME=EXPRESSION",
                "a parameter that follows from others: 'size=100*ranks'",
                .list = &given.settings[DERIVE]},
    [ENV] = {"env", "NAME=VALUE", "set a variable, which may hold {parameters}; repeatable",
             .list = &given.settings[ENV]},
    [LAUNCHER] = {"launcher", "COMMAND", "start the program with this: 'mpirun -np {ranks}'",
                  .list = &given.settings[LAUNCHER]},
    [WARMUP] = {"warmup", "N", "the runs of each case that are not measured (default: 1)",
                .list = &given.settings[WARMUP]},
    [TIMEOUT] = {"timeout", "TIME", "end a run after this long: 90, 10m",
                 .list = &given.settings[TIMEOUT]},
    [FIGURE] = {"figure", "NAME=PATTERN",
                "record a number from the output: 'rate [GB/s]:higher=Triad: (\\S+)'",
                .list = &given.settings[FIGURE]},
    [PROFILE] = {"profile", "PATH", "the profile that a run writes (default: any that is new)",
                 .list = &given.settings[PROFILE]},
    [INPUT] = {"input", "FILE", "record the settings of this input deck; repeatable",
               .list = &given.settings[INPUT]},
    [CMAKE_CACHE] = {"cmake-cache", "FILE",
                     "record this build's options (default: the cache above the program)",
                     .list = &given.settings[CMAKE_CACHE]},
    [KEEP_ENV] = {"keep-env", "NAME", "record this variable too; repeatable",
                  .list = &given.settings[KEEP_ENV]},
    [SETTINGS] = {"probe", NULL, "measure regions, Kokkos kernels, MPI calls and file I/O",
                  .flag = &given.probe},
    {"no-pin", NULL, "leave threads to the operating system", .flag = &given.no_pin},
    {0},
};

const cli_option cli_campaign_options[] = {
    {"campaign", "FILE", "take benchmarks from this file; options count for more", 'c',
     .text = &given.campaign},
    {"name", "NAME", "the benchmark's name (default: the program's)", .text = &given.name},
    {"only", "PATTERN", "run only these benchmarks or cases: 'solver/*threads=4'; repeatable",
     .list = &given.only},
    {"seed", "N", "the seed of the order of the runs", .integer = &given.seed, .most = G_MAXINT},
    {0},
};

static bool apply_options(tr_benchmark *b, GError **error)
{
    for (size_t s = 0; s < SETTINGS; s++)
        for (size_t i = 0; i < given.settings[s]->len; i++)
            if (!tr_benchmark_set(b, cli_benchmark_options[s].name, given.settings[s]->pdata[i],
                                  error))
                return false;
    b->probe |= given.probe;
    b->pin &= !given.no_pin;
    return true;
}

GPtrArray *cli_list_benchmarks(char *const *command, GError **error)
{
    if (given.campaign ? *command || given.name : !*command) {
        g_set_error(
            error, TR_ERROR, TR_ERROR_USAGE,
            "give either a command after --, or --campaign, which names its own benchmarks");
        return NULL;
    }
    g_autoptr(GPtrArray) benchmarks =
        given.campaign ? tr_read_campaign(given.campaign, error)
                       : g_ptr_array_new_with_free_func((GDestroyNotify)tr_benchmark_free);
    if (!given.campaign) {
        g_autofree char *program = g_path_get_basename(*command);
        tr_benchmark *b = tr_benchmark_new(given.name && *given.name ? given.name : program);
        b->command = g_strdupv((char **)command);
        g_ptr_array_add(benchmarks, b);
    }
    for (size_t i = 0; benchmarks && i < benchmarks->len; i++)
        if (!apply_options(benchmarks->pdata[i], error))
            return NULL;
    return g_steal_pointer(&benchmarks);
}

GPtrArray *cli_list_cases(const GPtrArray *benchmarks, GError **error)
{
    g_autoptr(GPtrArray) cases = tr_plan(benchmarks, error);
    for (guint i = cases && given.only->len > 0 ? cases->len : 0; i-- > 0;) {
        const tr_case *c = cases->pdata[i];
        bool is_chosen = false;
        for (size_t p = 0; p < given.only->len; p++)
            is_chosen |= g_pattern_match_simple(given.only->pdata[p], c->name) ||
                         g_pattern_match_simple(given.only->pdata[p], c->benchmark->name);
        if (!is_chosen)
            g_ptr_array_remove_index(cases, i);
    }
    if (cases && cases->len == 0)
        g_set_error(error, TR_ERROR, TR_ERROR_USAGE,
                    "--only fits no benchmark or case; `run --dry-run` lists them");
    return cases && cases->len > 0 ? g_steal_pointer(&cases) : NULL;
}

guint32 cli_seed(void)
{
    return given.seed >= 0 ? (guint32)given.seed : g_random_int();
}
