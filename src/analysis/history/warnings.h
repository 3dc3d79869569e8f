/* What weakened a measurement is repeated by each history and comparison that uses it. */
#pragma once

#include "data/history/ledger.h"

/** Notes each warning of the entries in `placed` (of tr_placed), with the number of its runs. */
void tr_note_warnings(const tr_ledger *ledger, const GArray *placed, tr_notes *notes);
