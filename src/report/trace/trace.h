/* A trace's part of a page: its timeline, messages and wait states. */
#pragma once

#include "analysis/trace/survey.h"
#include "report/page.h"

/** The timeline takes most of the page's room, and leaves enough for one run's call tree. */
bool tr_report_trace(tr_page *page, const tr_excerpt *excerpt, const tr_survey *survey,
                     GError **error);
