/* direct.h: what a person's own door does beside the tools: it takes every row as it comes, or a
 * file's bytes, and it may look at smew itself. */
#pragma once
#include "host/registry/tool.h"

/* Where the answers of a script go. */
typedef struct {
    SmewSpan span;      /* of its steps */
    const char *format; /* of host/query/query.h's streams; NULL for a Table */
    gint64 table_rows;  /* 0 for all */
    GString *last; /* the last query that was answered, which the next may read as _; may be NULL */
    void (*begin)(guint index); /* before each query's rows */
    SmewSinkFunc sink;
    void (*end)(json_object *reply); /* {notes, result?}, borrowed */
} SmewAnswering;

/* It has no time limit unless the operator set one. */
gboolean smew_direct_answer(SmewCall *call, const char *script, const SmewAnswering *how,
                            GError **error);

typedef enum {
    SMEW_PICTURE_SVG,
    SMEW_PICTURE_PNG,
    SMEW_PICTURE_HTML,
    SMEW_PICTURE_SPEC
} SmewPicture;

typedef struct {
    const char *sql;
    const char *spec, *title, *theme; /* each may be NULL */
    SmewPicture picture;
} SmewChartOrder;

/* The file's bytes, owned. Its notes go to `notes`. */
GBytes *smew_direct_chart(SmewCall *call, const SmewChartOrder *order, json_object *notes,
                          GError **error);

/* {tables: [{name, kind}], notes, all_readable}, owned. It reads no rows. */
json_object *smew_direct_tables(SmewCall *call, GError **error);

/* Whether the file at `real`, a true path, lies within the grants. */
gboolean smew_direct_is_granted(SmewCall *call, const char *real);

/* {kind: count} of what was stored before there were projects, owned. With `move`, this project
 * takes that over. */
json_object *smew_direct_adopt(SmewCall *call, gboolean move, GError **error);

/* [{name, type}] of one table, owned; NULL when it cannot be read. */
json_object *smew_direct_columns(SmewCall *call, const char *table);

/* The engine and the sandbox as a real worker finds them: {duckdb, landlock, seccomp}, owned. */
json_object *smew_direct_about(SmewCall *call, GError **error);

/* Tries each connection: [{works, line}], owned. */
json_object *smew_direct_connections(SmewCall *call);

/* Empties the cache if asked to, and gives how many snapshots and bytes it holds. */
void smew_direct_cache(SmewCall *call, gboolean clear, gint64 *snapshots, gint64 *bytes);
