/* order.h: what the host asks of smew-snapshot. The descriptors that come with it are the
 * reading's, then the lock on this table's snapshots, and the lock on this builder's turn. */
#pragma once
#include "protocol/read.h"

/* The VERSION in the name of a snapshot of a file that was growing. No file ever has it. */
#define SMEW_GROWING "growing"

typedef struct {
    SmewReading reading;
    const char *named;             /* as in SmewGrants */
    const char *stamp;             /* of smew_loan_stamp_now() */
    const char *lineage, *version; /* as in SmewOpened */
    gboolean may_grow;
    const char *cache_dir; /* escaped as in a URI, since it need not be UTF-8 */
    const char *timezone;
    gint64 era, bytes, cache_mb, memory_mb, threads;
} SmewOrder;
SMEW_DECLARE_MESSAGE(SmewOrder)
