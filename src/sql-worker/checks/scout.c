#include "sql-worker/checks/scout.h"

static SmewScout scout;

static gpointer run_thread(G_GNUC_UNUSED gpointer data)
{
    scout.run(&scout);
    return NULL;
}

void smew_scout_start(const SmewChecksJob *job, void (*run)(SmewScout *scout))
{
    scout = (SmewScout){.job = {.sql = g_strdup(job->sql),
                                .tables = smew_json_copy(job->tables),
                                .known = g_strdup(job->known),
                                .timezone = g_strdup(job->timezone),
                                .budget_ms = job->budget_ms},
                        .db = smew_db_connect(),
                        .reached = -1,
                        .run = run};
    scout.watch = smew_watch_new_silent(scout.db);
    smew_watch_stop_in(scout.watch, job->budget_ms * 1000);
    scout.thread = g_thread_new("scout", run_thread, NULL);
}

void smew_scout_reach(int check)
{
    scout.reached = check;
}

void smew_scout_end(void)
{
    if (scout.thread == NULL)
        return;
    smew_scout_reach(G_MAXINT);
    smew_watch_stop_in(scout.watch, 0);
    g_thread_join(g_steal_pointer(&scout.thread));
    smew_watch_free(scout.watch);
    smew_db_disconnect(scout.db);
    SmewChecksJob_clear(&scout.job);
}
