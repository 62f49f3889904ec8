/* scout.h: a second thread for the checks, from before the answer until they end. A query of small
 * tables is mostly planning, which the engine does on one thread. The scout runs checks on its own
 * copy of the query, and leaves its probes' answers in kept.h. Its notes are dropped, so no outcome
 * depends on its pace. */
#pragma once
#include "protocol/checks.h"
#include "sql-worker/duckdb/watch.h"

typedef struct SmewScout SmewScout;
struct SmewScout {
    SmewChecksJob job; /* a copy */
    SmewDb db;
    SmewWatch *watch;
    _Atomic int reached; /* the check that the checks job is at; -1 before it begins */
    void (*run)(SmewScout *scout);
    GThread *thread;
};

void smew_scout_start(const SmewChecksJob *job, void (*run)(SmewScout *scout));

/* These do nothing when there is no scout. */
void smew_scout_reach(int check);
void smew_scout_end(void);
