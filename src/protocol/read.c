#include "protocol/read.h"

#include "protocol/documents.h"

static const char *const depths[] = {"outline", "columns", "overlap", "cells", NULL};

static const SmewShape inspection[] = {
    {SMEW_OBJECTS("parts", SMEW_FIELDS({SMEW_FIELD("name", TEXT)}, {SMEW_FIELD("schema", TEXT)}))},
    {SMEW_FIELD("columns", TEXT), .is_list = TRUE},
    {SMEW_OBJECTS("live", SMEW_FIELDS({SMEW_FIELD("path", TEXT), .required = TRUE},
                                      {SMEW_FIELD("partition", OBJECT)}))},
    {0},
};

static const SmewShape facts[] = {
    {SMEW_OBJECTS("columns", smew_shape_column), .required = TRUE},
    {SMEW_OBJECTS("notes", smew_shape_note)},
    {SMEW_FIELD("row_count", INT)},
    {SMEW_FIELD("description", TEXT)},
    {SMEW_FIELD("traits", OBJECT)},
    {SMEW_FIELD("primary_key", TEXT), .is_list = TRUE},
    {SMEW_OBJECTS("references", NULL)},
    {0},
};

SMEW_DEFINE_MESSAGE(SmewGrantedFile, SMEW_MEMBER(SmewGrantedFile, fd, INT, .field.min = -1),
                    SMEW_MEMBER(SmewGrantedFile, log_fd, INT, .field.min = -1),
                    SMEW_MEMBER(SmewGrantedFile, named, INT, .field.min = -1),
                    SMEW_MEMBER(SmewGrantedFile, size, INT),
                    SMEW_NEEDED_TEXT(SmewGrantedFile, label),
                    SMEW_MEMBER(SmewGrantedFile, member, TEXT),
                    SMEW_MEMBER(SmewGrantedFile, kind, TEXT),
                    SMEW_MEMBER(SmewGrantedFile, part, TEXT),
                    SMEW_DOCUMENT(SmewGrantedFile, partition, NULL));

SMEW_DEFINE_MESSAGE(SmewReading, SMEW_MEMBER(SmewReading, kind, TEXT),
                    SMEW_MEMBER(SmewReading, name, TEXT), SMEW_MEMBER(SmewReading, part, TEXT),
                    SMEW_MEMBER(SmewReading, merged, BOOL),
                    SMEW_DOCUMENT(SmewReading, options, NULL),
                    SMEW_ARRAY(SmewReading, files, SmewGrantedFile),
                    SMEW_DOCUMENT(SmewReading, facts, NULL));

SMEW_DEFINE_MESSAGE(SmewInspectJob, SMEW_INNER(SmewInspectJob, reading, SmewReading),
                    SMEW_CHOICE(SmewInspectJob, depth, depths),
                    SMEW_MEMBER(SmewInspectJob, offset, INT),
                    SMEW_MEMBER(SmewInspectJob, limit, INT));

SMEW_DEFINE_MESSAGE(SmewInspection,
                    SMEW_DOCUMENT(SmewInspection, found, inspection, .field.required = TRUE));
SMEW_DEFINE_JOB(inspect, SmewInspectJob, SmewInspection);

SMEW_DEFINE_MESSAGE(SmewMountJob, SMEW_NEEDED_TEXT(SmewMountJob, target),
                    SMEW_MEMBER(SmewMountJob, database, TEXT),
                    SMEW_MEMBER(SmewMountJob, schema, TEXT), SMEW_MEMBER(SmewMountJob, copy, BOOL),
                    SMEW_PAYLOAD(SmewMountJob, view_sql),
                    SMEW_MEMBER(SmewMountJob, snapshot, INT, .field.min = -1),
                    SMEW_MEMBER(SmewMountJob, earlier, INT, .field.min = -1),
                    SMEW_INNER(SmewMountJob, reading, SmewReading),
                    SMEW_MEMBER(SmewMountJob, is_last, BOOL));

SMEW_DEFINE_MESSAGE(SmewFacts, SMEW_DOCUMENT(SmewFacts, facts, facts, .field.required = TRUE));
SMEW_DEFINE_JOB(mount, SmewMountJob, SmewFacts);
SMEW_DEFINE_JOB(lend, SmewNothing, SmewNothing);

SMEW_DEFINE_MESSAGE(SmewSnapshotJob, SMEW_INNER(SmewSnapshotJob, reading, SmewReading),
                    SMEW_MEMBER(SmewSnapshotJob, may_grow, BOOL));
SMEW_DEFINE_JOB(snapshot, SmewSnapshotJob, SmewFacts);
SMEW_DEFINE_JOB(save, SmewSql, SmewNothing);

SMEW_DEFINE_MESSAGE(SmewLockJob, SMEW_MEMBER(SmewLockJob, copies, BOOL),
                    SMEW_MEMBER(SmewLockJob, may_borrow, BOOL));
SMEW_DEFINE_JOB(lock, SmewLockJob, SmewNothing);
