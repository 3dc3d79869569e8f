/* One member of a zip archive that is in memory. */
#pragma once

#include "base/error.h"
#include "base/str.h"

/** A new copy of the member's content. Fails as a foreign file if the archive has no such member.
 */
GString *tr_zip_extract(tr_str archive, const char *name, GError **error);

/** Appends an archive that holds just this member. */
bool tr_zip_pack(GString *out, const char *name, tr_str content, GError **error);
