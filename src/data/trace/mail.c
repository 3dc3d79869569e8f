#include "data/trace/mail.h"

#include <string.h>

static GArray *new_box(void)
{
    return g_array_new(false, true, sizeof(int64_t));
}

tr_mail tr_mail_new(const tr_team *team, tr_letter_reader *read, void *data)
{
    tr_mail mail = {team, read, data, g_new(GArray *, tr_team_size(team))};
    for (size_t p = 0; p < tr_team_size(team); p++)
        mail.outboxes[p] = new_box();
    return mail;
}

void tr_mail_clear(tr_mail *mail)
{
    for (size_t p = 0; mail->outboxes && p < tr_team_size(mail->team); p++)
        g_array_unref(mail->outboxes[p]);
    g_clear_pointer(&mail->outboxes, g_free);
}

void tr_mail_send(tr_mail *mail, size_t process, const void *letter, size_t bytes)
{
    if (!mail->team || process == mail->team->self) {
        mail->read(mail->data, letter);
        return;
    }
    GArray *box = mail->outboxes[process];
    guint start = box->len, words = (guint)((bytes + sizeof(int64_t) - 1) / sizeof(int64_t));
    g_array_set_size(box, start + 1 + words);
    g_array_index(box, int64_t, start) = words;
    memcpy(&g_array_index(box, int64_t, start + 1), letter, bytes);
}

bool tr_mail_deliver(tr_mail *mail)
{
    if (!mail->team)
        return false;
    g_autoptr(GArray) inbox = new_box();
    bool has_any = mail->team->exchange(mail->outboxes, inbox);
    for (size_t p = 0; p < mail->team->size; p++)
        g_free(g_array_steal(mail->outboxes[p], NULL));
    for (size_t at = 0; at < inbox->len; at += 1 + (size_t)g_array_index(inbox, int64_t, at))
        mail->read(mail->data, &g_array_index(inbox, int64_t, at + 1));
    return has_any;
}

void tr_mail_settle(tr_mail *mail)
{
    bool has_more = true;
    while (has_more)
        has_more = tr_mail_deliver(mail);
}
