#include "host/ask/model/aside.h"

#include <string.h>

static const char *const tags[] = {"<think>",     "</think>",  "<thinking>",
                                   "</thinking>", "<thought>", "</thought>"};

/* The tag that starts `text`, or that `text` may grow into; or NULL. */
static const char *tag_at(const char *text, size_t length)
{
    for (size_t i = 0; i < G_N_ELEMENTS(tags) && *text == '<'; i++)
        if (memcmp(text, tags[i], MIN(length, strlen(tags[i]))) == 0)
            return tags[i];
    return NULL;
}

void smew_aside_strip(SmewAside *aside, const GString *text, gboolean is_whole, GString *words)
{
    while (aside->read < text->len) {
        size_t left = text->len - aside->read;
        const char *at = text->str + aside->read, *tag = tag_at(at, left);
        if (tag != NULL && strlen(tag) <= left) {
            aside->is_inside = tag[1] != '/';
            aside->read += strlen(tag);
            continue;
        }
        if (tag != NULL && !is_whole)
            return;
        if (!aside->is_inside)
            g_string_append_c(words, *at);
        aside->read++;
    }
}
