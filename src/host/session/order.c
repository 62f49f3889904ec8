#include "host/session/order.h"

SMEW_DEFINE_MESSAGE(SmewOrder, SMEW_INNER(SmewOrder, reading, SmewReading),
                    SMEW_NEEDED_TEXT(SmewOrder, named), SMEW_NEEDED_TEXT(SmewOrder, stamp),
                    SMEW_NEEDED_TEXT(SmewOrder, lineage), SMEW_MEMBER(SmewOrder, version, TEXT),
                    SMEW_MEMBER(SmewOrder, may_grow, BOOL), SMEW_NEEDED_TEXT(SmewOrder, cache_dir),
                    SMEW_MEMBER(SmewOrder, timezone, TEXT), SMEW_MEMBER(SmewOrder, era, INT),
                    SMEW_MEMBER(SmewOrder, bytes, INT), SMEW_MEMBER(SmewOrder, cache_mb, INT),
                    SMEW_MEMBER(SmewOrder, memory_mb, INT), SMEW_MEMBER(SmewOrder, threads, INT));
