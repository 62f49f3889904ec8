/* document.h: a report's text, taken apart: its front matter, its Markdown and its blocks. */
#pragma once
#include "protocol/report.h"
#include <cmark-gfm.h>

typedef struct {
    json_object *front; /* the front matter; empty if there is none */
    cmark_parser *parser;
    cmark_node *root; /* its lines are the report's */
    GArray *blocks;   /* of SmewBlock */
    GPtrArray *nodes; /* where each block stands in `root` */
} SmewDocument;

SmewDocument *smew_document_parse(const char *text, GError **error);
void smew_document_free(SmewDocument *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewDocument, smew_document_free)

/* Every node, parents first. The array is the caller's. */
GPtrArray *smew_document_nodes(const SmewDocument *document);

/* Puts a new node of `type` in the place of `old`, which is freed. Gives it, borrowed. */
cmark_node *smew_node_exchange(cmark_node *old, cmark_node_type type);
