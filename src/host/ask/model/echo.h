/* echo.h: the members that a server adds to a chat completion, such as its reasoning or a call's
 * signature. They go back where they came from, so that no server needs to be known by name. */
#pragma once
#include "base/json.h"

/* Keeps the members of `piece`, a delta of a message or of a call, that the API itself lacks. */
void smew_echo_gather(json_object *gathered, json_object *piece);

/* Those members, whole: texts are joined, so are lists, and of anything else the last counts.
 * Owned. */
json_object *smew_echo_whole(json_object *gathered);

/* Puts them into `target`, but for the keys of `refused`. `whole` and `refused` may be NULL. */
void smew_echo_return(json_object *target, json_object *whole, json_object *refused);
