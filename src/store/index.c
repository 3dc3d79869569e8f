#include "store/index.h"

#include "formats/find.h"
#include "formats/results/import.h"

#if TR_HAVE_SQLITE
#include <glib/gstdio.h>
#include <sqlite3.h>

/* Counts up whenever the rows, or what is made of a file, change within a version. */
#define LAYOUT "3"

enum { COMMIT, PARENTS, WARNINGS, TEXTS };

/* A file's row holds its entries one after the other: this, the texts with their NULs, the numbers.
 */
typedef struct {
    int64_t setup, layout; /* rows of `spellings` */
    double date, committed, depth;
    uint32_t text_sizes[TEXTS]; /* 0 for NULL */
    uint32_t is_provisional;
} packed_entry;

enum { FIND_FILE, ADD_FILE, GET_SPELLING, FIND_SPELLING, ADD_SPELLING, STATEMENTS };
static const char *const SQL[STATEMENTS] = {
    [FIND_FILE] = "SELECT entries FROM files WHERE name = ? AND size = ? AND changed = ?",
    [ADD_FILE] = "INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?)",
    [GET_SPELLING] = "SELECT spelling FROM spellings WHERE id = ?",
    [FIND_SPELLING] = "SELECT id FROM spellings WHERE spelling = ?",
    [ADD_SPELLING] = "INSERT INTO spellings (spelling) VALUES (?)",
};
static const char SCHEMA[] =
    "PRAGMA page_size = 16384; PRAGMA mmap_size = 1073741824; BEGIN;"
    "CREATE TABLE IF NOT EXISTS files (name TEXT UNIQUE, size, changed, entries);"
    "CREATE TABLE IF NOT EXISTS spellings (id INTEGER PRIMARY KEY, spelling UNIQUE)";

typedef struct {
    char *path;
    sqlite3 *database;
    sqlite3_stmt *statements[STATEMENTS];
    GHashTable *setups, *layouts; /* by id */
    GHashTable *ids;              /* by setup or layout */
    bool is_broken;
} cache;

static cache open_cache(const tr_store *store)
{
    cache c = {g_build_filename(store->cache, "index-" TR_VERSION "-" LAYOUT ".sqlite", NULL),
               .setups = g_hash_table_new(NULL, NULL), .layouts = g_hash_table_new(NULL, NULL),
               .ids = g_hash_table_new(NULL, NULL)};
    c.is_broken = sqlite3_open(c.path, &c.database) != SQLITE_OK ||
                  sqlite3_exec(c.database, SCHEMA, NULL, NULL, NULL) != SQLITE_OK;
    for (size_t s = 0; !c.is_broken && s < STATEMENTS; s++)
        c.is_broken =
            sqlite3_prepare_v2(c.database, SQL[s], -1, &c.statements[s], NULL) != SQLITE_OK;
    return c;
}

static void close_cache(cache *c)
{
    for (size_t s = 0; s < STATEMENTS; s++)
        sqlite3_finalize(c->statements[s]);
    c->is_broken =
        c->is_broken || sqlite3_exec(c->database, "COMMIT", NULL, NULL, NULL) != SQLITE_OK;
    sqlite3_close(c->database);
    if (c->is_broken)
        g_remove(c->path);
    g_free(c->path);
    g_hash_table_unref(c->setups);
    g_hash_table_unref(c->layouts);
    g_hash_table_unref(c->ids);
}

static sqlite3_stmt *restart(const cache *c, int statement)
{
    sqlite3_reset(c->statements[statement]);
    return c->statements[statement];
}

static bool gives_row(cache *c, sqlite3_stmt *statement)
{
    int status = sqlite3_step(statement);
    c->is_broken |= status != SQLITE_ROW && status != SQLITE_DONE;
    return status == SQLITE_ROW;
}

static tr_str first_column(sqlite3_stmt *statement)
{
    const char *bytes = sqlite3_column_blob(statement, 0);
    return (tr_str){bytes ? bytes : "", (size_t)sqlite3_column_bytes(statement, 0)};
}

static sqlite3_stmt *for_file(const cache *c, int statement, const tr_found *file)
{
    sqlite3_stmt *s = restart(c, statement);
    sqlite3_bind_text(s, 1, strrchr(file->path, '/') + 1, -1, SQLITE_STATIC);
    sqlite3_bind_int64(s, 2, (int64_t)file->size_bytes);
    sqlite3_bind_int64(s, 3, file->changed_ns);
    return s;
}

static const void *recall_shape(cache *c, GHashTable *known, int64_t id, tr_ledger *ledger)
{
    const void *shape = g_hash_table_lookup(known, GSIZE_TO_POINTER(id));
    if (shape)
        return shape;
    sqlite3_stmt *s = restart(c, GET_SPELLING);
    sqlite3_bind_int64(s, 1, id);
    if (gives_row(c, s))
        shape = known == c->setups ? (const void *)tr_ledger_setup(ledger, first_column(s))
                                   : tr_ledger_layout(ledger, first_column(s), NULL);
    g_hash_table_insert(known, GSIZE_TO_POINTER(id), (void *)shape);
    return shape;
}

/* The next `size` bytes; NULL if there are fewer. */
static const char *take(tr_str *rest, size_t size)
{
    if (size > rest->size)
        return NULL;
    *rest = (tr_str){rest->at + size, rest->size - size};
    return rest->at - size;
}

