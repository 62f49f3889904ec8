/* syntax.h: the engine's parse trees. Nothing is bound or run. */
#pragma once
#include "base/error.h"

/* The tree of exactly one SELECT: the `node` of json_serialize_sql, owned. Fails with
 * SMEW_ERROR_SYNTAX, _NOT_A_QUERY or _QUERY_REFUSED. */
json_object *smew_syntax_tree(const char *sql, GError **error);

/* The same without the members that have their default value, which makes it a third smaller. It
 * has every node and name, but not the query's meaning: some defaults are `true`. */
json_object *smew_syntax_outline(const char *sql, GError **error);

/* Has another thread make the tree of `sql`, for this one's next smew_syntax_tree(). `sql` is
 * borrowed, and this thread may parse nothing, until the result is freed. NULL where that gains
 * nothing. */
typedef GThread SmewSyntaxAhead;
SmewSyntaxAhead *smew_syntax_ahead(const char *sql);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewSyntaxAhead, g_thread_join)
