#include "measure/file_hashes.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdint.h>
#include <unistd.h>

#include "base/secrets.h"

enum { MAX_REDACTED_BYTES = 256 << 10, MAX_READ_BYTES = 64 << 20 };

typedef struct {
    char *stamp, *hash, *expected;
    bool is_output;
    GHashTable *kept_by; /* a set of cases' names */
} entry;

struct tr_file_hashes {
    GHashTable *entries; /* by path */
};

static void free_entry(void *data)
{
    entry *e = data;
    g_free(e->stamp);
    g_free(e->hash);
    g_free(e->expected);
    g_hash_table_unref(e->kept_by);
    g_free(e);
}

tr_file_hashes *tr_file_hashes_new(void)
{
    tr_file_hashes *hashes = g_new(tr_file_hashes, 1);
    hashes->entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_entry);
    return hashes;
}

void tr_file_hashes_free(tr_file_hashes *hashes)
{
    g_hash_table_unref(hashes->entries);
    g_free(hashes);
}

static entry *entry_of(tr_file_hashes *hashes, const char *path)
{
    entry *e = g_hash_table_lookup(hashes->entries, path);
    if (!e) {
        e = g_new0(entry, 1);
        e->kept_by = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        g_hash_table_insert(hashes->entries, g_strdup(path), e);
    }
    return e;
}

/* NFS shows what another node has written only once the file is opened. */
char *tr_file_stamp(const char *path)
{
    GStatBuf s;
    if (g_stat(path, &s) != 0 || !S_ISREG(s.st_mode))
        return NULL;
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd >= 0) {
        (void)fstat(fd, &s);
        close(fd);
    }
    return g_strdup_printf("%ju %jd %jd.%ld", (uintmax_t)s.st_ino, (intmax_t)s.st_size,
                           (intmax_t)s.st_ctim.tv_sec, s.st_ctim.tv_nsec);
}

/* The file is not mapped, since a build may cut it short meanwhile. */
char *tr_file_sha256(const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return NULL;
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    guchar block[1 << 16];
    while (!feof(file) && !ferror(file))
        g_checksum_update(sum, block, (gssize)fread(block, 1, sizeof block, file));
    char *hash = ferror(file) ? NULL : g_strdup(g_checksum_get_string(sum));
    (void)fclose(file);
    return hash;
}

/* A weak password in a deck or a script could be guessed from the file's hash. */
static char *hash_of(const char *path)
{
    GStatBuf s;
    g_autofree char *text = NULL;
    if (g_stat(path, &s) != 0)
        return NULL;
    if (s.st_size > MAX_READ_BYTES)
        return g_strdup_printf("%jd bytes at %jd", (intmax_t)s.st_size, (intmax_t)s.st_mtime);
    if (s.st_size > MAX_REDACTED_BYTES || !g_file_get_contents(path, &text, NULL, NULL) ||
        strlen(text) < (size_t)s.st_size)
        return tr_file_sha256(path);
    g_autofree char *clean = tr_redact(text);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, clean, -1);
}

const char *tr_file_hash(tr_file_hashes *hashes, const char *path)
{
    entry *e = entry_of(hashes, path);
    if (e->is_output)
        return NULL;
    if (tr_file_was_written(hashes, path)) {
        g_free(e->stamp);
        g_free(e->hash);
        e->stamp = tr_file_stamp(path);
        e->hash = e->stamp ? hash_of(path) : NULL;
    }
    return e->hash;
}

const char *tr_file_last_hash(tr_file_hashes *hashes, const char *path)
{
    return entry_of(hashes, path)->hash;
}

bool tr_file_was_written(tr_file_hashes *hashes, const char *path)
{
    g_autofree char *stamp = tr_file_stamp(path);
    return g_strcmp0(stamp, entry_of(hashes, path)->stamp) != 0;
}

void tr_file_mark_as_output(tr_file_hashes *hashes, const char *path)
{
    entry_of(hashes, path)->is_output = true;
}

void tr_file_mark_as_kept(tr_file_hashes *hashes, const char *path, const char *case_name)
{
    g_hash_table_add(entry_of(hashes, path)->kept_by, g_strdup(case_name));
}

bool tr_file_was_kept(tr_file_hashes *hashes, const char *path, const char *case_name)
{
    GHashTable *cases = entry_of(hashes, path)->kept_by;
    return case_name ? g_hash_table_contains(cases, case_name) : g_hash_table_size(cases) > 0;
}

void tr_file_expect_nothing(tr_file_hashes *hashes, const char *path)
{
    g_clear_pointer(&entry_of(hashes, path)->expected, g_free);
}

bool tr_file_expect(tr_file_hashes *hashes, const char *path, const char *hash)
{
    entry *e = entry_of(hashes, path);
    if (!e->expected)
        e->expected = g_strdup(hash);
    return strcmp(e->expected, hash) == 0;
}
