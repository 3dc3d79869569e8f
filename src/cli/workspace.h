/* The folder that `analyze` writes to, and the housekeeping that `benchpark analyze` does there. */
#pragma once

#include "data/profile/study.h"

/** Creates the folder, and records the command line in it as .last-command.sh. */
bool cli_prepare_folder(const char *folder, GError **error);

/** Removes the files in `folder`, listing them on standard output. */
bool cli_clean_folder(const char *folder, bool dry_run, GError **error);

/** Packs the study's profiles, and `folder` if it exists, as a .tar.gz relative to `workspace`. */
bool cli_archive(const tr_study *study, const char *workspace, const char *folder,
                 const char *archive, GError **error);
