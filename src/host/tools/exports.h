/* exports.h: naming the files that tools put in the workspace's data-exports. None is replaced. */
#pragma once
#include "host/registry/tool.h"
#include "host/tools/outfile.h"

/* Whether a model's `name` is a bare one that may be written. Fails with SMEW_ERROR_WRITE_REFUSED.
 */
gboolean smew_exports_check_name(const char *name, GError **error);

/* `wanted`, which has an extension, as its `copy`th: "sales (2).csv". Owned. */
char *smew_exports_numbered(const char *wanted, int copy);

/* Gives `outfile` the first free name like `wanted`, and `reply` its `path`. With `is_named`, a
 * note says when that is not the one asked for. */
gboolean smew_exports_publish(SmewCall *call, SmewOutfile *outfile, const char *wanted,
                              gboolean is_named, json_object *reply, GError **error);
