#include "formats/assess/evidence.h"

#include <math.h>

#include "base/number.h"
#include "formats/assess/saved.h"
#include "formats/assess/tools.h"

double tr_leading_number(tr_str text)
{
    double value = NAN;
    text = tr_str_trim(text);
    return tr_scan_number(text.at, text.at + text.size, &value) && isfinite(value) ? value : NAN;
}

static const tr_reader *recognise(const char *path, tr_str head)
{
    const tr_reader *tool = tr_find_reader(TR_READS_EVIDENCE, path, head, true);
    /* A record may quote a tool, as the last output of a run that failed. */
    return tool && tool != &tr_reader_saved && *head.at == '{' ? NULL : tool;
}

/* What an editor or a spreadsheet did to a tool's output, if that is why it cannot be read. */
static const char *find_damage(tr_str head, const tr_reader *tool)
{
    if (tool && tool != &tr_reader_saved && tr_fault_of_line_ends(head))
        return tr_fault_of_line_ends(head);
    return tr_str_holds(head, "TABLE;Group ") || tr_str_holds(head, "TABLE;Region ") ||
                   tr_str_holds(head, "TABLE\tGroup ") || tr_str_holds(head, "TABLE\tRegion ")
               ? "LIKWID's table was saved again with another separator; give the file that it "
                 "wrote"
               : NULL;
}

bool tr_evidence_read(tr_evidence *e, const char *path, GError **error)
{
    g_autofree char *saved = g_build_filename(path, TR_ASSESSMENT_FILE, NULL);
    const char *file = g_file_test(saved, G_FILE_TEST_IS_REGULAR) ? saved : path;
    bool is_file = g_file_test(file, G_FILE_TEST_EXISTS) && !g_file_test(file, G_FILE_TEST_IS_DIR);
    g_autoptr(tr_stream) in = is_file ? tr_stream_open(file, NULL, error) : NULL;
    if (is_file && !in)
        return false;
    const tr_reader *tool = in ? recognise(file, tr_stream_head(in)) : NULL;
    const char *damage = in ? find_damage(tr_stream_head(in), tool) : NULL;
    if (damage)
        return tr_fail(error, TR_ERROR_INPUT, "%s:1: %s", path, damage);
    if (!tool)
        return tr_fail(error, TR_ERROR_FOREIGN,
                       "%s: not an assessment, a machine, or the output of LIKWID, darshan-parser, "
                       "ncu or nvidia-smi",
                       path);
    return tool->add_evidence(e, in, error);
}
