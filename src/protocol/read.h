/* read.h: the jobs that turn granted files into tables. A file crosses as its number among the
 * worker's descriptors, where those lent later follow the granted ones; -1 is none. */
#pragma once
#include "protocol/message.h"

typedef struct {
    gint64 fd;
    gint64 log_fd;
    gint64 named; /* its number among the files granted by name, if it has no descriptor */
    gint64 size;
    const char *label;
    const char *member; /* its name, if the file is an archive that holds it */
    const char *kind, *part;
    json_object *partition;
} SmewGrantedFile;
SMEW_DECLARE_MESSAGE(SmewGrantedFile)

/* As SmewInput in sql-worker/read/reader.h. */
typedef struct {
    const char *kind;
    const char *name;
    const char *part;
    gboolean merged;
    json_object *options;
    GArray *files;      /* of SmewGrantedFile */
    json_object *facts; /* of an earlier load of this version, or NULL */
} SmewReading;
SMEW_DECLARE_MESSAGE(SmewReading)

typedef enum {
    SMEW_INSPECT_OUTLINE, /* the reader's cheap look */
    SMEW_INSPECT_COLUMNS, /* even of a format that has parts */
    SMEW_INSPECT_OVERLAP, /* of two files, as in sql-worker/read/versions.h */
    SMEW_INSPECT_CELLS,   /* as in sql-worker/read/peek.h */
} SmewInspectDepth;

typedef struct {
    SmewReading reading;
    SmewInspectDepth depth;
    gint64 offset, limit; /* in rows, for the cells */
} SmewInspectJob;
SMEW_DECLARE_MESSAGE(SmewInspectJob)

typedef struct {
    json_object *found;
} SmewInspection;
SMEW_DECLARE_MESSAGE(SmewInspection)

/* Looks at a file, and creates no table. */
SMEW_DECLARE_JOB(inspect, SmewInspectJob, SmewInspection)

typedef struct {
    const char *target;
    const char *database;
    const char *schema;
    gboolean copy; /* it must be a table that needs no file afterwards */
    const char *view_sql;
    gint64 snapshot;
    gint64 earlier; /* a snapshot from before the file grew, if that is all it did */
    SmewReading reading;
    gboolean is_last; /* of this call: the readers let go of their locks and buffers */
} SmewMountJob;
SMEW_DECLARE_MESSAGE(SmewMountJob)

typedef struct {
    json_object *facts; /* as in sql-worker/read/reader.h, with `columns` */
} SmewFacts;
SMEW_DECLARE_MESSAGE(SmewFacts)

/* Creates `target`: from the snapshot, or else from `view_sql`, or else by reading. It takes the
 * place of a view, a step or text read in place. */
SMEW_DECLARE_JOB(mount, SmewMountJob, SmewFacts)

/* How many copies a locked worker can still be lent. */
enum { SMEW_SPARE_DESCRIPTORS = 32 };

/* Takes the sealed copy that comes with the job, if one does, as its next descriptor. */
SMEW_DECLARE_JOB(lend, SmewNothing, SmewNothing)

#define SMEW_SNAPSHOT_FILE "snapshot.duckdb"

typedef struct {
    SmewReading reading;
    gboolean may_grow; /* then the facts get the `checksum` of their `whole_bytes` */
} SmewSnapshotJob;
SMEW_DECLARE_MESSAGE(SmewSnapshotJob)

/* Writes a snapshot of the table, as that file in the private folder. */
SMEW_DECLARE_JOB(snapshot, SmewSnapshotJob, SmewFacts)

/* The same for a mounted step, whose quoted name is `sql`. */
SMEW_DECLARE_JOB(save, SmewSql, SmewNothing)

typedef struct {
    gboolean copies;
    gboolean may_borrow; /* it keeps spare descriptors */
} SmewLockJob;
SMEW_DECLARE_MESSAGE(SmewLockJob)

/* Locks the engine to the granted files or, with `copies`, the process to none. */
SMEW_DECLARE_JOB(lock, SmewLockJob, SmewNothing)
