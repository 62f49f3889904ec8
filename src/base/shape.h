/* shape.h: what a JSON object holds, as a list of fields that ends with a NULL name. One list
 * checks a tool's arguments or a worker's reply, and gives the JSON Schema of either. */
#pragma once
#include "base/error.h"

typedef enum {
    SMEW_FIELD_TEXT,
    SMEW_FIELD_INT,
    SMEW_FIELD_BOOL,
    SMEW_FIELD_OBJECT,         /* with `members`, or any object without */
    SMEW_FIELD_OBJECT_OR_TEXT, /* an object, or its JSON text */
    SMEW_FIELD_ANY,
} SmewFieldType;

typedef struct SmewShape SmewShape;
struct SmewShape {
    const char *name, *help;
    SmewFieldType type;
    gboolean required;          /* an optional one may also be null */
    gboolean is_list;           /* an array of that type */
    gboolean nullable;          /* a reply may have it as null */
    const char *const *choices; /* for text; ends with NULL; may be NULL */
    gint64 min;                 /* for a number */
    const SmewShape *members;
};

/* `{SMEW_FIELD("rows", INT), .required = TRUE}` */
#define SMEW_FIELD(its_name, its_type) .name = (its_name), .type = SMEW_FIELD_##its_type
#define SMEW_OBJECTS(its_name, its_members)                                                        \
    SMEW_FIELD(its_name, OBJECT), .is_list = TRUE, .members = (its_members)
#define SMEW_FIELDS(...) ((const SmewShape[]){__VA_ARGS__, {0}})

typedef enum {
    SMEW_SHAPE_ARGUMENTS, /* nothing but its fields */
    SMEW_SHAPE_REPLY,     /* may hold more */
} SmewShapeUse;

/* Fails with SMEW_ERROR_INPUT, in words that name the member under `place`. */
gboolean smew_shape_check(const SmewShape *fields, SmewShapeUse use, json_object *object,
                          const char *place, GError **error);

/* The same for one member's `value`, which may be NULL. `place` names the object that holds it. */
gboolean smew_shape_check_member(const SmewShape *field, SmewShapeUse use, json_object *value,
                                 const char *place, GError **error);

/* The JSON Schema, owned by the caller. `fields` may be NULL. */
json_object *smew_shape_schema(const SmewShape *fields, SmewShapeUse use);
