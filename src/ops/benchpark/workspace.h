/* The folder that `analyze` writes to, and the housekeeping that `benchpark analyze` does there. */
#pragma once

#include "ops/core/request.h"

/** Creates the folder, and records the command line in it as .last-command.sh. */
bool tr_prepare_folder(const tr_request *r, const char *folder, GError **error);

/** Removes the files in `folder`, listing them in the output. */
bool tr_clean_folder(const tr_request *r, const char *folder, bool dry_run, GError **error);

/** Packs the study's profiles, and `folder` if it exists, as a .tar.gz relative to `workspace`. */
bool tr_archive(const tr_request *r, const tr_study *study, const char *workspace,
                const char *folder, const char *archive, GError **error);
