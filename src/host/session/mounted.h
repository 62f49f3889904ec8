/* mounted.h: what a session is made of, shared by session.c and mounted.c, which loads its worker.
 */
#pragma once
#include "host/catalog/opened.h"
#include "host/session/session.h"

struct SmewSession {
    SmewAccess access;
    SmewSessionOptions options;
    GPtrArray *wanted;
    GPtrArray *opened;  /* of SmewOpened, one for each of `wanted` */
    GArray *snapshots;  /* of int, likewise: a descriptor, or -1 */
    char *signature;    /* which tables a worker holds */
    char *version;      /* and which versions of them; NULL when that is not known */
    SmewWorker *worker; /* NULL once it is not to be used again */
    json_object *facts, *notes;
    gint64 deadline;
};

/* Opens the files, and takes a resting worker that holds them or else loads a new one. */
gboolean smew_session_mount(SmewSession *session, GError **error);

/* Closes the files, and ends the worker if it is still there. */
void smew_session_unmount(SmewSession *session);

/* Fails if a file has changed since it was opened. `read_now` counts only the files that each query
 * reads again. */
gboolean smew_session_check_files(const SmewSession *session, gboolean read_now, GError **error);

/* Removes the snapshots in use, and gives whether there were any. */
gboolean smew_session_discard_snapshots(SmewSession *session);
