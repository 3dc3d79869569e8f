/* Letters between the processes of a team.
 *
 * A letter to the sender's own process is read at once, and the others in the next delivery. So one
 * process needs no buffer, and runs the same code as many. The result must not depend on the order
 * of the letters, except that those from one sender to one receiver keep theirs. */
#pragma once

#include "data/trace/team.h"

/** It may send further letters. `letter` lasts only until it returns. */
typedef void tr_letter_reader(void *data, const void *letter);

typedef struct {
    const tr_team *team;
    tr_letter_reader *read;
    void *data;
    /* For each process, bags of int64_t: each letter's length in words, and then the letter. */
    GQueue *outboxes;
} tr_mail;

tr_mail tr_mail_new(const tr_team *team, tr_letter_reader *read, void *data);
void tr_mail_clear(tr_mail *mail);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(tr_mail, tr_mail_clear)

void tr_mail_send(tr_mail *mail, size_t process, const void *letter, size_t bytes);

/** Reads the first bag that each other process has for this one. So the letters never take twice
 *  their memory. All processes call it together. False, on all of them, if nobody had any left. */
bool tr_mail_deliver(tr_mail *mail);

/** Delivers until no letter is left, nor any answer to one. */
void tr_mail_settle(tr_mail *mail);
