/* Any analysis of the command line, run inside your program.
 *
 * A task is a command, such as "scaling" or "trace waits", and the words that would follow it.
 * `treering COMMAND --help` lists them, so new analyses and options need no new functions. The
 * commands that measure programs or post comments are not among them. Four are only here:
 *
 *   read        keeps its input, after all options, for tr_task_take_study; has --keep-ranks
 *   metadata    a row for each run, and a column for each key
 *   metrics     a row for each metric
 *   comparison  shows again what `treering compare -o FILE.json` has stored
 *
 * Each task has a context of its own, so tasks in several threads overlap. */
#ifndef TREERING_TASK_H
#define TREERING_TASK_H

#include <stdbool.h>

#include <treering/analysis.h>
#include <treering/study.h>

typedef struct tr_task tr_task;

TR_API tr_task *tr_task_new(const char *command);
TR_API void tr_task_free(tr_task *task); /**< Accepts NULL. Frees all that the task lent out. */

/** Appends an option, its value or a path. No shell is involved, so nothing needs quotes. */
TR_API void tr_task_add_word(tr_task *task, const char *word);

/** Appends a study where the path of a profile could stand; it must outlive the task's run.
 *  `runs` and `nodes` have a flag for each of the study's, to say which count, or are NULL for all.
 *  A node that is left out goes as under --filter. */
TR_API void tr_task_add_study(tr_task *task, const tr_study *study, const bool *runs,
                              const bool *nodes);

/** Runs the task, once. Files after -o are written as on the command line. */
TR_API TR_MUST_USE tr_status tr_task_run(tr_task *task, tr_error *err);

/** In place of tr_task_run: only computes what `form` needs, for tr_task_analysis. It prints
 * nothing and writes no result, whatever -o and --format say. */
TR_API TR_MUST_USE tr_status tr_task_prepare(tr_task *task, tr_form form, tr_error *err);

/** The task's context, in which to set its threads and its progress. */
TR_API tr_context *tr_task_context(tr_task *task);

/** Makes tr_task_run end soon with TR_CANCELLED. Safe in any thread, and in a signal handler. */
TR_API void tr_task_cancel(tr_task *task);

/** The analysis, to render in further forms; NULL unless the task has run without an error. */
TR_API const tr_analysis *tr_task_analysis(const tr_task *task);

/** The table that `--format csv` would print. NULL if the command has none, or if --format or -o
 *  turned it into text. */
TR_API const tr_result *tr_task_result(const tr_task *task);

/** What the command would have printed besides: text, JSON or SVG. Never NULL. */
TR_API const char *tr_task_output(const tr_task *task);

/** What a user should know about the result, a line each; NULL after the last. */
TR_API const char *tr_task_note(const tr_task *task, size_t index);

/** The study that "read" made, which the caller then frees; or NULL. */
TR_API tr_study *tr_task_take_study(tr_task *task);

#endif
