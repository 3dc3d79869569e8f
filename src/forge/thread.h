/* A pull request or a merge request, and where CI says that it is. */
#pragma once

#include "forge/api.h"

typedef struct {
    tr_api api;           /* its token is NULL until tr_sign_in has found one */
    char *project;        /* the path of its repository in the API: "/repos/team/app" */
    char *commit;         /* for the status; may be NULL */
    char *status_project; /* that has the pipeline, which on GitLab may be a fork */
    gint64 pipeline;      /* on GitLab, the one that gets the status; or 0 */
    char *author;         /* whom the token stands for; NULL for a bot that cannot ask */
    int number;
} tr_thread;

/** What the user says; NULL, 0 and -1 leave it to the variables of CI. */
typedef struct {
    int service;
    const char *url, *repository, *commit;
    int number;
} tr_thread_hints;

tr_service tr_find_service(tr_thread_hints hints);

tr_thread *tr_find_thread(tr_thread_hints hints, GError **error);
void tr_thread_free(tr_thread *thread);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tr_thread, tr_thread_free)
