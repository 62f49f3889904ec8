/* kinds.h: what a DuckDB type holds, from its name in a result's schema. Nothing else in smew
 * takes a type's name apart. */
#pragma once
#include <glib.h>

typedef enum {
    SMEW_KIND_OTHER,
    SMEW_KIND_INTEGER,
    SMEW_KIND_FRACTION,
    SMEW_KIND_TEXT,
    SMEW_KIND_DATE, /* with or without a time */
    SMEW_KIND_TIME, /* of day */
    SMEW_KIND_NESTED,
} SmewKind;

/* Finer than a kind. Each is a bit, so that a caller can ask for several at once. */
typedef enum {
    SMEW_IS_INTEGER = 1 << 0,
    SMEW_IS_DECIMAL = 1 << 1,
    SMEW_IS_REAL = 1 << 2, /* FLOAT or DOUBLE */
    SMEW_IS_TEXT = 1 << 3, /* with UUID and ENUM */
    SMEW_IS_BOOL = 1 << 4,
    SMEW_IS_BLOB = 1 << 5,
    SMEW_IS_DAY = 1 << 6,
    SMEW_IS_TIMESTAMP = 1 << 7, /* with no zone */
    SMEW_IS_INSTANT = 1 << 8,   /* with one */
    SMEW_IS_TIME = 1 << 9,
    SMEW_IS_ZONED_TIME = 1 << 10,
    SMEW_IS_INTERVAL = 1 << 11,
    SMEW_IS_NESTED = 1 << 12,
    SMEW_IS_NUMBER = SMEW_IS_INTEGER | SMEW_IS_DECIMAL | SMEW_IS_REAL,
    SMEW_IS_DATED = SMEW_IS_DAY | SMEW_IS_TIMESTAMP | SMEW_IS_INSTANT,
} SmewTypeClass;

/* `type` may be NULL, which is of no kind and no class. */
SmewKind smew_kind_of(const char *type);
gboolean smew_type_is(const char *type, guint classes);

/* A DECIMAL's digits in all, and after the point. Both are left as they are for another type. */
void smew_type_digits(const char *type, int *width, int *scale);
