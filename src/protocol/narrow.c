#include "protocol/narrow.h"

static const char *const fits[] = {"applied", "unreached", "tested",  "twice", "absence",
                                   "partly",  "share",     "history", "shape", NULL};

static const SmewShape reach[] = {
    {SMEW_FIELD("table", TEXT), .required = TRUE},
    {SMEW_FIELD("test", TEXT), .required = TRUE},
    {SMEW_FIELD("steps", INT)},
    {SMEW_FIELD("link", TEXT)},
    {0},
};

static const SmewShape lineage[] = {
    {SMEW_FIELD("is_amount", BOOL)},
    {SMEW_FIELD("table", TEXT)},
    {SMEW_FIELD("sql", TEXT)},
    {SMEW_FIELD("column", TEXT)},
    {0},
};

SMEW_DEFINE_MESSAGE(SmewCondition, SMEW_NEEDED_TEXT(SmewCondition, table),
                    SMEW_NEEDED_TEXT(SmewCondition, subject),
                    SMEW_MEMBER(SmewCondition, picks_empty, BOOL),
                    SMEW_DOCUMENTS(SmewCondition, reaches, reach));

SMEW_DEFINE_MESSAGE(SmewNarrowJob, SMEW_PAYLOAD(SmewNarrowJob, sql),
                    SMEW_DOCUMENTS(SmewNarrowJob, tables, NULL),
                    SMEW_ARRAY(SmewNarrowJob, conditions, SmewCondition));

SMEW_DEFINE_MESSAGE(SmewPlacement, SMEW_CHOICE(SmewPlacement, fit, fits),
                    SMEW_MEMBER(SmewPlacement, keeps_figures, BOOL),
                    SMEW_MEMBER(SmewPlacement, alias, TEXT));

SMEW_DEFINE_MESSAGE(SmewNarrowed, SMEW_MEMBER(SmewNarrowed, sql, TEXT),
                    SMEW_ARRAY(SmewNarrowed, placements, SmewPlacement));
SMEW_DEFINE_JOB(narrow, SmewNarrowJob, SmewNarrowed);

SMEW_DEFINE_MESSAGE(SmewLineage, SMEW_DOCUMENTS(SmewLineage, columns, lineage));
SMEW_DEFINE_JOB(lineage, SmewNarrowJob, SmewLineage);
