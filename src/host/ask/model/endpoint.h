/* endpoint.h: where the operator's model is, and the key that goes there. The key is read here,
 * from the environment, and leaves only in `headers`. */
#pragma once
#include "host/ask/model/provider.h"

typedef struct {
    const SmewProvider *provider;
    char *chat_url, *models_url;
    char *place; /* scheme, host and port: the only part of the address that messages show */
    gboolean is_local;
    char *key; /* NULL when there is none */
    GStrv headers;
} SmewEndpoint;

/* Sends nothing. Fails with SMEW_ERROR_SERVICE_MISSING, in words that say what to set. */
SmewEndpoint *smew_endpoint_new(const SmewSettings *settings, GError **error);
void smew_endpoint_free(SmewEndpoint *endpoint);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewEndpoint, smew_endpoint_free)

/* A provider's words made fit to show: short, and without the key, which some repeat. Owned. */
char *smew_endpoint_censor(const SmewEndpoint *endpoint, const char *text);