static bool recall_entry(cache *c, tr_str *rest, tr_ledger *ledger)
{
    packed_entry p;
    const char *head = take(rest, sizeof p), *texts[TEXTS] = {0};
    if (!head)
        return false;
    memcpy(&p, head, sizeof p);
    for (size_t t = 0; t < TEXTS; t++) {
        size_t size = p.text_sizes[t];
        if (size > 0 && (!(texts[t] = take(rest, size)) || texts[t][size - 1] != '\0'))
            return false;
    }
    tr_entry entry = {{texts[COMMIT],
                       p.date,
                       {p.committed, p.depth},
                       p.is_provisional,
                       texts[PARENTS],
                       texts[WARNINGS]},
                      recall_shape(c, c->setups, p.setup, ledger),
                      recall_shape(c, c->layouts, p.layout, ledger)};
    const char *numbers =
        entry.setup && entry.layout ? take(rest, entry.layout->size * sizeof(double)) : NULL;
    if (numbers)
        tr_ledger_add(ledger, entry, numbers);
    return numbers;
}

static bool recall(cache *c, const tr_found *file, tr_ledger *ledger)
{
    guint before = ledger->entries->len;
    if (c->is_broken || !gives_row(c, for_file(c, FIND_FILE, file)))
        return false;
    for (tr_str rest = first_column(c->statements[FIND_FILE]); rest.size > 0 && !c->is_broken;)
        c->is_broken |= !recall_entry(c, &rest, ledger);
    if (c->is_broken)
        g_array_set_size(ledger->entries, before);
    return !c->is_broken;
}

static int64_t id_of(cache *c, GBytes *spelling)
{
    int64_t id = (int64_t)GPOINTER_TO_SIZE(g_hash_table_lookup(c->ids, spelling));
    for (int statement = FIND_SPELLING; id == 0 && statement <= ADD_SPELLING; statement++) {
        size_t size = 0;
        const void *bytes = g_bytes_get_data(spelling, &size);
        sqlite3_stmt *s = restart(c, statement);
        sqlite3_bind_blob64(s, 1, bytes ? bytes : "", size, SQLITE_STATIC);
        id = gives_row(c, s)             ? sqlite3_column_int64(s, 0)
             : statement == ADD_SPELLING ? sqlite3_last_insert_rowid(c->database)
                                         : 0;
    }
    g_hash_table_insert(c->ids, spelling, GSIZE_TO_POINTER(id));
    return id;
}

static void remember(cache *c, const tr_found *file, const tr_ledger *ledger, size_t first)
{
    g_autoptr(GString) row = g_string_new(NULL);
    for (size_t e = first; !c->is_broken && e < ledger->entries->len; e++) {
        const tr_entry *entry = tr_ledger_entry(ledger, e);
        const tr_stamp *stamp = &entry->stamp;
        packed_entry p = {id_of(c, entry->setup->spelling),
                          id_of(c, entry->layout->spelling),
                          stamp->date,
                          stamp->lineage.committed,
                          stamp->lineage.depth,
                          .is_provisional = stamp->is_provisional};
        const char *texts[TEXTS] = {stamp->commit, stamp->parents, stamp->warnings};
        for (size_t t = 0; t < TEXTS; t++)
            p.text_sizes[t] = texts[t] ? (uint32_t)strlen(texts[t]) + 1 : 0;
        g_string_append_len(row, (const char *)&p, sizeof p);
        for (size_t t = 0; t < TEXTS; t++)
            g_string_append_len(row, texts[t], p.text_sizes[t]);
        g_string_append_len(row, (const char *)tr_entry_numbers(ledger, entry, 0),
                            (gssize)(entry->layout->size * sizeof(double)));
    }
    if (c->is_broken)
        return;
    sqlite3_bind_blob64(for_file(c, ADD_FILE, file), 4, row->str, row->len, SQLITE_STATIC);
    gives_row(c, c->statements[ADD_FILE]);
}

static bool read_files(const tr_store *store, const GArray *files, tr_ledger *ledger,
                       GError **error)
{
    cache c = open_cache(store);
    bool ok = true;
    for (size_t f = 0; ok && f < files->len; f++) {
        const tr_found *file = &g_array_index(files, tr_found, f);
        size_t first = ledger->entries->len;
        if (!recall(&c, file, ledger) && (ok = tr_import_stored(ledger, file->path, error)))
            remember(&c, file, ledger, first);
    }
    close_cache(&c);
    return ok;
}
#else
static bool read_files(const tr_store *store G_GNUC_UNUSED, const GArray *files, tr_ledger *ledger,
                       GError **error)
{
    bool ok = true;
    for (size_t f = 0; ok && f < files->len; f++)
        ok = tr_import_stored(ledger, g_array_index(files, tr_found, f).path, error);
    return ok;
}
#endif

/* Two writers at the turn of a month may each have stored the same file. */
bool tr_store_read(tr_store *store, tr_ledger *ledger, tr_notes *notes, GError **error)
{
    g_autoptr(GArray) files = tr_store_list(store, error);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) distinct = g_array_new(false, false, sizeof(tr_found));
    for (size_t f = 0; files && f < files->len; f++)
        if (g_hash_table_add(names, strrchr(g_array_index(files, tr_found, f).path, '/') + 1))
            g_array_append_val(distinct, g_array_index(files, tr_found, f));
    if (store->lock < 0)
        tr_note(notes, "no index is kept, since %s cannot be written", store->cache);
    return files && read_files(store, distinct, ledger, error);
}
