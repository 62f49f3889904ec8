#include "base/keys.h"

#include <string.h>

#define ROW(id, name, takes) [SMEW_KEY_##id] = {name, takes},

static const struct {
    const char *name, *takes;
} keys[] = {SMEW_KEYS(ROW, )};

SmewKey smew_key_find(const char *name, GError **error)
{
    for (SmewKey key = SMEW_KEY_UNKNOWN + 1; key < G_N_ELEMENTS(keys); key++)
        if (strncmp(name, keys[key].name, strcspn(keys[key].name, ".") + 1) == 0)
            return key;
    smew_fail(error, SMEW_ERROR_INPUT,
              "There is no reading key \"%s\". The keys are " SMEW_KEY_NAMES ".", name);
    return SMEW_KEY_UNKNOWN;
}

gboolean smew_key_refuse(const char *name, const char *value, GError **error)
{
    return smew_fail(error, SMEW_ERROR_INPUT, "%s cannot be \"%s\". It takes %s.", name, value,
                     keys[smew_key_find(name, NULL)].takes);
}
