/* Who had a window's lock before whom. No record says so, and MPI may grant a lock as late as the
 * unlocking. So the epochs are taken in the order in which they end, and each depends on the last
 * one before it that it conflicts with. */
#include "analysis/waits/matcher.h"

static int by_window_and_end(const void *left, const void *right)
{
    const tr_lock_epoch *a = left, *b = right;
    if (a->window != b->window)
        return a->window < b->window ? -1 : 1;
    if (a->unlocking.to != b->unlocking.to)
        return a->unlocking.to < b->unlocking.to ? -1 : 1;
    if (a->unlock.track != b->unlock.track)
        return a->unlock.track < b->unlock.track ? -1 : 1;
    return (a->lock > b->lock) - (a->lock < b->lock);
}

static bool are_in_conflict(const tr_lock_epoch *a, const tr_lock_epoch *b)
{
    return (a->is_exclusive || b->is_exclusive) && a->unlock.track != b->unlock.track &&
           (a->target == b->target || a->target == TR_NO_RANK || b->target == TR_NO_RANK);
}

/* A holder may be slow to return from its unlocking, and so seem to end after its successor. */
static bool was_locking_while_released(const tr_lock_epoch *epoch, const tr_lock_epoch *other)
{
    return tr_window_holds(epoch->locking, other->unlocking.from);
}

static void offer_release(tr_matcher *m, const tr_lock_epoch *waiter, const tr_lock_epoch *holder)
{
    tr_linker_offer(&m->linker,
                    &(tr_offer){waiter->unlock, holder->unlock, holder->unlocking.from,
                                TR_LOCK_CONTENTION, .is_optional = true, .start = waiter->lock});
}

/* `epochs` are those of one window. */
static void match_window(tr_matcher *m, const tr_lock_epoch *epochs, size_t count)
{
    size_t after_exclusive = 0; /* a shared lock conflicts with nothing from there on */
    for (size_t i = 0; i < count; i++) {
        const tr_lock_epoch *own = &epochs[i];
        for (size_t k = own->is_exclusive ? i : after_exclusive;
             k-- > 0 && epochs[k].unlocking.to > own->locking.from;) {
            if (!are_in_conflict(own, &epochs[k]))
                continue;
            if (!was_locking_while_released(&epochs[k], own)) {
                offer_release(m, own, &epochs[k]);
                break;
            }
            offer_release(m, &epochs[k], own);
        }
        after_exclusive = own->is_exclusive ? i + 1 : after_exclusive;
    }
}

void tr_match_window_locks(tr_matcher *m)
{
    tr_mail_settle(&m->epoch_mail);
    g_autoptr(GArray) all = g_steal_pointer(&m->epochs);
    g_array_sort(all, by_window_and_end);
    const tr_lock_epoch *epochs = (tr_lock_epoch *)(void *)all->data;
    for (size_t first = 0, end = 0; first < all->len; first = end) {
        while (end < all->len && epochs[end].window == epochs[first].window)
            end++;
        match_window(m, epochs + first, end - first);
    }
}
