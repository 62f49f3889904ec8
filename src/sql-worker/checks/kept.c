#include "sql-worker/checks/kept.h"

/* Of JSON text, which takes some ten times as much as objects. */
enum { MAX_BYTES = 1 << 20, ENTRY_BYTES = 64 };

static json_object *answers;
static gint64 bytes;

json_object *smew_kept_get(const char *key)
{
    return json_object_get(smew_json_get(answers, key));
}

void smew_kept_put(const char *key, json_object *answer)
{
    if (answers == NULL || bytes > MAX_BYTES) {
        json_object_put(answers);
        answers = json_object_new_object();
        bytes = 0;
    }
    bytes += ENTRY_BYTES + smew_json_size(answer);
    smew_json_set(answers, key, json_object_get(answer));
}
