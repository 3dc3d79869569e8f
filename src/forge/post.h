/* What is posted to a thread, once signed in. */
#pragma once

#include "forge/thread.h"

/** The most bytes that a comment may surely have. */
size_t tr_comment_limit(tr_service service);

/** Looks for an earlier comment of ours that starts with `marker`. */
bool tr_has_comment(const tr_thread *thread, const char *marker, bool *exists, GError **error);

/** Replaces our earlier comment that starts with the same line as `body`, or else adds one. Returns
 * its page, as a new text that is empty if the service names none. */
char *tr_post_comment(const tr_thread *thread, const char *body, GError **error);

/** Sets the status `name` of the thread's commit. It links to `page`, or to the job if that is NULL
 * or empty. */
bool tr_post_status(const tr_thread *thread, const char *name, bool has_failed,
                    const char *description, const char *page, GError **error);

/** Uploads a picture to GitLab. Returns a new text: the URL by which its comments can show it. */
char *tr_post_picture(const tr_thread *thread, const char *name, GBytes *picture, GError **error);
