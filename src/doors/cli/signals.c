#include "doors/cli/signals.h"

#include "doors/cli/print.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

/* A process that is stuck, as on output that nobody reads, ends this long after it is told to. */
enum { SECONDS_TO_STOP = 10 };

static SmewTask *volatile watched;
static volatile sig_atomic_t last_signal;
static int queue[2] = {-1, -1};

static void handle_all(void (*handler)(int), int flags)
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = flags}, before;
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGINT, &action, NULL);
    /* nohup's choice stands, except for a server, to which the signal means "reload". */
    sigaction(SIGHUP, NULL, &before);
    if (before.sa_handler != SIG_IGN || queue[0] >= 0)
        sigaction(SIGHUP, &action, NULL);
}

static void cancel_watched(int signal_number)
{
    int saved = errno;
    last_signal = signal_number;
    smew_task_cancel(watched);
    if (watched != NULL || signal_number != SIGINT || !isatty(STDIN_FILENO))
        alarm(SECONDS_TO_STOP);
    errno = saved;
}

void smew_signals_cancel(SmewTask *task)
{
    watched = task;
    handle_all(cancel_watched, 0);
}

gboolean smew_signals_pending(void)
{
    return last_signal != 0;
}

gboolean smew_signals_forget(int signal_number)
{
    if (last_signal != signal_number)
        return FALSE;
    last_signal = 0;
    alarm(0);
    return TRUE;
}

void smew_signals_die(void)
{
    if (last_signal == 0)
        return;
    signal(last_signal, SIG_DFL);
    raise(last_signal);
}

static void enqueue(int signal_number)
{
    int saved = errno;
    char byte = (char)signal_number;
    if (write(queue[1], &byte, 1) == 1 && signal_number != SIGHUP)
        alarm(SECONDS_TO_STOP);
    errno = saved;
}

void smew_signals_queue(void)
{
    if (pipe2(queue, O_CLOEXEC | O_NONBLOCK) == 0)
        handle_all(enqueue, SA_RESTART);
}

static void reload(SmewApp *app)
{
    g_autoptr(GError) error = NULL;
    if (smew_app_reload(app, &error))
        smew_print_text(stderr, SMEW_STYLE_PLAIN, "smew: Settings and plugins were reloaded.\n");
    else
        smew_print_format(stderr, SMEW_STYLE_PLAIN, "smew: The old settings stay. %s\n",
                          error->message);
}

gboolean smew_signals_wait(SmewApp *app, int fd)
{
    for (;;) {
        struct pollfd ready[] = {{queue[0], POLLIN, 0}, {fd, POLLIN, 0}};
        char signal_number = 0;
        poll(ready, G_N_ELEMENTS(ready), -1);
        if (ready[0].revents && read(queue[0], &signal_number, 1) == 1) {
            if (signal_number != SIGHUP)
                return FALSE;
            reload(app);
        } else if (ready[1].revents) {
            return TRUE;
        }
    }
}
