#include "formats/trace/probe/raw.h"

enum { MAX_THREADS = 1024 };

typedef struct {
    const uint8_t *at, *end;
} block;

static void free_blocks(void *blocks)
{
    if (blocks)
        g_array_unref(blocks);
}

void tr_raw_events_free(tr_raw_events *events)
{
    g_mapped_file_unref(events->file);
    g_ptr_array_unref(events->threads);
    g_free(events);
}

static void find_blocks(GPtrArray *threads, const uint8_t *at, const uint8_t *end)
{
    struct {
        uint32_t thread, size_bytes;
    } heading;
    for (; (size_t)(end - at) >= sizeof heading; at += heading.size_bytes) {
        memcpy(&heading, at, sizeof heading);
        at += sizeof heading;
        if (heading.thread >= MAX_THREADS || heading.size_bytes == 0 ||
            heading.size_bytes > (size_t)(end - at))
            return;
        if (heading.thread >= threads->len)
            g_ptr_array_set_size(threads, (int)heading.thread + 1);
        if (!threads->pdata[heading.thread])
            threads->pdata[heading.thread] = g_array_new(false, false, sizeof(block));
        g_array_append_vals(threads->pdata[heading.thread], &(block){at, at + heading.size_bytes},
                            1);
    }
}

tr_raw_events *tr_raw_events_open(const char *path, GError **error)
{
    GMappedFile *file = g_mapped_file_new(path, false, error);
    if (!file)
        return NULL;
    g_autoptr(tr_raw_events) events = g_new0(tr_raw_events, 1);
    events->file = file;
    events->threads = g_ptr_array_new_with_free_func(free_blocks);
    const uint8_t *start = (const uint8_t *)g_mapped_file_get_contents(file);
    size_t size = g_mapped_file_get_length(file);
    if (size < sizeof events->header || memcmp(start, TR_RAW_MAGIC, strlen(TR_RAW_MAGIC)) != 0) {
        g_set_error(error, TR_ERROR, TR_ERROR_FOREIGN, "%s: the header is missing", path);
        return NULL;
    }
    memcpy(&events->header, start, sizeof events->header);
    find_blocks(events->threads, start + sizeof events->header, start + size);
    return g_steal_pointer(&events);
}

static bool take_number(tr_raw_cursor *cursor, uint64_t *number)
{
    *number = 0;
    for (int shift = 0; shift < 64 && cursor->at < cursor->end; shift += 7) {
        uint8_t byte = *cursor->at++;
        *number |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return true;
    }
    return false;
}

bool tr_raw_next(tr_raw_cursor *cursor, tr_raw_record *record)
{
    if (cursor->at == cursor->end) {
        if (!cursor->blocks || cursor->next_block == cursor->blocks->len)
            return false;
        block next = g_array_index(cursor->blocks, block, cursor->next_block++);
        cursor->at = next.at;
        cursor->end = next.end;
    }
    int count = *cursor->at & 7;
    *record = (tr_raw_record){*cursor->at++ >> 3};
    uint64_t passed_ns = 0;
    if (record->kind < TR_RECORD_BYTES && (count-- == 0 || !take_number(cursor, &passed_ns)))
        return false;
    record->time_ns = cursor->time_ns += passed_ns;
    for (int i = 0; i < count; i++)
        if (!take_number(cursor, &record->fields[i]))
            return false;
    return true;
}
