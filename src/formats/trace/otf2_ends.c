/* A chunk starts with a mark, its byte order, and the numbers of its first and last event. A record
 * is a type, a length and that many bytes. A file ends in two marks. */
#include "formats/trace/otf2_ends.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/blob.h"
#include "base/bytes.h"

enum { HEADER_BYTES = 18, FIRST_AT = 2, LAST_AT = 10, BIG_ENDIAN_MARK = 0x23 };
enum { END_OF_FILE = 2, TIMESTAMP = 5, ATTRIBUTES = 6, LONG_RECORD = 0xFF };

static const char END_MARKS[] = "\2\1";

static uint64_t count_whole_events(const GString *chunk, bool big_endian)
{
    const unsigned char *bytes = (const unsigned char *)chunk->str;
    uint64_t events = 0;
    for (size_t at = HEADER_BYTES; chunk->len - at >= 2 && bytes[at] > END_OF_FILE;) {
        size_t head = bytes[at] == TIMESTAMP ? 1 : bytes[at + 1] == LONG_RECORD ? 10 : 2;
        if (head > chunk->len - at)
            break;
        uint64_t size = head == 1   ? 8
                        : head == 2 ? bytes[at + 1]
                                    : tr_unsigned_at(chunk->str + at + 2, 8, big_endian);
        if (size > chunk->len - at - head)
            break;
        events += bytes[at] > ATTRIBUTES;
        at += head + size;
    }
    return events;
}

/* An editor may have added a line end, which libotf2 never reaches. */
static uint64_t size_without_line_ends(const tr_blob *file)
{
    char tail[8];
    size_t size = MIN(sizeof tail, file->size), kept = size;
    if (!tr_blob_read(file, file->size - size, tail, size, NULL))
        return file->size;
    while (kept > 0 && (tail[kept - 1] == '\n' || tail[kept - 1] == '\r'))
        kept--;
    bool has_marks = kept >= 2 && memcmp(tail + kept - 2, END_MARKS, 2) == 0;
    return file->size - (has_marks ? size - kept : 0);
}

static tr_otf2_ending read_ending(const tr_blob *file, uint64_t chunk_bytes)
{
    char marks[2], header[HEADER_BYTES];
    tr_otf2_ending ending = {.exists = true};
    if (file->size < HEADER_BYTES ||
        !tr_blob_read(file, file->size - sizeof marks, marks, sizeof marks, NULL))
        return ending;
    ending.is_whole = file->size > HEADER_BYTES && memcmp(marks, END_MARKS, sizeof marks) == 0;
    uint64_t last = chunk_bytes ? (file->size - HEADER_BYTES) / chunk_bytes * chunk_bytes : 0;
    if (!chunk_bytes || !tr_blob_read(file, last, header, sizeof header, NULL))
        return ending;
    bool big_endian = header[1] == BIG_ENDIAN_MARK;
    g_autoptr(GString) chunk = g_string_new(NULL);
    if (ending.is_whole)
        ending.events = tr_unsigned_at(header + LAST_AT, 8, big_endian);
    else if (tr_blob_load(file, last, MIN(file->size - last, chunk_bytes), 1, chunk, NULL))
        ending.events = tr_unsigned_at(header + FIRST_AT, 8, big_endian) - 1 +
                        count_whole_events(chunk, big_endian);
    ending.events = MIN(ending.events, file->size);
    return ending;
}

tr_otf2_ending tr_otf2_read_ending(const char *path, uint64_t chunk_bytes)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return (tr_otf2_ending){0};
    struct stat status = {0};
    (void)fstat(descriptor, &status); /* a size of 0 reads as cut off */
    tr_blob file = {descriptor, status.st_size};
    file.size = size_without_line_ends(&file);
    tr_otf2_ending ending = read_ending(&file, chunk_bytes);
    close(descriptor);
    return ending;
}
