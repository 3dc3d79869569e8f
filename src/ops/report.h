/* The page of a request's inputs, which `report` writes into a file and `serve` keeps answering. */
#pragma once

#include "ops/history/page.h"
#include "ops/hotspots/page.h"
#include "ops/inputs/curves.h"
#include "ops/inputs/study.h"
#include "ops/inputs/trace.h"
#include "report/page.h"

/** The options of an op that calls tr_fill_page begin with these. */
typedef struct {
    const char *title;
    GPtrArray *predict;
    tr_curve_options curves;
    tr_excerpt_options excerpt;
    tr_history_page_options history;
    tr_source_options source;
} tr_report_options;

extern const tr_option tr_page_section[];

// clang-format off
#define TR_REPORT_SECTIONS {"Page", tr_page_section}, {"Study", tr_curve_section, offsetof(tr_report_options, curves)}, {"Trace", tr_excerpt_section, offsetof(tr_report_options, excerpt)}, {"Sampled runs", tr_source_section, offsetof(tr_report_options, source)}, {"History", tr_history_page_section, offsetof(tr_report_options, history)}, TR_INPUT_SECTIONS
// clang-format on

/** Reads the inputs, and adds the parts that they give. The analysis keeps what it has read until
 *  its run ends. */
bool tr_fill_page(tr_analysis *analysis, tr_page *page, GError **error);
