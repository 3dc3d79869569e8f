/* What each column of a table is for: by the options, else by its heading, else by its cells. */
#pragma once

#include "formats/table/sheet.h"

/** The role that a heading usually has, or TR_ROLE_UNKNOWN. */
tr_role tr_role_of_heading(const char *heading);

/** True if the heading usually counts the processes of a run. */
bool tr_heading_counts_ranks(const char *heading);

/** Gives every column a role and a decimal mark, and notes what it guessed. Errors start with a
 *  line number. */
bool tr_sheet_assign_roles(tr_sheet *sheet, const tr_table_opts *opts, GError **error);
