/* The rest of a Python program: the modules of its own that a script imports. */
#pragma once

#include "measure/benchmark.h"

/** Adds to `code` (tr_pair: a name and a path) what the Python files among it import, directly or
 *  not, and the shared libraries that they name. Modules are looked for beside each script, in
 *  `directory` and in PYTHONPATH, so installed packages do not count. `words` is the command, whose
 *  `-m MODULE` counts as an import; it ends in NULL. */
void tr_add_python_modules(GArray *code, const char *directory, char *const *words);
