/* A stored comparison or bisection on a page. */
#pragma once

#include "base/json.h"
#include "data/history/comparison.h"
#include "report/page.h"

void tr_report_comparison(tr_page *page, const tr_comparison *comparison);

/** `bisection` is as from tr_read_bisection. In `commit_url`, which may be NULL, "{commit}" stands
 *  for a commit's name. */
void tr_report_bisection(tr_page *page, const tr_json *bisection, const char *commit_url);

/** "time went from 1.2 s to 1.5 s, +25.0% (+22.1% to +27.9%)". It reads no verdict. A new string.
 */
char *tr_change_words(const tr_judgement *judgement);

/** " solve accounts for 80% of that: from 1 s to 1.24 s." A new string. */
char *tr_culprit_words(const tr_culprit *culprit, const char *unit);
