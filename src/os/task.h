/* task.h: one piece of work that another thread may cancel, and that reports its progress.
 * Every function accepts NULL, which is a task that nobody watches. */
#pragma once
#include <glib.h>

typedef struct SmewTask SmewTask;

/* Called on the working thread, about four times a second while a worker is busy.
 * `fraction` is 0 to 1 within `activity`, or negative when unknown. */
typedef void (*SmewProgressFunc)(const char *activity, double fraction, gpointer data);

SmewTask *smew_task_new(SmewProgressFunc on_progress, gpointer data);
void smew_task_free(SmewTask *task);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewTask, smew_task_free)

/* Safe from any thread, and from a signal handler. */
void smew_task_cancel(SmewTask *task);

/* FALSE, with SMEW_ERROR_CANCELLED, once cancelled. */
gboolean smew_task_check(SmewTask *task, GError **error);

/* Becomes readable once cancelled, for poll(). Borrowed; -1 for NULL. */
int smew_task_fd(SmewTask *task);

/* Whether its progress goes anywhere. */
gboolean smew_task_is_followed(const SmewTask *task);

void smew_task_progress(SmewTask *task, const char *activity, double fraction);
