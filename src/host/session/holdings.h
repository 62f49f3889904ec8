/* holdings.h: the tables that a worker keeps from one call to the next.
 *
 * A locked worker can open no further file. So a call that needs more of it lends it sealed copies
 * in memory, if the files are small, and otherwise gets a new worker. */
#pragma once
#include "host/session/mounted.h"

/* Gives the session a resting worker that shares a table with it and can be lent the rest, and the
 * facts of the tables that are there. FALSE if there is none. */
gboolean smew_holdings_adopt(SmewSession *session);

/* Gives it a new worker that may read `loan`, which is moved. */
gboolean smew_holdings_start(SmewSession *session, SmewLoan *loan, GError **error);

/* What the session's worker may read. Borrowed. */
SmewLoan *smew_holdings_loan(const SmewSession *session);

/* Lends a copy of each file that was added to that loan since the worker last got any. */
gboolean smew_holdings_lend(SmewSession *session, GError **error);

/* Lets the session's worker rest, with all that is now in it. */
void smew_holdings_keep(SmewSession *session);
