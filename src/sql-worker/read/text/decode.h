/* decode.h: from a file's bytes to UTF-8 text.
 *
 *   the file's whole rows -> unpacked (gzip, zstd) -> converted from its encoding
 *
 * Each step that has work to do writes its result to the spool. Text that names no encoding is read
 * as UTF-8 first, since that costs no pass of its own; if it is not, uchardet names the encoding.
 */
#pragma once
#include "sql-worker/read/spool.h"

typedef struct {
    SmewExtent text;      /* the bytes at first, and then the text */
    const char *encoding; /* from the user, or NULL; a mark wins over it */
    const char
        *claimed; /* by the file's own words, or NULL; it counts only if the text is not UTF-8 */
    SmewSpool *spool;
    gint64 limit; /* stop after about this many bytes of a step's result; 0 for all */

    /* Results: */
    gboolean is_growing; /* the file is longer by now than the part that is read */
    gboolean is_cut;     /* the limit was reached */
    gboolean is_known;   /* the text is UTF-8 for sure */
    char guess[32];      /* the encoding that uchardet named, or "" */
} SmewDecoder;

/* For as much of the file as was there when it was opened. Borrows its arguments. */
SmewDecoder smew_decoder_of(const SmewInputFile *file, const char *encoding, SmewSpool *spool);

/* Unpacks, and converts if the encoding is known. */
gboolean smew_decode_open(SmewDecoder *decoder, GError **error);

/* Converts text that turned out not to be UTF-8. */
gboolean smew_decode_again(SmewDecoder *decoder, GError **error);

/* Both, for a reader that does not check the text as it goes. */
gboolean smew_decode_all(SmewDecoder *decoder, GError **error);

/* Notes the guess, if there was one. The message starts with `subject`, such as "it". */
void smew_decode_note(const SmewDecoder *decoder, const char *subject, json_object *notes);

/* Fails when a file of `packed` bytes may not unpack to that many. */
gboolean smew_decode_check_unpacked(gint64 packed, gint64 unpacked, GError **error);

/* NUL counts as a character. */
gboolean smew_decode_is_utf8(const char *text, size_t length);
