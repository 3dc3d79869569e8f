#include "modules/sample/images.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "modules/sample/memory.h"

enum { FILTER_BITS = 15, BLOCK_SHIFT = 18 };

static sample_image *_Atomic images;
static uint32_t image_count, scan_count;

/* By a hash of the address's block: false if no image was ever there. A search of the stack asks
 * about thousands of words, and few of them point to code. */
static atomic_bool may_be_code[1 << FILTER_BITS];

sample_image *sample_image_at(uintptr_t address)
{
    if (!atomic_load_explicit(&may_be_code[sample_hash(address >> BLOCK_SHIFT, FILTER_BITS)],
                              memory_order_relaxed))
        return NULL;
    sample_image *image = images;
    while (image && (address < image->start || address >= image->end || image->is_unloaded))
        image = image->next;
    return image;
}

typedef struct {
    uintptr_t start, end, offset;
    uint64_t inode;
    bool is_executable;
    const char *path;
} mapping;

/* START-END PERMISSIONS OFFSET DEVICE INODE PATH */
static mapping parse_mapping(char *line)
{
    mapping m = {.start = strtoull(line, &line, 16)};
    m.end = strtoull(line + 1, &line, 16);
    m.is_executable = line[3] == 'x';
    m.offset = strtoull(line + 5, &line, 16);
    m.inode = strtoull(strchrnul(line + 1, ' '), &line, 10);
    m.path = line + strspn(line, " ");
    return m;
}

static void add_image(const mapping *m, uintptr_t header)
{
    sample_image *image = images;
    while (image && (image->is_unloaded || image->start != m->start || image->end != m->end ||
                     image->inode != m->inode))
        image = image->next;
    if (image) {
        image->last_scan = scan_count;
        return;
    }
    size_t path_size = strlen(m->path) + 1;
    image = sample_allocate(&sample_code_arena, sizeof *image + path_size);
    if (!image)
        return;
    *image = (sample_image){images,   ++image_count,          m->start, m->end, header,
                            m->inode, .last_scan = scan_count};
    memcpy(image->path, m->path, path_size);
    uintptr_t first = m->start >> BLOCK_SHIFT, last = (m->end - 1) >> BLOCK_SHIFT;
    for (uintptr_t block = first; block <= last; block++)
        may_be_code[sample_hash(block, FILTER_BITS)] = true;
    images = image;
}

/* `first` is the first of the latest file's mappings. */
static void take_mapping(char *line, mapping *first)
{
    mapping m = parse_mapping(line);
    bool has_file = m.inode != 0 || strcmp(m.path, "[vdso]") == 0;
    if (has_file && m.offset == 0 && (m.inode != first->inode || m.inode == 0))
        *first = m;
    if (m.is_executable)
        add_image(&m, has_file && m.inode == first->inode ? first->start : 0);
}

/* True if there were any, and all were read. */
static bool read_mappings(int fd)
{
    static char buffer[4 * PATH_MAX];
    mapping first = {0};
    for (size_t kept = 0;;) {
        long size = syscall(SYS_read, fd, buffer + kept, sizeof buffer - kept);
        if (size <= 0)
            return size == 0 && first.end != 0;
        char *line = buffer, *end = buffer + kept + size;
        for (char *stop; (stop = memchr(line, '\n', (size_t)(end - line))); line = stop + 1) {
            *stop = '\0';
            take_mapping(line, &first);
        }
        kept = (size_t)(end - line);
        memmove(buffer, line, kept);
    }
}

static bool scan(const char *path)
{
    int fd = (int)syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool is_whole = read_mappings(fd);
    syscall(SYS_close, fd);
    return is_whole;
}

void sample_images_scan(void)
{
    scan_count++;
    /* The process's list is empty once its first thread has ended. Under qemu, the thread's is the
     * emulator's own. */
    bool is_whole = scan("/proc/self/maps") || scan("/proc/thread-self/maps");
    for (sample_image *image = images; is_whole && image; image = image->next)
        if (image->last_scan != scan_count)
            image->is_unloaded = true;
}

static void find_build_id(sample_image *image, uintptr_t at, size_t size)
{
    if (!sample_are_readable(at, size))
        return;
    for (uintptr_t end = at + size; at + sizeof(ElfW(Nhdr)) <= end;) {
        const ElfW(Nhdr) *note = (const void *)at;
        uintptr_t content = at + sizeof *note + (note->n_namesz + 3UL) / 4 * 4;
        at = content + (note->n_descsz + 3UL) / 4 * 4;
        if (at <= end && note->n_type == NT_GNU_BUILD_ID && note->n_namesz == sizeof "GNU" &&
            note->n_descsz <= SAMPLE_MAX_BUILD_ID) {
            memcpy(image->build_id, (const void *)content, note->n_descsz);
            image->build_id_size = (uint8_t)note->n_descsz;
        }
    }
}

void sample_image_open(sample_image *image)
{
    if (image->is_open)
        return;
    image->is_open = true;
    image->bias = image->start;
    const ElfW(Ehdr) *elf = (const void *)image->header;
    if (!sample_is_readable(image->header) || memcmp(elf->e_ident, ELFMAG, SELFMAG) != 0)
        return;
    const ElfW(Phdr) *first = (const void *)(image->header + elf->e_phoff), *segment = first;
    const ElfW(Phdr) *end = first + elf->e_phnum;
    if (!sample_are_readable((uintptr_t)first, elf->e_phnum * sizeof *first))
        return;
    while (segment < end && segment->p_type != PT_LOAD)
        segment++;
    if (segment == end)
        return;
    image->bias = image->header - (segment->p_vaddr - segment->p_offset);
    for (segment = first; segment < end; segment++) {
        if (segment->p_type == PT_GNU_EH_FRAME)
            image->unwind_index = image->bias + segment->p_vaddr;
        if (segment->p_type == PT_NOTE)
            find_build_id(image, image->bias + segment->p_vaddr, segment->p_memsz);
    }
}

void sample_images_forget_unloaded(void)
{
    for (sample_image *image = images; image; image = image->next)
        if (!image->is_unloaded && !sample_is_readable(image->start))
            image->is_unloaded = true;
}

static void write_image(const sample_image *image)
{
    probe_print("image %u %s", image->id, image->build_id_size == 0 ? "-" : "");
    for (size_t i = 0; i < image->build_id_size; i++)
        probe_print("%02x", image->build_id[i]);
    probe_print(" ");
    probe_print_last(image->path);
}

void sample_images_write(void)
{
    for (const sample_image *image = images; image; image = image->next)
        if (image->is_open)
            write_image(image);
}

void sample_image_write_name(const sample_image *image)
{
    if (!image->is_named)
        write_image(image);
    ((sample_image *)image)->is_named = true;
}

void sample_images_forget_names(void)
{
    for (sample_image *image = images; image; image = image->next)
        image->is_named = false;
}
