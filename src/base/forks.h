/* Lets a program fork while another of its threads is in a call.
 *
 * GLib has a few process-wide locks, such as that of interned strings. A child that is forked while
 * one is held hangs at its first use of it. So a fork first makes the working threads pause at
 * their next check for cancellation, where they hold none. It cannot tell those from threads that
 * wait for input or for each other, which hold none either, so it gives them all a fixed time. */
#pragma once

/** Bracket each call of the library. */
void tr_call_begins(void);
void tr_call_ends(void);

/** Returns at once, unless a fork is waiting. */
void tr_yield_to_fork(void);
