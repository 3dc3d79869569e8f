#include "measure/lab.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <unistd.h>

#include "measure/command_files.h"
#include "measure/program.h"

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

/* Each lock is on one byte of the same empty file, so that thousands take one descriptor. The
 * kernel drops them however the process ends. A file system that has no locks is used without. */
bool tr_lab_lock(tr_lab *lab, const tr_case *c, const char *purpose, GError **error)
{
    g_autofree char *work = g_build_filename(lab->folder, ".work", NULL),
                    *path = g_build_filename(work, ".locks", NULL),
                    *name = g_strconcat(purpose, " ", c->name, NULL),
                    *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, name, -1);
    if (lab->locks < 0 && g_mkdir_with_parents(work, 0777) == 0)
        lab->locks = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    hash[15] = '\0'; /* 60 bits */
    struct flock byte = {.l_type = F_WRLCK, .l_start = g_ascii_strtoll(hash, NULL, 16), .l_len = 1};
    if (fcntl(lab->locks, F_OFD_SETLK, &byte) == 0 || (errno != EAGAIN && errno != EACCES))
        return true;
    return tr_fail(
        error, TR_ERROR_USAGE,
        "another treering is measuring %s into %s; wait for it, or choose another folder", c->name,
        lab->given);
}

bool tr_lab_is_shared(const tr_lab *lab)
{
    struct flock all = {.l_type = F_WRLCK};
    return fcntl(lab->locks, F_OFD_GETLK, &all) == 0 && all.l_type != F_UNLCK;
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
