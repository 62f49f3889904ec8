/* maker.h: one smew-report worker, and the files that wait in its private folder. */
#pragma once
#include "host/query/query.h"
#include "protocol/report.h"

typedef struct SmewMaker SmewMaker;

/* `call` is borrowed. */
SmewMaker *smew_maker_new(SmewCall *call, GError **error);
void smew_maker_free(SmewMaker *maker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewMaker, smew_maker_free)

/* Runs one of the jobs of protocol/report.h. `sink` may be NULL if it sends no bytes. */
gboolean smew_maker_ask(SmewMaker *maker, SmewJob job, SmewSinkFunc sink, gpointer sink_data,
                        GError **error);

/* Runs `query`, and keeps every row as sheet->cells. Gives {row_count, head: its first rows},
 * owned. */
json_object *smew_maker_keep_rows(SmewMaker *maker, SmewQuery *query, SmewSheet *sheet,
                                  GError **error);

/* Gives the path of the file, owned. */
char *smew_maker_keep_bytes(SmewMaker *maker, GBytes *bytes, GError **error);
