/* Folders as wholes. */
#pragma once

/** Removes a folder with all that it holds, as far as it can. Links are not followed. */
void tr_remove_tree(const char *path);
