/* server.h: the HTTP server of `smew serve`, on 127.0.0.1. A process runs it once. */
#pragma once
#include "host/app/app.h"

/* Listens on `port`, or with 0 on any free one, and gives the port; -1 on failure.
 * Borrows `app` and `token` until smew_server_stop(). */
int smew_server_start(SmewApp *app, int port, const char *token, GError **error);

/* Cancels the requests under way and waits for them. Later ones are turned away. */
void smew_server_stop(void);
