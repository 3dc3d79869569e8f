/* What all trials share that leave their records in one folder. */
#pragma once

#include "formats/checkout.h"
#include "measure/file_hashes.h"
#include "measure/fingerprint.h"
#include "measure/load.h"
#include "measure/machine.h"
#include "measure/plan.h"

typedef struct {
    char *folder;    /* of the records; absolute */
    char *given;     /* the same, as the user wrote it */
    char *directory; /* in which the programs run; absolute, or NULL for the current one */
    bool is_alone;   /* no other trial runs at the same time, so a new file there is this one's */
    /* The programs keep our standard streams and terminal, so there is no log and no figure. */
    bool is_attached;
    bool is_quiet; /* nothing is told while a program runs */
    tr_machine *machine;
    tr_checkout checkout;
    tr_notes *notes; /* borrowed */

    /* The rest is for src/measure. */
    GHashTable *programs; /* of tr_program */
    tr_file_hashes *hashes;
    tr_fingerprint *submitted; /* in a job, that of its case when it was submitted; or NULL */
    tr_load_watch load;
    int locks; /* a file's descriptor, or -1 */
} tr_lab;

tr_lab *tr_lab_new(const char *folder, bool is_alone, tr_notes *notes);
void tr_lab_free(tr_lab *lab);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_lab, tr_lab_free)

/** Takes a lock for one `purpose` on a case, or on all cases of its benchmark, until the lab is
 * freed. Fails if another lab has it. */
bool tr_lab_lock(tr_lab *lab, const char *case_name, const char *purpose, bool with_all_cases,
                 GError **error);

/** Fails in the same way, but takes no lock. The lab has to have some lock already. */
bool tr_lab_require_unlocked(const tr_lab *lab, const char *case_name, const char *purpose,
                             GError **error);

/** Whether another lab has a lock in the same folder. */
bool tr_lab_is_shared(const tr_lab *lab);

/* Each of these returns a new text. */

/** A file below the lab's folder, for a message. */
char *tr_lab_shown(const tr_lab *lab, const char *name);

/** A path as the programs mean it, made absolute. */
char *tr_lab_path(const tr_lab *lab, const char *path);

/** The hidden folder, for `kind` "work" or "jobs", of the case's logs and other files. */
char *tr_case_folder(const tr_lab *lab, const tr_case *c, const char *kind);

/** The file or folder `name` among those of one run, such as "probe"; NULL for their folder. */
char *tr_trial_path(const tr_lab *lab, const tr_case *c, int repetition, const char *name);

/** The file that has a run's output. */
char *tr_trial_log(const tr_lab *lab, const tr_case *c, int repetition);

char *tr_record_path(const tr_lab *lab, const tr_case *c, int repetition);
