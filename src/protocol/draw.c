#include "protocol/draw.h"

#include "protocol/documents.h"

SMEW_DEFINE_MESSAGE(SmewBindJob,
                    SMEW_DOCUMENT(SmewBindJob, table, smew_shape_table, .field.required = TRUE),
                    SMEW_MEMBER(SmewBindJob, spec, TEXT), SMEW_MEMBER(SmewBindJob, title, TEXT));

static const SmewShape choice_shape[] = {
    {SMEW_FIELD("mark", TEXT), .required = TRUE},
    {SMEW_FIELD("x", TEXT), .required = TRUE},
    {SMEW_FIELD("y", TEXT), .required = TRUE, .is_list = TRUE},
    {SMEW_FIELD("series", TEXT)},
    {0},
};

SMEW_DEFINE_MESSAGE(SmewBound, SMEW_NEEDED_TEXT(SmewBound, code),
                    SMEW_DOCUMENTS(SmewBound, notes, smew_shape_note),
                    SMEW_DOCUMENT(SmewBound, choice, choice_shape));
SMEW_DEFINE_JOB(bind, SmewBindJob, SmewBound);

SMEW_DEFINE_MESSAGE(SmewDrawJob, SMEW_NEEDED_TEXT(SmewDrawJob, code),
                    SMEW_MEMBER(SmewDrawJob, dark, BOOL), SMEW_MEMBER(SmewDrawJob, width, INT));

SMEW_DEFINE_MESSAGE(SmewDrawn, SMEW_NEEDED_TEXT(SmewDrawn, svg),
                    SMEW_DOCUMENTS(SmewDrawn, notes, smew_shape_note));
SMEW_DEFINE_JOB(draw, SmewDrawJob, SmewDrawn);

SMEW_DEFINE_MESSAGE(SmewPngJob, SMEW_PAYLOAD(SmewPngJob, svg), SMEW_MEMBER(SmewPngJob, scale, INT));
SMEW_DEFINE_JOB(png, SmewPngJob, SmewNothing);
