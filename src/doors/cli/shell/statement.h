/* statement.h: where typed SQL ends. It knows only quotes and comments; the gate does the rest. */
#pragma once
#include <glib.h>

typedef struct {
    const char *end;   /* just past the first semicolon that ends a statement, or NULL */
    const char *open;  /* the start of a quote or comment that is still open, or NULL */
    gboolean is_blank; /* there is nothing but spaces and comments before either */
} SmewStatementScan;

SmewStatementScan smew_statement_scan(const char *text);

/* Whether this byte may be part of a name that needs no quotes. */
gboolean smew_statement_is_name_byte(char byte);
