/* guess.h: a session that is opened while the gate is at work, over the table that the query seems
 * to read. It gets no SQL unless the gate names that very table. */
#pragma once
#include "host/session/session.h"

typedef struct {
    SmewTables *tables;
    const char *sql;
    const SmewSessionOptions *options; /* may be NULL */
    const SmewTable *table;            /* NULL until there is a guess */
    SmewSession *session;
    GError *failure;
} SmewGuess;

/* Takes a SmewGuess. It opens only merged Parquet files, which load without being read whole. */
void smew_guess_open(gpointer data);

/* Whether `wanted` is just its table. */
gboolean smew_guess_is_right(const SmewGuess *guess, const GPtrArray *wanted);

/* What smew_session_open() gave for that table. */
SmewSession *smew_guess_take(SmewGuess *guess, GError **error);

void smew_guess_clear(SmewGuess *guess);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SmewGuess, smew_guess_clear)
