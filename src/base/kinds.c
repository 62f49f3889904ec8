#include "base/kinds.h"

#include <fnmatch.h>

typedef struct {
    const char *pattern;
    SmewTypeClass class;
    SmewKind kind;
} Rule;

/* The first that matches holds. */
static const Rule rules[] = {
    {"*]", SMEW_IS_NESTED, SMEW_KIND_NESTED},
    {"VARCHAR", SMEW_IS_TEXT, SMEW_KIND_TEXT},
    {"*INT", SMEW_IS_INTEGER, SMEW_KIND_INTEGER},
    {"*INTEGER", SMEW_IS_INTEGER, SMEW_KIND_INTEGER},
    {"DECIMAL*", SMEW_IS_DECIMAL, SMEW_KIND_FRACTION},
    {"DOUBLE", SMEW_IS_REAL, SMEW_KIND_FRACTION},
    {"FLOAT", SMEW_IS_REAL, SMEW_KIND_FRACTION},
    {"DATE", SMEW_IS_DAY, SMEW_KIND_DATE},
    {"TIMESTAMP*Z*", SMEW_IS_INSTANT, SMEW_KIND_DATE},
    {"TIMESTAMP*", SMEW_IS_TIMESTAMP, SMEW_KIND_DATE},
    {"TIME*Z*", SMEW_IS_ZONED_TIME, SMEW_KIND_TIME},
    {"TIME*", SMEW_IS_TIME, SMEW_KIND_TIME},
    {"BOOLEAN", SMEW_IS_BOOL, SMEW_KIND_OTHER},
    {"BLOB", SMEW_IS_BLOB, SMEW_KIND_OTHER},
    {"INTERVAL", SMEW_IS_INTERVAL, SMEW_KIND_OTHER},
    {"UUID", SMEW_IS_TEXT, SMEW_KIND_TEXT},
    {"ENUM*", SMEW_IS_TEXT, SMEW_KIND_TEXT},
    {"STRUCT*", SMEW_IS_NESTED, SMEW_KIND_NESTED},
    {"MAP*", SMEW_IS_NESTED, SMEW_KIND_NESTED},
    {"UNION*", SMEW_IS_NESTED, SMEW_KIND_NESTED},
    {"VARIANT*", SMEW_IS_NESTED, SMEW_KIND_NESTED},
    {NULL, 0, SMEW_KIND_OTHER},
};

static const Rule *rule_for(const char *type)
{
    const Rule *rule = rules;
    while (rule->pattern != NULL && (type == NULL || fnmatch(rule->pattern, type, 0) != 0))
        rule++;
    return rule;
}

SmewKind smew_kind_of(const char *type)
{
    return rule_for(type)->kind;
}

gboolean smew_type_is(const char *type, guint classes)
{
    return (rule_for(type)->class & classes) != 0;
}

void smew_type_digits(const char *type, int *width, int *scale)
{
    const char *open = smew_type_is(type, SMEW_IS_DECIMAL) ? strchr(type, '(') : NULL;
    const char *comma = open ? strchr(open, ',') : NULL;
    if (comma == NULL)
        return;
    *width = (int)g_ascii_strtoll(open + 1, NULL, 10);
    *scale = (int)g_ascii_strtoll(comma + 1, NULL, 10);
}
