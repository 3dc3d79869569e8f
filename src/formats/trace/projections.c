/* Charm++'s Projections logs: NAME.sts names the entry methods, and NAME.<pe>.log has the records
 * of one processor. Versions only append fields to the few that are read here. */
#include <inttypes.h>

#include "base/bounds.h"
#include "base/number.h"
#include "base/unpack.h"
#include "formats/source.h"
#include "formats/trace/format.h"

typedef enum {
    CREATION = 1,
    BEGIN_PROCESSING,
    END_PROCESSING,
    BEGIN_COMPUTATION = 6,
    END_COMPUTATION,
    BEGIN_TRACE = 11,
    END_TRACE,
    BEGIN_IDLE = 14,
    END_IDLE,
    BEGIN_PACK,
    END_PACK,
    BEGIN_UNPACK,
    END_UNPACK,
    BROADCAST,
    MULTICAST,
} record_type;

/* The fields of the records about messages, after the type. */
enum { ENTRY = 1, TIME, EVENT, SOURCE, BYTES, SENDING, MAX_FIELDS = 8 };

typedef struct {
    double version, processors, nodes;
    GPtrArray *logs; /* of the tracks */
    tr_index entries, ranks;
    GArray *regions; /* of the entries */
    uint32_t idle, pack, unpack;
} logs;

typedef struct {
    const logs *logs;
    tr_player *player;
    uint32_t running; /* the region of the open execution, or TR_NO_REGION */
    bool has_ended;
} parser;

static bool take_integer(tr_str *rest, int64_t *value)
{
    tr_str word = tr_str_take_word(rest);
    bool is_negative = tr_str_skip(&word, "-");
    *value = 0;
    for (size_t i = 0; i < word.size; i++) {
        if (!g_ascii_isdigit(word.at[i]) || i >= 18)
            return false;
        *value = 10 * *value + (word.at[i] - '0');
    }
    *value = is_negative ? -*value : *value;
    return word.size > 0;
}

static bool find_entry(const logs *all, int64_t id, uint32_t *region, GError **error)
{
    uint32_t entry = tr_index_find(&all->entries, id);
    *region = entry == TR_NOT_INDEXED ? TR_NO_REGION : g_array_index(all->regions, uint32_t, entry);
    return entry != TR_NOT_INDEXED ||
           tr_fail(error, TR_ERROR_INPUT, "entry method %" PRId64 " is not in the .sts file", id);
}

static size_t fields_needed(const logs *all, int64_t type)
{
    size_t of_message = BYTES + (all->version >= 2), of_send = of_message + (all->version >= 5);
    return type == BEGIN_PROCESSING                 ? of_message
           : type == CREATION                       ? of_send
           : type == BROADCAST || type == MULTICAST ? of_send + 1
           : type == END_PROCESSING
               ? TIME + 1
               : (type == BEGIN_COMPUTATION || type == END_COMPUTATION || type == BEGIN_TRACE ||
                  type == END_TRACE || (type >= BEGIN_IDLE && type <= END_UNPACK));
}

/* Executions do not nest, so whatever is open ends when one begins. */
static void begin_alone(parser *p, tr_ticks time, uint32_t region)
{
    tr_play_abandon(p->player, time);
    tr_play_enter(p->player, time, region);
    p->running = region == p->logs->idle ? TR_NO_REGION : region;
}

static bool play_message(parser *p, record_type type, const int64_t *field, size_t count,
                         GError **error)
{
    tr_comm_event event = {.kind = type == BEGIN_PROCESSING ? TR_COMM_RECEIVE : TR_COMM_SEND,
                           .time = field[TIME],
                           .peer = TR_NO_RANK,
                           .tag = (uint32_t)field[EVENT],
                           .bytes = p->logs->version >= 2 ? (uint64_t)field[BYTES] : 0};
    if (!find_entry(p->logs, field[ENTRY], &event.target, error))
        return false;
    if (type == BEGIN_PROCESSING) {
        begin_alone(p, field[TIME], event.target);
        event.peer = tr_index_find(&p->logs->ranks, field[SOURCE]);
    } else if (p->logs->version >= 5) {
        event.duration = CLAMP(field[SENDING], 0, G_MAXINT);
    }
    if (type == BROADCAST || type == MULTICAST)
        event.fan_out = (uint32_t)CLAMP(field[count - 1], 1, TR_MAX_TRACE_RANKS);
    tr_play_comm(p->player, &event);
    return true;
}

