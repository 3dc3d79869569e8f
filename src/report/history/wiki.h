/* A history as Markdown pages with charts, for a GitHub or GitLab wiki. */
#pragma once

#include "analysis/history/history.h"

/** A new array of tr_store_file: Performance.md, and a page and its charts for each subject. */
GArray *tr_wiki_pages(const tr_history *history, double least_change, GError **error);
