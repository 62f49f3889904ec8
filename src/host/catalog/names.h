/* names.h: gives each file, and each series of files, a name of its own without opening any. */
#pragma once
#include "host/catalog/walk.h"

/* The names that are taken, as a hash table made by smew_names_new(). */
typedef GHashTable SmewNames;
SmewNames *smew_names_new(void);

/* Takes `wanted`, or else the first free one of wanted_2, wanted_3 and so on. Owned. */
char *smew_names_claim(SmewNames *names, const char *wanted);

/* Sets the names, series and partitions of `found` (SmewFound). Earlier files choose first. */
void smew_names_assign(SmewNames *names, const GPtrArray *found);

/* `text` as a table's name, never empty. Owned. */
char *smew_names_from(const char *text);
