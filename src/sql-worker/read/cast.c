#include "sql-worker/read/cast.h"

#include "base/kinds.h"
#include "sql-worker/read/grid/table.h"

/* The engine would read 01/02/03 as a day of the year 1. */
#define SHORT_YEAR "regexp_matches(@::VARCHAR, '^\\s*\\d\\d?\\D')"

/* `value`, unless `misfits`. In both, @ is the column. */
static char *checked(const char *name, const char *wanted, const char *misfits, const char *value)
{
    GString *sql = g_string_new(NULL);
    g_string_printf(sql,
                    "if(%s, error('The value ' || @ || ' is no %s. Change or remove its type "
                    "key.'), %s)",
                    misfits, wanted, value);
    g_string_replace(sql, "@", name, 0);
    return g_string_free(sql, FALSE);
}

char *smew_cast_by_key(const char *name, const char *type, const SmewTypeKey *key)
{
    if (key->by_values && smew_type_is(type, SMEW_IS_NUMBER))
        return NULL;
    if (key->ways == SMEW_WAY_COMMA)
        return checked(name, "number with a decimal comma",
                       "NOT regexp_full_match(trim(@), '[-+]?(\\d*|\\d{1,3}(\\.\\d{3})+)(,\\d+)?')",
                       "replace(replace(@, '.', ''), ',', '.')::DOUBLE");
    if (key->by_values)
        return checked(
            name, "number that a DOUBLE keeps",
            "regexp_full_match(trim(@), '[-+]?\\d+') AND @::HUGEINT <> @::DOUBLE::HUGEINT",
            "@::DOUBLE");
    switch (key->type) {
    case SMEW_TYPE_BOOL:
        return checked(name, "BOOLEAN", "TRY_CAST(@::VARCHAR AS DOUBLE) NOT IN (0, 1)",
                       "@::BOOLEAN");
    case SMEW_TYPE_INTEGER:
        return checked(name, "BIGINT", "@::BIGINT <> @::DOUBLE", "@::BIGINT");
    case SMEW_TYPE_DATE:
        return checked(name, "DATE", "@::DATE <> @::TIMESTAMP OR " SHORT_YEAR, "@::DATE");
    case SMEW_TYPE_TIMESTAMP:
        if (smew_type_is(type, SMEW_IS_TIMESTAMP | SMEW_IS_INSTANT))
            return NULL;
        return checked(name, "TIMESTAMP", SHORT_YEAR, "@::TIMESTAMP");
    case SMEW_TYPE_DECIMAL:
        /* Through text, or the double 123456.78 would become 123456.7800000000032768. */
        return checked(name, "DECIMAL(38, 18)",
                       "@::VARCHAR::DECIMAL(38, 18)::VARCHAR::DOUBLE <> @::VARCHAR::DOUBLE",
                       "@::VARCHAR::DECIMAL(38, 18)");
    default:
        return g_strdup_printf("%s::%s", name, smew_engine_types[key->type].name);
    }
}
