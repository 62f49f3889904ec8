/* merge.h: what series and families share: finding the files of a group that read alike, choosing
 * one for each place in it, and making one table of those. */
#pragma once
#include "host/catalog/make/shelf.h"

/* A file that may go into a merged table. */
typedef struct {
    SmewFound *found;
    SmewTable *table;    /* of it alone; NULL when it cannot be read */
    GHashTable *columns; /* the set of their names, case folded; NULL when they are not known */
    char *why_out;       /* why it is in no merged table, as words that follow its name; or NULL */
} SmewPiece;

/* Pieces that read alike. */
typedef struct {
    GPtrArray *pieces; /* of SmewPiece, borrowed; in their files' order */
    GHashTable *columns;
} SmewBatch;

/* A SmewPiece for each of `files` (SmewFound) that is not excluded, disconnected or kept apart by
 * the key `merge`. Owned. */
GPtrArray *smew_pieces_new(SmewShelf *shelf, const GPtrArray *files);

/* Looks into each file for its columns. */
void smew_pieces_inspect(SmewShelf *shelf, GPtrArray *pieces);

/* Whether the key `merge` is on for it. */
gboolean smew_piece_is_forced(const SmewPiece *piece);

/* How many columns it has in common with `columns`. */
guint smew_piece_shared(const SmewPiece *piece, GHashTable *columns);

/* Whether its columns are `columns`, give or take a few at one of the two sides. */
gboolean smew_piece_fits(const SmewPiece *piece, GHashTable *columns);

/* Sorts the pieces whose columns are known into SmewBatch, the largest first; owned. A batch of two
 * or more takes in what fits it, and with `may_drift` so does one of a single piece. */
GPtrArray *smew_batches_new(const GPtrArray *pieces, gboolean may_drift);

/* Leaves one of the `pieces` that have the same slot, and says why on the others. `slot_of` gives
 * owned text. */
void smew_pieces_choose(GPtrArray *pieces, char *(*slot_of)(const SmewFound *found));

/* One table of `pieces`, with its `members`; owned, and not on the shelf. */
SmewTable *smew_merge(const GPtrArray *pieces, const char *name, const SmewGroup *group);

/* Says what it holds. */
void smew_merge_note(SmewTable *table);

/* Adds "label (why)" to `left_out`, a list of owned texts. */
void smew_left_out_add(GPtrArray *left_out, const char *label, const char *why);
/* The same for a piece that is not in the merged table of `batch`. */
void smew_left_out_add_piece(GPtrArray *left_out, const SmewPiece *piece, const SmewBatch *batch);
void smew_left_out_note(SmewTable *table, const GPtrArray *left_out);

/* Each puts the tables of a group on the shelf, if it has any and they are not there. */
void smew_make_series(SmewShelf *shelf, SmewGroup *group);
void smew_make_family(SmewShelf *shelf, SmewGroup *family);
