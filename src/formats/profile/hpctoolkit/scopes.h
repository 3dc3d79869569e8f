/* What the two layouts of an HPCToolkit database share: naming the scopes that are no functions. */
#pragma once

#include "formats/source.h"

typedef enum { TR_SCOPE_LOOP = TR_DETAIL_LOOPS, TR_SCOPE_LINE = TR_DETAIL_LINES } tr_scope;

/** The child of `parent` for a loop or a source line: "loop at solve.c:12", or "solve.c:12". */
static inline tr_node tr_scope_child(tr_tree *tree, tr_node parent, tr_scope scope,
                                     const char *file, uint64_t line, GError **error)
{
    const char *slash = file ? strrchr(file, '/') : NULL;
    g_autofree char *name =
        g_strdup_printf("%s%s:%" G_GUINT64_FORMAT, scope == TR_SCOPE_LOOP ? "loop at " : "",
                        slash  ? slash + 1
                        : file ? file
                               : "<unknown file>",
                        line);
    return tr_tree_child(tree, parent, tr_str_of(name), error);
}

/** A frame's stored exclusive value contains its loops and lines. Where those are regions too,
 *  exclusive values are derived from the inclusive ones. */
static inline bool tr_uses_stored_exclusive(const tr_read_opts *opts)
{
    return opts->detail == TR_DETAIL_FRAMES;
}
