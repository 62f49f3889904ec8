/* search.h: the loop's tool `search`. */
#pragma once
#include "host/ask/desk.h"

/* What the model reads of a search for `text`, owned: the hits of data_search or, where it may see
 * no cell, the tables that have it in a name. */
char *smew_ask_search(SmewDesk *desk, const char *text, GError **error);
