/* Run by the build: manual PAGE FILE writes one generated page. */
#include "doors/manual/manual.h"

#include <stdio.h>

static const struct {
    const char *name;
    void (*write)(GString *out);
} pages[] = {
    {"man", smew_manual_man},     {"bash", smew_manual_bash},         {"zsh", smew_manual_zsh},
    {"fish", smew_manual_fish},   {"commands", smew_manual_commands}, {"tools", smew_manual_tools},
    {"notes", smew_manual_notes},
};

int main(int count, char **words)
{
    g_autoptr(GString) out = g_string_new(NULL);
    for (size_t i = 0; count == 3 && i < G_N_ELEMENTS(pages); i++)
        if (g_str_equal(pages[i].name, words[1]))
            pages[i].write(out);
    g_autoptr(GError) error = NULL;
    if (out->len > 0 && g_file_set_contents(words[2], out->str, out->len, &error))
        return 0;
    fprintf(stderr, "%s\n", error ? error->message : "Usage: manual PAGE FILE");
    return 1;
}
