/* The analyses on a trace's page: the largest loss, waits and their causes, efficiencies, the
 * message matrix, and the time of GPUs. A served page can ask for those of any window. */
#pragma once

#include "analysis/trace/survey.h"
#include "report/page.h"
#include "report/trace/index/index.h"

/** Those of waits hold all messages in memory. A served page of a large trace leaves them until its
 *  reader asks for them, and then the survey and the index have to be there still. */
bool tr_put_analyses(tr_page *page, const tr_trace_index *index, const tr_survey *survey,
                     GError **error);
