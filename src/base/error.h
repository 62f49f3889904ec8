/* error.h: the one error domain. Each value has a stable code that programs may rely on.
 * A message is whole sentences: the cause, then what to do next. */
#pragma once
#include "base/json.h"

#define SMEW_ERROR smew_error_quark()

typedef enum {
    SMEW_ERROR_INPUT,             /* input/invalid */
    SMEW_ERROR_SOURCE_REFUSED,    /* source/refused */
    SMEW_ERROR_SOURCE_UNKNOWN,    /* source/unknown */
    SMEW_ERROR_SOURCE_UNREADABLE, /* source/unreadable */
    SMEW_ERROR_QUERY_REFUSED,     /* query/refused */
    SMEW_ERROR_QUERY_FAILED,      /* query/failed */
    SMEW_ERROR_QUERY_TIMEOUT,     /* query/timeout */
    SMEW_ERROR_QUERY_MEMORY,      /* query/memory */
    SMEW_ERROR_QUERY_CRASHED,     /* query/crashed */
    SMEW_ERROR_CANCELLED,         /* query/cancelled */
    SMEW_ERROR_CHART,             /* chart/invalid */
    SMEW_ERROR_WRITE_REFUSED,     /* write/refused */
    SMEW_ERROR_WRITE_FAILED,      /* write/failed */
    SMEW_ERROR_SERVICE_MISSING,   /* service/missing */
    SMEW_ERROR_MODEL,             /* model/failed */
    SMEW_ERROR_STATE,             /* state/failed */

    /* Causes that smew tells apart, and reports under one of the codes above. */
    SMEW_ERROR_SYNTAX,         /* query/refused: it does not parse */
    SMEW_ERROR_NOT_A_QUERY,    /* query/refused: it parses, as something else than one SELECT */
    SMEW_ERROR_ENGINE_BROKEN,  /* query/crashed: the engine is not to be used again */
    SMEW_ERROR_ENGINE_DAMAGED, /* query/failed: the same, for a database file that is corrupt */
    SMEW_ERROR_NO_TABLE,       /* query/failed: the engine has no table of that name */
    SMEW_ERROR_LOCKED_DOWN,    /* query/failed: the engine would not open a file */
    SMEW_ERROR_DISK_FULL,      /* write/failed */
    SMEW_ERROR_LOCKED,         /* write/failed: another program holds the database */
    SMEW_ERROR_COUNT,
} SmewErrorCode;

GQuark smew_error_quark(void);

/* Sets `error` and returns FALSE. */
gboolean smew_fail(GError **error, SmewErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Sets `error` and gives NULL. */
#define smew_fail_null(error, ...) (smew_fail(error, __VA_ARGS__), NULL)

/* The stable code, such as "query/refused". Another domain's error is "query/failed". */
const char *smew_error_code(const GError *error);

/* {code, message}, owned by the caller. */
json_object *smew_error_to_json(const GError *error);

/* The reverse. Always returns FALSE. */
gboolean smew_error_from_json(json_object *json, GError **error);
