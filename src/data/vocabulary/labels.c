#include "data/vocabulary/labels.h"

#include "base/text.h"

static const char CIRCUMSTANCES[] =
    /* when */
    "date$(?<!update|validate)|^launch_?(day|time)$|timestamp|^(start|end|local|utc)[_. ]?time$"
    /* where, and by whom */
    "|^host(name|names|list|s)?$|^host\\.name$|^node_?(list|name|id)$|^machine_build$|^built by$"
    "|^user(name)?$|^[up]id$|job[_. ]?(id|name)$|^slurm_.*(id|list)$"
    "|^tid$|^(node|mpi processor) name$|^cray_|^cpu (mhz|frequency)$|^memory size$|^pwd$"
    /* how much was recorded */
    "|^peak memory of |^unmeasured programs$"
    "|^sample_count$|^tau_ebs_samples|^score-p::definitioncounters"
    /* how it was started, and where it wrote */
    "|^cmd(line)?$|^command([_ ]?line)?$|^argv$|^batch_submit$|^libraries$|^cwd$"
    "|^(working|work|run|log|out|output)_?dir(ectory)?$|^(log|err|out|output)_?file$"
    "|^spot[.:](output|outdir|metrics|timeseries\\.metrics)$|^caliper_output|^cali_config$"
    "|^experiment_(name|index|hash|run_dir|namespace|status)$"
    /* which repeat */
    "|^(trial|repeat|repetition|rep|run|attempt)([_ ]?(id|idx|index|number|num|no|#))?$";

static const char RESULTS[] =
    "(^|[^a-z])fom($|[^a-z])|merit|throughput|bandwidth|flop/?s|per_?s(ec(ond)?)?$|/s$"
    "|elapsed|duration"
    "|^(wall|cpu|sys|user|run|total|total-app|solve|setup|grind)?[_. -]?(clock)?[_. -]?time$";

static const char *const PATTERNS[TR_LABELS] = {
    [TR_LABEL_PATH] = "^(call[ _-]?)?(path|stack)$",
    [TR_LABEL_REGION] = "^(region|function|kernel|timer|(sub)?routine|phase|section)([ _]?name)?$",
    [TR_LABEL_NAME] = "^(name|label)$",
    [TR_LABEL_RANK] = "^(mpi[ _.]?)?rank([ _]?id)?$",
    [TR_LABEL_THREAD] = "^(thread([ _]?id)?|tid)$",
    [TR_LABEL_METRIC] = "^(metric|measure)([ _]?name)?$",
    [TR_LABEL_UNIT] = "^units?$",
    [TR_LABEL_VALUE] = "^(value|result|measurement)( *[[(].*[])])?$",
    [TR_LABEL_MODULE] = "^(module|library)$",
    [TR_LABEL_SOURCE_FILE] = "^source[ _]?file$",
    [TR_LABEL_REMARK] =
        "^(comments?|notes?|remarks?|description|rating|colou?r|index|row|id|unnamed: \\d+)$",
    [TR_LABEL_STATUS] = ("^((job|run|exit)[ _]?)?(status|state|outcome|success|passed|ok|"
                         "converged|valid|verified|verification)$"),
    [TR_LABEL_EXIT_CODE] = "^((exit|return|ret)[ _-]?(code|status)|exit|rc)$",
    [TR_LABEL_COMMIT] = "^(git[_. -]?)?(commit|sha|hash|revision)([_. -]?(id|hash|sha))?$",
    [TR_LABEL_DATE] = "^(commit[_ ]?|launch)?(date|time[_ ]?stamp|date[_ ]?time)$",
    [TR_LABEL_BENCHMARK] = "^(benchmark|test|name|series)([_ ]?name)?$",
    [TR_LABEL_MACHINE] = "^(machine|host|hostname|cluster)$",
    [TR_LABEL_STEPS] = "steps$",
    [TR_LABEL_GRID_SIDE] = "^(n?p(rocs?)?_?[xyz]|[xyz]_?procs?|np_?(row|col)s?|[pq])$",
    [TR_LABEL_CIRCUMSTANCE] = CIRCUMSTANCES,
    [TR_LABEL_RESULT] = RESULTS,
    [TR_LABEL_CONSEQUENCE] = "^(env|input|build|dependency)\\.|^program(_sha256)?$",
    [TR_LABEL_INCLUSIVE] =
        "(?<![a-z])(inc|incl|inclusive|cumulative|cumtime)(?![a-z])|(?-i)\\(I\\)$",
    [TR_LABEL_EXCLUSIVE] = "(?<![a-z])(exc|excl|exclusive|self|tottime)(?![a-z])|(?-i)\\(E\\)$",
    [TR_LABEL_TOTAL] =
        "^((grand )?totals?|overall|wall|elapsed)([ _-]?(run|wall|clock)?[ _]?time)?:?$",
};

bool tr_name_is(tr_label label, const char *name)
{
    static GRegex *compiled[TR_LABELS];
    return tr_text_matches(&compiled[label], PATTERNS[label], name);
}
