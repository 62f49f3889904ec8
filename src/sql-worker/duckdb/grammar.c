#include "sql-worker/duckdb/grammar.h"

#include <dlfcn.h>

/* Too large for registers, so the callee is given room for its result, as a shared_ptr needs. */
typedef struct {
    void *words[4];
} Room;

static gpointer compile(G_GNUC_UNUSED gpointer data)
{
    static const char *const makers[] = {SMEW_GRAMMAR_MAKERS};
    for (size_t i = 0; i < G_N_ELEMENTS(makers); i++) {
        Room (*make)(void) = dlsym(RTLD_DEFAULT, makers[i]);
        if (make != NULL)
            make();
    }
    return NULL;
}

GThread *smew_grammar_compile(void)
{
    return g_thread_new("grammar", compile, NULL);
}