static void play_state(parser *p, record_type type, tr_ticks time)
{
    uint32_t region = type >= BEGIN_UNPACK ? p->logs->unpack
                      : type >= BEGIN_PACK ? p->logs->pack
                                           : p->logs->idle;
    if (type == BEGIN_COMPUTATION || type == END_COMPUTATION) {
        tr_play_abandon(p->player, time);
        p->running = TR_NO_REGION;
        p->has_ended = type == END_COMPUTATION;
    } else if (type == BEGIN_TRACE || type == END_TRACE) {
        tr_play_recording(p->player, time, type == BEGIN_TRACE);
    } else if (type == BEGIN_IDLE) {
        begin_alone(p, time, region);
    } else {
        (type == BEGIN_PACK || type == BEGIN_UNPACK ? tr_play_enter : tr_play_leave)(p->player,
                                                                                     time, region);
    }
}

static bool play_record(parser *p, tr_str line, GError **error)
{
    tr_str rest = line;
    int64_t type = 0, field[MAX_FIELDS] = {0};
    bool ok = take_integer(&rest, &type);
    size_t count = fields_needed(p->logs, type);
    for (size_t i = 0; ok && i < count; i++)
        ok = take_integer(&rest, &field[i]);
    if (!ok)
        return tr_str_trim(line).size == 0 ||
               tr_fail(error, TR_ERROR_INPUT,
                       "expected a record's type and its numbers, found '%.*s'", TR_STR_ARG(line));
    if (type == END_PROCESSING && p->running == TR_NO_REGION) {
        tr_player_counts(p->player)->stray_leaves++;
    } else if (type == END_PROCESSING) {
        tr_play_leave(p->player, field[TIME], p->running);
        p->running = TR_NO_REGION;
    } else if (count > 1) {
        return play_message(p, (record_type)type, field, count, error);
    } else if (count == 1) {
        play_state(p, (record_type)type, field[0]);
    }
    return true;
}

static bool play(void *reader, const tr_track_info *track, tr_player *player, GError **error)
{
    parser p = {reader, player, TR_NO_REGION};
    g_autoptr(tr_stream) in = tr_stream_open(p.logs->logs->pdata[track->key], NULL, error);
    if (!in)
        return false;
    tr_str line, head = tr_stream_head(in);
    GError *cut = NULL;
    if (memchr(head.at, '\0', MIN(head.size, sizeof(int))))
        return tr_fail_at(error, in, "the log is binary; record it without +binary-trace");
    bool has_header = tr_stream_line(in, &line) && !tr_stream_line_is_open(in);
    if (has_header && !tr_str_skip(&line, "PROJECTIONS-RECORD"))
        return tr_fail_at(error, in, "expected PROJECTIONS-RECORD");
    bool is_cut = !has_header;
    while (!is_cut && tr_stream_line(in, &line)) {
        tr_str rest = line;
        is_cut = tr_stream_line_is_open(in) && !tr_str_skip(&rest, "7 ");
        if (!is_cut && !play_record(&p, line, error))
            return tr_stream_blame(in, error);
    }
    if (!tr_stream_ok(in, &cut) || (is_cut && !tr_fail_at(&cut, in, "the log is cut off")))
        return tr_play_cut(player, cut, error);
    tr_player_counts(player)->cut_tracks += !p.has_ended; /* the program crashed */
    return true;
}

static void close_logs(void *reader)
{
    logs *all = reader;
    g_ptr_array_unref(all->logs);
    g_array_unref(all->regions);
    tr_index_clear(&all->entries);
    tr_index_clear(&all->ranks);
    g_free(all);
}

static tr_str unquoted(tr_str text)
{
    text = tr_str_trim(text);
    return text.size >= 2 && *text.at == '"' && text.at[text.size - 1] == '"'
               ? (tr_str){text.at + 1, text.size - 2}
               : text;
}

