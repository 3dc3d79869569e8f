#include "measure/lab.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <unistd.h>

#include "measure/command_files.h"
#include "measure/program.h"

enum { HASH_BITS = 28 };

tr_lab *tr_lab_new(const char *folder, bool is_alone, tr_notes *notes)
{
    tr_lab *lab = g_new(tr_lab, 1);
    *lab = (tr_lab){.folder = g_canonicalize_filename(folder, NULL),
                    .given = g_strdup(folder),
                    .is_alone = is_alone,
                    .machine = tr_machine_new(),
                    .checkout = tr_checkout_here(),
                    .notes = notes,
                    .programs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                      (GDestroyNotify)tr_program_free),
                    .hashes = tr_file_hashes_new(),
                    .load = {.busy = NAN},
                    .locks = -1};
    return lab;
}

void tr_lab_free(tr_lab *lab)
{
    g_free(lab->folder);
    g_free(lab->given);
    g_free(lab->directory);
    tr_machine_free(lab->machine);
    tr_checkout_clear(&lab->checkout);
    g_hash_table_unref(lab->programs);
    tr_file_hashes_free(lab->hashes);
    g_clear_pointer(&lab->submitted, tr_fingerprint_free);
    if (lab->locks >= 0)
        close(lab->locks);
    g_free(lab);
}

static off_t hash_of(const char *text)
{
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    hash[HASH_BITS / 4] = '\0';
    return g_ascii_strtoll(hash, NULL, 16);
}

/* The locks are on one empty file, in which a benchmark has a range and each of its cases a byte of
 * that. The kernel drops them however the process ends. */
static struct flock lock_for(const char *case_name, const char *purpose, bool with_all_cases)
{
    g_autofree char *benchmark = g_path_get_dirname(case_name),
                    *range = g_strconcat(purpose, " ", benchmark, NULL);
    return (struct flock){.l_type = F_WRLCK,
                          .l_start = hash_of(range) << HASH_BITS |
                                     (with_all_cases ? 0 : hash_of(case_name)),
                          .l_len = with_all_cases ? 1 << HASH_BITS : 1};
}

static bool fail_as_taken(const tr_lab *lab, const char *name, GError **error)
{
    return tr_fail(
        error, TR_ERROR_USAGE,
        "another treering is measuring %s into %s; wait for it, or choose another folder", name,
        lab->given);
}

/* A file system that has no locks is used without. */
bool tr_lab_lock(tr_lab *lab, const char *case_name, const char *purpose, bool with_all_cases,
                 GError **error)
{
    g_autofree char *work = g_build_filename(lab->folder, ".work", NULL),
                    *path = g_build_filename(work, ".locks", NULL),
                    *benchmark = g_path_get_dirname(case_name);
    if (lab->locks < 0 && g_mkdir_with_parents(work, 0777) == 0)
        lab->locks = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    struct flock lock = lock_for(case_name, purpose, with_all_cases);
    return fcntl(lab->locks, F_OFD_SETLK, &lock) == 0 || (errno != EAGAIN && errno != EACCES) ||
           fail_as_taken(lab, with_all_cases ? benchmark : case_name, error);
}

static bool is_taken(const tr_lab *lab, struct flock lock)
{
    return fcntl(lab->locks, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

bool tr_lab_require_unlocked(const tr_lab *lab, const char *case_name, const char *purpose,
                             GError **error)
{
    return !is_taken(lab, lock_for(case_name, purpose, false)) ||
           fail_as_taken(lab, case_name, error);
}

bool tr_lab_is_shared(const tr_lab *lab)
{
    return is_taken(lab, (struct flock){.l_type = F_WRLCK});
}

char *tr_lab_shown(const tr_lab *lab, const char *name)
{
    return g_build_filename(lab->given, name, NULL);
}

char *tr_lab_path(const tr_lab *lab, const char *path)
{
    return tr_path_from(lab->directory, path);
}

char *tr_case_folder(const tr_lab *lab, const tr_case *c, const char *kind)
{
    return g_strdup_printf("%s/.%s/%s", lab->folder, kind, c->name);
}

char *tr_trial_path(const tr_lab *lab, const tr_case *c, int repetition, const char *name)
{
    g_autofree char *all = tr_case_folder(lab, c, "work");
    return g_strdup_printf("%s/r%d%s%s", all, repetition, name ? "/" : "", name ? name : "");
}

char *tr_trial_log(const tr_lab *lab, const tr_case *c, int repetition)
{
    return tr_trial_path(lab, c, repetition, "log.txt");
}

char *tr_record_path(const tr_lab *lab, const tr_case *c, int repetition)
{
    return g_strdup_printf("%s/%s.r%d.json", lab->folder, c->name, repetition);
}
