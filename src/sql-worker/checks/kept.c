#include "sql-worker/checks/kept.h"

/* Of JSON text, which takes some ten times as much as objects. */
enum { MAX_BYTES = 1 << 20, ENTRY_BYTES = 64 };

static GMutex lock;
static GCond released;
static const char *claims[2]; /* the key that each thread is finding, by its `copy` */
static json_object *answers, *slow;
static gint64 bytes;

json_object *smew_kept_claim(const char *key, gboolean copy)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    while (g_strcmp0(claims[!copy], key) == 0)
        g_cond_wait(&released, &lock);
    json_object *answer = smew_json_get(answers, key);
    claims[copy] = answer ? NULL : key;
    return copy ? smew_json_copy(answer) : json_object_get(answer);
}

void smew_kept_put(const char *key, json_object *answer, gboolean copy, gboolean was_slow)
{
    gint64 size = answer ? ENTRY_BYTES + smew_json_size(answer) : 0;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    claims[copy] = NULL;
    g_cond_signal(&released);
    if (answer == NULL)
        return;
    if (answers == NULL || (bytes > MAX_BYTES && !copy)) {
        json_object_put(answers);
        answers = json_object_new_object();
        bytes = 0;
    }
    bytes += size;
    smew_json_set(answers, key, copy ? smew_json_copy(answer) : json_object_get(answer));
    slow = slow ? slow : json_object_new_object();
    if (was_slow)
        smew_json_set(slow, key, smew_json_copy(answer));
}

json_object *smew_kept_take_slow(void)
{
    return slow ? g_steal_pointer(&slow) : json_object_new_object();
}
