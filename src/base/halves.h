/* halves.h: a system call or two for each of many files, shared with a second thread. */
#pragma once
#include <glib.h>

typedef void (*SmewEachFunc)(guint index, gpointer data);

/* Calls `each` for every index under `count`, in no set order, and returns when all are done. */
void smew_halves_run(guint count, SmewEachFunc each, gpointer data);
