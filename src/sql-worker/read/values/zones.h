/* zones.h: the abbreviations of time zones. */
#pragma once
#include "sql-worker/read/values/span.h"

/* What an abbreviation says beside its offset. */
enum {
    SMEW_ZONE_SHARED = 1 << 0,   /* IST: several zones go by it, and the commonest was taken */
    SMEW_ZONE_CENTRAL = 1 << 1,  /* CST: shared too, but not in doubt beside the next */
    SMEW_ZONE_AMERICAN = 1 << 2, /* PST, CDT */
};

typedef struct {
    const char *names;
    gint16 minutes; /* east of Greenwich */
    guint8 hints;
} SmewZone;

/* Static, or NULL. */
const SmewZone *smew_zone_find(SmewSpan name);
