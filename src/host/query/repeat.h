/* repeat.h: a query that may have been asked before. If nothing that it reads has changed since,
 * its answer is given again, and no worker is needed (see host/session/answers.h). */
#pragma once
#include "host/query/query.h"

typedef struct {
    SmewSessionOptions options;
    SmewLimits limits;  /* for a Table */
    const char *format; /* to stream the rows instead, to `sink` */
    SmewSinkFunc sink;
    void (*begin)(guint index); /* called with `index` before any row; may be NULL */
    guint index;
} SmewAsking;

/* As smew_query_open() under the policy `read`, and then smew_query_answer() or _stream(). */
json_object *smew_query_or_repeat(SmewCall *call, SmewTables *tables, const char *sql,
                                  const SmewAsking *asking, GError **error);
