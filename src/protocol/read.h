/* read.h: the jobs that turn granted files into tables. A descriptor crosses as its index among the
 * worker's readable grants, or as -1 for none. */
#pragma once
#include "protocol/message.h"

typedef struct {
    gint64 fd;
    gint64 log_fd;
    const char *label;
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

typedef struct {
    SmewReading reading;
    gboolean columns; /* even of a format that has parts */
} SmewInspectJob;
SMEW_DECLARE_MESSAGE(SmewInspectJob)

typedef struct {
    json_object *found; /* {parts} or {columns} */
} SmewInspection;
SMEW_DECLARE_MESSAGE(SmewInspection)

/* The reader's cheap look at one file. */
SMEW_DECLARE_JOB(inspect, SmewInspectJob, SmewInspection)

typedef struct {
    gint64 index; /* its place among the facts */
    const char *target;
    const char *database;
    const char *schema;
    gboolean copy; /* it must be a table that needs no file afterwards */
    const char *view_sql;
    gint64 snapshot;
    SmewReading reading;
} SmewMountJob;
SMEW_DECLARE_MESSAGE(SmewMountJob)

/* Creates `target`: from `view_sql`, or else from the snapshot, or else by reading. */
SMEW_DECLARE_JOB(mount, SmewMountJob, SmewNothing)

typedef struct {
    const char *version;
} SmewFactsJob;
SMEW_DECLARE_MESSAGE(SmewFactsJob)

typedef struct {
    char *version; /* the first that it was told */
    json_object *tables;
} SmewFacts;
SMEW_DECLARE_MESSAGE(SmewFacts)

/* What is known of each mounted table, with its `columns`. */
SMEW_DECLARE_JOB(facts, SmewFactsJob, SmewFacts)

/* Writes a snapshot of the table, as snapshot.duckdb in the private folder. */
SMEW_DECLARE_JOB(snapshot, SmewReading, SmewNothing)

typedef struct {
    gboolean copies;
} SmewLockJob;
SMEW_DECLARE_MESSAGE(SmewLockJob)

/* Locks the engine to the granted files or, with `copies`, the process to none. */
SMEW_DECLARE_JOB(lock, SmewLockJob, SmewNothing)
