/* An assessment's part of a page: the five scores, their evidence and the roofline. */
#pragma once

#include "analysis/assess/assess.h"
#include "report/page.h"

void tr_report_assessment(tr_page *page, const tr_assessment *assessment);
