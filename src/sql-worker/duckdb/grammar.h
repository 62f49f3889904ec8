/* grammar.h: the engine compiles its SQL grammar on first use, which is a quarter of its start. A
 * second core can do that while the first opens the database. */
#pragma once
#include <glib.h>

/* The C API has no call for it. These are C++ functions that take nothing, and make a value once.
 */
#define SMEW_GRAMMAR_MAKERS                                                                        \
    "_ZN6duckdb15CompiledGrammar14DefaultGrammarEv", "_ZN6duckdb19DuckDBKeywordHelper8InstanceEv"

/* Starts the work. Join the thread before a fork. With an engine that lacks those functions it does
 * nothing, and the start takes longer. */
GThread *smew_grammar_compile(void);
