/* signals.h: how the program is interrupted, stopped and told to reload. */
#pragma once
#include "host/app/app.h"

#include <signal.h>

/* From now on SIGINT, SIGTERM and SIGHUP cancel `task`, which may be NULL, and interrupt a read. */
void smew_signals_cancel(SmewTask *task);

/* Whether a signal has done so. */
gboolean smew_signals_pending(void);

/* Whether it was this one, which is then forgotten, so that the process goes on. */
gboolean smew_signals_forget(int signal_number);

/* Ends the process by that signal, so that a calling shell knows. Returns if there was none. */
void smew_signals_die(void);

/* For a server. From now on the three signals are kept for smew_signals_wait(). */
void smew_signals_queue(void);

/* Waits until `fd` (-1: none) can be read, reloading `app` at each SIGHUP. FALSE when it is time
 * to stop. */
gboolean smew_signals_wait(SmewApp *app, int fd);
