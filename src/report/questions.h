/* What the script of a page may ask under `treering serve`; web/src/base/ask.ts is the other end.
 *
 * A question is a name and a JSON object. Whoever has the token can send any, so an answerer checks
 * every member, bounds its work, and takes no path and no option from it. Questions are answered
 * one at a time, on one thread, in a context that Ctrl-C cancels. */
#pragma once

#include "base/json.h"
#include "report/page.h"

/** Fills the open JSON object of `answer`, with the functions that fill a page's. Notes on the
 *  answer become its member "notes", and the message of an error is shown in the view. */
typedef bool tr_answerer(tr_page *answer, void *data, const tr_json *question, GError **error);

/** Makes this a page that is served, before anything is added to it. */
void tr_page_take_questions(tr_page *page);

static inline bool tr_page_is_served(const tr_page *page)
{
    return page->questions;
}

/** Lets a served page ask `name`. The page takes over `data` if there is a `free`. All that the
 *  analysis keeps, also for its run only, lives as long as there are questions. */
void tr_page_offer(tr_page *page, const char *name, tr_answerer *answerer, void *data,
                   GDestroyNotify free);

/** The answer to the JSON text `question`, as tr_page_pack gives it. */
GBytes *tr_page_answer(const tr_page *page, const char *name, GString *question, GError **error);
