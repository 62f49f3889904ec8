#include "os/task.h"
#include "base/error.h"
#include "os/files.h"

#include <sys/eventfd.h>

struct SmewTask {
    int cancelled;
    int wake_fd;
    SmewProgressFunc on_progress;
    gpointer data;
};

SmewTask *smew_task_new(SmewProgressFunc on_progress, gpointer data)
{
    SmewTask *task = g_new(SmewTask, 1);
    *task = (SmewTask){.wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
                       .on_progress = on_progress,
                       .data = data};
    return task;
}

void smew_task_free(SmewTask *task)
{
    if (task != NULL)
        smew_fd_close(task->wake_fd);
    g_free(task);
}

void smew_task_cancel(SmewTask *task)
{
    if (task == NULL)
        return;
    g_atomic_int_set(&task->cancelled, TRUE);
    eventfd_write(task->wake_fd, 1);
}

gboolean smew_task_check(SmewTask *task, GError **error)
{
    if (task != NULL && g_atomic_int_get(&task->cancelled))
        return smew_fail(error, SMEW_ERROR_CANCELLED, "The call was cancelled.");
    return TRUE;
}

int smew_task_fd(SmewTask *task)
{
    return task ? task->wake_fd : -1;
}

gboolean smew_task_is_followed(const SmewTask *task)
{
    return task != NULL && task->on_progress != NULL;
}

void smew_task_progress(SmewTask *task, const char *activity, double fraction)
{
    if (smew_task_is_followed(task))
        task->on_progress(activity, fraction, task->data);
}
