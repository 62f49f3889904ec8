/* stem.h: which files may be pieces of one table, by their names and folders alone. */
#pragma once
#include "host/catalog/plan/found.h"

/* Sets found->stem, once. */
void smew_stem_read(SmewFound *found);

/* Whether both have one root and, unless they are partitions, one base. */
gboolean smew_stem_equal(gconstpointer found, gconstpointer other);
guint smew_stem_hash(gconstpointer found);

/* Whether its series would be named after its root folder. */
gboolean smew_stem_is_nameless(const SmewStem *stem);

/* What the table of its series would be called. Owned. */
char *smew_stem_series_name(const SmewFound *found);

/* {column: text} from its key=value folders, or NULL. Owned. */
json_object *smew_stem_partition(const SmewFound *found);

/* Whether `word` is a month in one language, and a plain word in others. */
gboolean smew_stem_is_month_or_word(const char *word);