/* Names hold blanks, so the numbers behind them are taken from the right. */
static bool take_last_integer(tr_str *rest, int64_t *value)
{
    tr_str text = tr_str_trim(*rest);
    const char *blank = memrchr(text.at, ' ', text.size);
    tr_str word = blank ? tr_str_between(blank, text.at + text.size) : text;
    if (!blank || !take_integer(&word, value))
        return false;
    *rest = tr_str_between(text.at, blank);
    return true;
}

typedef struct {
    int64_t id, chare;
    char *name;
} definition;

static void clear_definition(void *data)
{
    g_free(((definition *)data)->name);
}

static bool read_setting(tr_trace *trace, tr_str line, GArray *chares, GArray *entries)
{
    static const char *const METADATA[] = {"MACHINE",   "USERNAME",     "HOSTNAME", "COMMANDLINE",
                                           "TIMESTAMP", "CHARMVERSION", NULL};
    logs *all = trace->reader;
    g_autofree char *keyword = tr_str_dup(tr_str_take_word(&line));
    bool is_entry = strcmp(keyword, "ENTRY") == 0;
    if (is_entry || strcmp(keyword, "CHARE") == 0) {
        definition d = {0};
        int64_t unused = 0;
        if (is_entry)
            tr_str_take_word(&line);
        if (!take_integer(&line, &d.id) || (is_entry && !(take_last_integer(&line, &unused) &&
                                                          take_last_integer(&line, &d.chare))))
            return false;
        if (!is_entry && all->version >= 9)
            take_last_integer(&line, &unused);
        d.name = tr_str_dup(unquoted(line));
        g_array_append_val(is_entry ? entries : chares, d);
    } else if (g_strv_contains(METADATA, keyword)) {
        g_autofree char *key = g_ascii_strdown(keyword, -1), *text = tr_str_dup(unquoted(line));
        tr_metadata_add(&trace->metadata, key, text, false);
    } else if (strcmp(keyword, "VERSION") == 0) {
        return tr_parse_number(unquoted(line), &all->version);
    } else if (strcmp(keyword, "PROCESSORS") == 0) {
        return tr_parse_number(unquoted(line), &all->processors);
    } else if (strcmp(keyword, "SMPMODE") == 0) {
        tr_str_take_word(&line);
        return tr_parse_number(unquoted(line), &all->nodes);
    }
    return true;
}

static void name_entries(tr_trace *trace, const GArray *chares, const GArray *entries)
{
    logs *all = trace->reader;
    g_autoptr(GHashTable) names = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (size_t i = 0; i < chares->len; i++) {
        definition *chare = &g_array_index(chares, definition, i);
        g_hash_table_insert(names, &chare->id, chare->name);
    }
    for (size_t i = 0; i < entries->len; i++) {
        const definition *entry = &g_array_index(entries, definition, i);
        const char *chare = g_hash_table_lookup(names, &entry->chare);
        g_autofree char *name = g_strconcat(chare ? chare : "", "::", entry->name, NULL);
        uint32_t region = tr_trace_add_region(trace, name, TR_REGION_WORK);
        if (tr_index_add(&all->entries, entry->id) == all->regions->len)
            g_array_append_val(all->regions, region);
    }
    all->idle = tr_trace_add_region(trace, "Idle", TR_REGION_IDLE);
    all->pack = tr_trace_add_region(trace, "Pack", TR_REGION_WORK);
    all->unpack = tr_trace_add_region(trace, "Unpack", TR_REGION_WORK);
}

static bool read_sts(tr_trace *trace, const char *path, GError **error)
{
    const logs *all = trace->reader;
    g_autoptr(tr_stream) in = tr_stream_open(path, NULL, error);
    g_autoptr(GArray) chares = g_array_new(false, false, sizeof(definition)),
                      entries = g_array_new(false, false, sizeof(definition));
    g_array_set_clear_func(chares, clear_definition);
    g_array_set_clear_func(entries, clear_definition);
    bool has_end = false;
    for (tr_str line; in && !has_end && tr_stream_line(in, &line);) {
        has_end = tr_str_is(tr_str_trim(line), "END");
        if (!read_setting(trace, line, chares, entries))
            return tr_fail_at(error, in, "a number is missing in '%.*s'", TR_STR_ARG(line));
    }
    if (!in || !tr_stream_ok(in, error))
        return false;
    if (!has_end)
        return tr_fail_at(error, in, "the file is cut off: it does not end in END");
    if (all->version <= 0 || all->processors < 1 || all->processors > TR_MAX_TRACE_RANKS)
        return tr_fail_at(error, in, "expected a VERSION, and PROCESSORS from 1 to %d",
                          TR_MAX_TRACE_RANKS);
    name_entries(trace, chares, entries);
    return true;
}

