#include "base/halves.h"

enum { WORTH_A_THREAD = 150, AT_A_TIME = 16 };

typedef struct {
    guint count;
    _Atomic guint next;
    SmewEachFunc each;
    gpointer data;
} Work;

static gpointer take_share(gpointer data)
{
    Work *work = data;
    for (guint start; (start = (work->next += AT_A_TIME) - AT_A_TIME) < work->count;)
        for (guint i = start; i < MIN(start + AT_A_TIME, work->count); i++)
            work->each(i, work->data);
    return NULL;
}

void smew_halves_run(guint count, SmewEachFunc each, gpointer data)
{
    Work work = {count, 0, each, data};
    GThread *other =
        count < WORTH_A_THREAD ? NULL : g_thread_try_new(NULL, take_share, &work, NULL);
    take_share(&work);
    if (other != NULL)
        g_thread_join(other);
}
