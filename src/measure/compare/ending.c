#include "measure/compare/ending.h"

#include "base/secrets.h"
#include "data/history/ledger.h"
#include "measure/log.h"
#include "measure/setup.h"

static char *explain(const tr_outcome *outcome, const char *log, const tr_secrets *known)
{
    g_autoptr(GArray) no_figures = g_array_new(false, false, sizeof(tr_figure));
    g_auto(tr_log) read = tr_read_log(log, no_figures);
    g_autofree char *output = tr_redact_setting(known, NULL, read.tail->str);
    return tr_describe_ending(outcome->ending == TR_ENDED_TIMEOUT, outcome->exit_status,
                              outcome->signal, output);
}

char *tr_explain_outcome(const tr_outcome *outcome, const char *log)
{
    g_autoptr(tr_secrets) known = tr_secrets_here();
    return explain(outcome, log, known);
}

/* A warm-up leaves no record, whose output would have been redacted already. */
static void learn_from_case(tr_secrets *known, tr_trial trial)
{
    g_auto(tr_trial_setup) s = {0};
    if (!tr_set_up(&s, trial.lab, trial.c, trial.repetition, NULL))
        return;
    tr_secrets_learn_words(known, (const char *const *)s.words);
    TR_EACH_PAIR (variable, s.variables)
        tr_secrets_learn(known, variable->name, variable->text);
    TR_EACH_PAIR (setting, s.deck)
        tr_secrets_learn(known, setting->name, setting->text);
}

char *tr_explain_trial(const tr_finished *finished)
{
    if (finished->failure)
        return g_strconcat("could not be measured: ", finished->failure->message, NULL);
    if (finished->outcome.ending == TR_ENDED_OK)
        return NULL;
    tr_trial trial = finished->trial;
    g_autofree char *log = tr_trial_log(trial.lab, trial.c, trial.repetition);
    g_autoptr(tr_secrets) known = tr_secrets_here();
    learn_from_case(known, trial);
    return explain(&finished->outcome, log, known);
}
