/* server.h: the HTTP server of `smew serve`, on 127.0.0.1. A process runs it once. */
#pragma once
#include "doors/http/route.h"

/* Listens on `port`, or with 0 on any free one, and gives the port; -1 on failure.
 * `parts` ends with NULL. Borrows each argument until smew_server_stop(). */
int smew_server_start(SmewApp *app, const SmewRoute *const *parts, int port, const char *token,
                      GError **error);

/* Cancels the requests under way and waits for them. Later ones are turned away. */
void smew_server_stop(void);
