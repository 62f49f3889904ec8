/* address.h: a connection as the operator names it, ENGINE://user@host:port/database?option=value
 */
#pragma once
#include "protocol/remote.h"

/* An option of an engine's own clients that smew passes on. */
typedef struct {
    const char *name;
    const char *variable; /* of the environment, that stands in for it; or NULL */
    gboolean is_file;
    const char *fallback; /* a file under the home folder, used if it is there; or NULL */
    const char *choices;  /* a pattern that its value must fit; or NULL */
} SmewServerOption;

typedef struct {
    const char *kind, *title;
    const char *other_scheme;
    gint64 port;
    gboolean takes_schema; /* after the database */
    /* Each is a variable of the environment, or NULL. */
    const char *host_variable, *port_variable, *user_variable, *database_variable;
    const char *password_variable;
    /* Looks elsewhere for a password, and gives it owned. May be NULL. */
    char *(*find_password)(const SmewLogin *login);
    const SmewServerOption *options; /* ends with a NULL name */
} SmewServerEngine;

typedef struct {
    const SmewServerEngine *engine;
    SmewLogin login; /* as far as the address and the environment tell it, with no time zone */
    char *shown;     /* with no password and no option */
} SmewAddress;

/* Whether `text` is meant as an address, and not as a path. */
gboolean smew_address_is(const char *text);

/* Fails with SMEW_ERROR_INPUT, in words that do not repeat `text`. */
SmewAddress *smew_address_parse(const char *text, GError **error);
void smew_address_free(SmewAddress *address);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewAddress, smew_address_free)
