/* keys.h: the one list of the reading keys, by which a user overrules how files are read. */
#pragma once
#include "base/error.h"

/* Each key's id, name and values. A name that ends in ".COLUMN" takes any column's name there. */
/* clang-format off */
#define SMEW_KEYS(KEY, BETWEEN)                                                                    \
    KEY(HEADER_ROW, "header_row", "a row's number, two as in 3-4, or 0 for no header")             \
    BETWEEN KEY(RANGE, "range", "cells as a spreadsheet names them, such as B3:F20, B3 or 3:20")   \
    BETWEEN KEY(SEPARATOR, "separator",                                                            \
                "one character, or comma, semicolon, tab, pipe, space, fixed or none")             \
    BETWEEN KEY(ENCODING, "encoding", "a name such as utf-8, windows-1252 or shift_jis")           \
    BETWEEN KEY(DATE_ORDER, "date_order", "dmy, mdy or ymd")                                       \
    BETWEEN KEY(TYPE, "type.COLUMN", "the name of a type")                                         \
    BETWEEN KEY(MERGE, "merge", "on or off")
/* clang-format on */

#define SMEW_KEY_ID(id, name, takes) SMEW_KEY_##id,
#define SMEW_KEY_NAME(id, name, takes) name

/* "header_row, range, …", as a constant for help texts. */
#define SMEW_KEY_NAMES SMEW_KEYS(SMEW_KEY_NAME, ", ")

typedef enum { SMEW_KEY_UNKNOWN, SMEW_KEYS(SMEW_KEY_ID, ) } SmewKey;

/* SMEW_KEY_UNKNOWN comes with SMEW_ERROR_INPUT. */
SmewKey smew_key_find(const char *name, GError **error);

/* Says that the key `name` cannot have this value, and what it takes. Returns FALSE. */
gboolean smew_key_refuse(const char *name, const char *value, GError **error);
