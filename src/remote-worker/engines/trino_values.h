/* trino_values.h: Trino's types, and its JSON for a value, as text that DuckDB casts with no loss.
 */
#pragma once
#include "base/json.h"

typedef struct SmewTrinoType SmewTrinoType;

/* From a name such as "array(row(a decimal(9,2)))". One that is not known is text. With `trims`, a
 * char(n) loses its padding. */
SmewTrinoType *smew_trino_type_new(const char *name, gboolean trims);
void smew_trino_type_free(SmewTrinoType *type);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewTrinoType, smew_trino_type_free)

/* DuckDB's name for it, borrowed. */
const char *smew_trino_type_name(const SmewTrinoType *type);

/* Appends a value that is not NULL. An array, map or row becomes JSON. */
void smew_trino_spell(const SmewTrinoType *type, json_object *value, GString *out);