/* Adds the paths of NAME.<pe>.log in `folder` to `found`, by pe, and NAME.projdir.<k> to `folders`.
 */
static void list_logs(const char *folder, const char *name, GHashTable *found, GPtrArray *folders)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *entry = NULL; dir && (entry = g_dir_read_name(dir));) {
        tr_str rest = tr_str_of(entry);
        if (!tr_str_skip(&rest, name) || !tr_str_skip(&rest, "."))
            continue;
        tr_str number = tr_str_take_until(&rest, '.');
        int64_t pe = 0;
        if (folders && tr_str_is(number, "projdir"))
            g_ptr_array_add(folders, g_build_filename(folder, entry, NULL));
        else if (take_integer(&number, &pe) && pe >= 0 && pe < 2 * TR_MAX_TRACE_RANKS &&
                 (tr_str_is(rest, "log") || (tr_path_is_named(rest.at, "log") &&
                                             !g_hash_table_contains(found, GINT_TO_POINTER(pe)))))
            g_hash_table_insert(found, GINT_TO_POINTER(pe), g_build_filename(folder, entry, NULL));
    }
}

static int by_number(const void *a, const void *b)
{
    return GPOINTER_TO_INT(a) - GPOINTER_TO_INT(b);
}

/* Logs past the last processor are left from a larger run, or are of communication threads. */
static bool add_tracks(tr_trace *trace, const char *sts, GError **error)
{
    logs *all = trace->reader;
    g_autofree char *folder = g_path_get_dirname(sts), *name = g_path_get_basename(sts);
    name[tr_path_size_unpacked(name) - strlen(".sts")] = '\0';
    g_autoptr(GHashTable) found = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    list_logs(folder, name, found, folders);
    for (size_t i = 0; i < folders->len; i++)
        list_logs(folders->pdata[i], name, found, NULL);

    g_autoptr(GList) numbers = g_list_sort(g_hash_table_get_keys(found), by_number);
    int complete = 0;
    for (const GList *n = numbers; n && GPOINTER_TO_INT(n->data) < all->processors + all->nodes;
         n = n->next) {
        int pe = GPOINTER_TO_INT(n->data);
        complete += pe == complete;
        tr_trace_add_track(trace, pe, (tr_track_info){.key = tr_index_add(&all->ranks, pe)});
        g_ptr_array_add(all->logs, g_strdup(g_hash_table_lookup(found, n->data)));
    }
    if (complete < all->processors && !trace->accepts_cuts)
        return tr_fail(error, TR_ERROR_INPUT, "%s/%s.%d.log: the log is missing" TR_CUT_ADVICE,
                       folder, name, complete);
    if (complete < all->processors)
        tr_note(trace->notes, "this is a part of the run: there are logs of %u of %.0f processors",
                all->logs->len, all->processors);
    return true;
}

static bool open_projections(tr_trace *trace, const GPtrArray *files, GError **error)
{
    logs *all = trace->reader = g_new0(logs, 1);
    all->logs = g_ptr_array_new_with_free_func(g_free);
    all->regions = g_array_new(false, false, sizeof(uint32_t));
    trace->play = play;
    trace->close = close_logs;
    trace->ticks_per_s = 1e6;
    trace->has_messages = trace->is_message_driven = true;
    trace->clocks = TR_CLOCKS_SYNCHRONISED;
    return read_sts(trace, files->pdata[0], error) && add_tracks(trace, files->pdata[0], error);
}

static bool sniff_projections(const char *path, tr_str head)
{
    return tr_path_has_extension(path, ".sts") && !tr_path_has_extension(path, ".sum.sts") &&
           (tr_str_holds(head, "PROCESSORS") || tr_str_holds(head, "VERSION"));
}

const tr_reader tr_reader_projections = {
    .name = "projections", .sniff = sniff_projections, .open_trace = open_projections};
