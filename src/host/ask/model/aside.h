/* aside.h: a model's words without the thinking that some servers leave in them, between tags
 * such as <think> and </think>. A tag may be split anywhere. */
#pragma once
#include <glib.h>

/* Starts zeroed. */
typedef struct {
    size_t read; /* bytes of the text that are dealt with */
    gboolean is_inside;
} SmewAside;

/* Appends to `words` what is new in `text`, which only grows. What may begin a tag is held back
 * until `is_whole`. */
void smew_aside_strip(SmewAside *aside, const GString *text, gboolean is_whole, GString *words);
