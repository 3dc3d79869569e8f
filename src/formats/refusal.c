#include "formats/refusal.h"

#include "base/text.h"

/* Files that are given by mistake, or that another program has to convert first. */
static const struct {
    size_t offset;
    const char *magic, *explanation;
} SIGNATURES[] = {
    {0, "\xFF\xFE", "the file is UTF-16; save it as UTF-8"},
    {0, "\xFE\xFF", "the file is UTF-16; save it as UTF-8"},
    {0, "PK\x03\x04", "the file is a workbook or a zip archive; save it as CSV, or unpack it"},
    {0, "\xD0\xCF\x11\xE0", "the file is a workbook; save it as CSV"},
    {257, "ustar", "the file is a tar archive; unpack it"},
    {0, "\x04\x22\x4D\x18", "the file is compressed with lz4; unpack it"},
    {0,
     "\x7F"
     "ELF",
     "this is a program; `treering profile -- PROGRAM` measures one"},
    {0, "gmon", "this is gprof's own data; read what `gprof PROGRAM FILE` prints"},
    {0, "HPCRUN-", "this is what hpcrun measured; make a database of it with hpcprof"},
    {0, "PROJECTIONS-RECORD",
     "this is the log of one processor; name the .sts file, or the folder"},
};

static const char *explain_by_signature(const char *path, tr_str head)
{
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNATURES); i++) {
        size_t offset = MIN(SIGNATURES[i].offset, head.size);
        if (tr_str_skip(&(tr_str){head.at + offset, head.size - offset}, SIGNATURES[i].magic))
            return SIGNATURES[i].explanation;
    }
    if (tr_path_has_extension(path, ".nsys-rep") || tr_path_has_extension(path, ".qdrep"))
        return "Nsight's own format is closed; convert it with `nsys export --type sqlite`";
    if (tr_path_has_extension(path, ".db") && tr_str_holds(head, "rocpd_"))
        return "this is rocprofv3's database; convert it with `rocpd convert --output-format csv "
               "-i FILE`";
    if (tr_path_has_extension(path, ".pftrace"))
        return "this is Perfetto's own format; run rocprofv3 with `--output-format csv`";
    if (g_str_has_suffix(path, "_api_trace.csv") || g_str_has_suffix(path, "memory_copy_trace.csv"))
        return "this is a part of rocprofv3's trace; name its kernel_trace.csv, or the folder";
    if (tr_path_has_extension(path, ".evt") || tr_path_has_extension(path, ".def"))
        return "this is a part of an archive; name the .otf2 file, or the folder";
    if (tr_path_has_extension(path, ".darshan"))
        return "this is Darshan's own log; give the output of darshan-parser to `treering assess`";
    return tr_fault_of_line_ends(head);
}

static char *explain_by_reader(tr_reads wanted, const tr_stream *in)
{
    static const char *const COMMANDS[] = {[TR_READS_PROFILE] = "`treering tree`",
                                           [TR_READS_TRACE] = "`treering trace`",
                                           [TR_READS_RESULTS] =
                                               "`treering compare` or `treering history add`",
                                           [TR_READS_EVIDENCE] = "`treering assess`"};
    for (tr_reads kind = 0; kind < G_N_ELEMENTS(COMMANDS); kind++) {
        const tr_reader *reader =
            kind == wanted ? NULL
                           : tr_find_reader(kind, tr_stream_path(in), tr_stream_head(in), false);
        if (reader && reader->holds)
            return g_strdup_printf("this is %s; give it to %s", reader->holds, COMMANDS[kind]);
        if (reader)
            return g_strdup_printf("this is a profile in the format '%s'; give it to %s",
                                   reader->name, COMMANDS[kind]);
    }
    return NULL;
}

/* The head may be all of the file, or only its start, which does not parse. */
static char *explain_json(const tr_stream *in)
{
    tr_str head = tr_stream_head(in);
    g_autoptr(GString) text = g_string_new_len(head.at, (gssize)head.size);
    g_autoptr(tr_json_doc) doc = tr_json_parse_string(text, "", NULL);
    const tr_json *root = doc ? tr_json_root(doc) : NULL;
    if (!root || root->type != TR_JSON_OBJECT || root->items.count == 0)
        return NULL;
    g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);
    TR_JSON_EACH (key, root)
        g_ptr_array_add(keys, tr_text_shorten(key->string, 30));
    g_autofree char *list = tr_text_list(keys, 6);
    return g_strdup_printf(
        "the file is JSON with the key%s %s, which is in no format that treering reads",
        tr_plural(keys->len), list);
}

char *tr_explain_unread(tr_reads kind, const tr_stream *in)
{
    tr_str head = tr_stream_head(in);
    const char *known =
        head.size == 0 ? "the file is empty" : explain_by_signature(tr_stream_path(in), head);
    char *explanation = known ? g_strdup(known) : explain_by_reader(kind, in);
    return explanation || *head.at != '{' ? explanation : explain_json(in);
}
