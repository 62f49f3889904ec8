#include "host/catalog/reading.h"
#include "base/ini.h"
#include "base/keys.h"

gboolean smew_reading_is_key(const char *key)
{
    return smew_key_find(key, NULL) != SMEW_KEY_UNKNOWN;
}

static gboolean set(json_object *keys, const char *key, const char *value, GError **error)
{
    SmewKey found = smew_key_find(key, error);
    if (found == SMEW_KEY_UNKNOWN)
        return FALSE;
    if (found == SMEW_KEY_MERGE && !smew_ini_switch(value, &(gboolean){FALSE}))
        return smew_fail(error, SMEW_ERROR_INPUT, "merge must be on or off, not \"%s\".", value);
    smew_json_set_text(keys, key, value);
    return TRUE;
}

json_object *smew_reading_from_pairs(const char *const *pairs, GError **error)
{
    g_autoptr(json_object) keys = json_object_new_object();
    for (; pairs && *pairs; pairs++) {
        g_auto(GStrv) pair = g_strsplit(*pairs, "=", 2);
        if (g_strv_length(pair) != 2)
            return smew_fail_null(error, SMEW_ERROR_INPUT,
                                  "A reading key is KEY=VALUE, not \"%s\".", *pairs);
        if (!set(keys, pair[0], pair[1], error))
            return NULL;
    }
    return g_steal_pointer(&keys);
}

json_object *smew_reading_from_json(json_object *object, GError **error)
{
    g_autoptr(json_object) keys = json_object_new_object();
    if (object == NULL)
        return g_steal_pointer(&keys);
    json_object_object_foreach (object, key, value) {
        if (value != NULL && !set(keys, key, json_object_get_string(value), error))
            return NULL;
    }
    return g_steal_pointer(&keys);
}

void smew_reading_overlay(json_object *keys, json_object *from)
{
    if (from == NULL)
        return;
    json_object_object_foreach (from, key, value) {
        set(keys, key, json_object_get_string(value), NULL);
    }
}
