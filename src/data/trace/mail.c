#include "data/trace/mail.h"

#include <string.h>

/* The bags that one process gets in a delivery have about this many words together. */
enum { DELIVERY_WORDS = 1 << 19, MIN_BAG_WORDS = 1 << 10 };

static GArray *new_bag(void)
{
    return g_array_new(false, true, sizeof(int64_t));
}

static void free_bag(void *bag)
{
    g_array_unref(bag);
}

tr_mail tr_mail_new(const tr_team *team, tr_letter_reader *read, void *data)
{
    return (tr_mail){team, read, data, g_new0(GQueue, tr_team_size(team))};
}

void tr_mail_clear(tr_mail *mail)
{
    for (size_t p = 0; mail->outboxes && p < tr_team_size(mail->team); p++)
        g_queue_clear_full(&mail->outboxes[p], free_bag);
    g_clear_pointer(&mail->outboxes, g_free);
}

void tr_mail_send(tr_mail *mail, size_t process, const void *letter, size_t bytes)
{
    if (!mail->team || process == mail->team->self) {
        mail->read(mail->data, letter);
        return;
    }
    GArray *bag = g_queue_peek_tail(&mail->outboxes[process]);
    if (!bag || bag->len >= MAX(DELIVERY_WORDS / mail->team->size, MIN_BAG_WORDS))
        g_queue_push_tail(&mail->outboxes[process], bag = new_bag());
    guint start = bag->len, words = (guint)((bytes + sizeof(int64_t) - 1) / sizeof(int64_t));
    g_array_set_size(bag, start + 1 + words);
    g_array_index(bag, int64_t, start) = words;
    memcpy(&g_array_index(bag, int64_t, start + 1), letter, bytes);
}

bool tr_mail_deliver(tr_mail *mail)
{
    if (!mail->team)
        return false;
    g_autoptr(GArray) inbox = new_bag();
    g_autofree GArray **bags = g_new(GArray *, mail->team->size);
    for (size_t p = 0; p < mail->team->size; p++)
        bags[p] = g_queue_pop_head(&mail->outboxes[p]);
    bool has_any = mail->team->exchange(bags, inbox);
    for (size_t p = 0; p < mail->team->size; p++)
        g_clear_pointer(&bags[p], g_array_unref);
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
