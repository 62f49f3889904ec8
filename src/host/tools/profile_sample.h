/* profile_sample.h: the profile of what a server holds. A small table comes whole. Of a large one
 * the server gives the counts, extremes, means and deviations, and a random sample the rest. */
#pragma once
#include "host/session/session.h"
#include "protocol/describe.h"

/* A session that holds the table or its sample. With a sample, `*figures` gets the server's own,
 * owned. */
SmewSession *smew_profile_sample_open(SmewTables *tables, const SmewTable *table,
                                      const SmewSessionOptions *options, json_object **figures,
                                      GError **error);

/* Turns the sample's profile, from its column `first` on, into the table's. */
void smew_profile_sample_widen(SmewSession *session, const SmewTable *table, json_object *figures,
                               size_t first, SmewProfiled *profile);
