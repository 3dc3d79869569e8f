/* From the exhibit of a view to the command's output. */
#pragma once

#include "analysis/trace/exhibit.h"
#include "cli/output.h"

/** Takes the exhibit over, and fails if it is NULL. Draws its picture if -o names one, and prints
 * its table unless there is a picture and no --format. */
bool cli_show_exhibit(tr_exhibit *owned, GError **error);

/** Adds the exhibit to a page. A ranking is cut to `top` rows. */
void cli_render_exhibit(cli_page page, tr_exhibit *exhibit, size_t top);
