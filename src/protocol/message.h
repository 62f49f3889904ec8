/* message.h: every job and reply is a C struct with a layout, by which it is packed, checked and
 * freed. A part that is itself a document, such as a result's Table, stays JSON, and is checked
 * against its shape. The other headers of this folder list the jobs.
 *
 * A sender lends its struct's members. One that was unpacked owns them: g_auto() frees it. */
#pragma once
#include "base/shape.h"

typedef struct SmewLayout SmewLayout;

typedef struct {
    SmewShape field;
    enum {
        SMEW_AS_TEXT,    /* char *, or NULL */
        SMEW_AS_INT,     /* gint64 */
        SMEW_AS_BOOL,    /* gboolean */
        SMEW_AS_CHOICE,  /* an enum: an index into the field's choices */
        SMEW_AS_JSON,    /* json_object *, or NULL */
        SMEW_AS_PAYLOAD, /* char *: a job's one text that travels byte for byte; "" for NULL */
        SMEW_AS_STRUCT,  /* a struct of `layout`, in place */
        SMEW_AS_ARRAY,   /* GArray * of those; never NULL once unpacked */
    } storage;
    size_t offset;
    const SmewLayout *layout;
} SmewMember;

struct SmewLayout {
    size_t size;
    const SmewMember *members; /* ends with a NULL name */
};

/* Owned by the caller. `payload` gets the member of that storage, borrowed; it may be NULL. */
json_object *smew_message_pack(const SmewLayout *layout, const void *message, const char **payload);

/* Fills a zeroed `message`, which is to be cleared even after a failure (SMEW_ERROR_INPUT). */
gboolean smew_message_unpack(const SmewLayout *layout, json_object *json, const char *payload,
                             void *message, GError **error);

/* Frees the members, and zeroes it. */
void smew_message_clear(const SmewLayout *layout, void *message);

/* In a header, after the struct. */
#define SMEW_DECLARE_MESSAGE(Type)                                                                 \
    extern const SmewLayout Type##_layout;                                                         \
    G_GNUC_UNUSED static inline void Type##_clear(void *message)                                   \
    {                                                                                              \
        smew_message_clear(&Type##_layout, message);                                               \
    }                                                                                              \
    G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Type, Type##_clear)

/* In its source file, with a SMEW_MEMBER or the like for each member. */
#define SMEW_DEFINE_MESSAGE(Type, ...)                                                             \
    const SmewLayout Type##_layout = {sizeof(Type),                                                \
                                      (const SmewMember[]){__VA_ARGS__, {.offset = 0}}}

#define SMEW_STORED(Type, member, as, ...)                                                         \
    {                                                                                              \
        .field.name = #member, .storage = SMEW_AS_##as, .offset = offsetof(Type, member),          \
        __VA_ARGS__                                                                                \
    }
/* `kind` is TEXT, INT or BOOL. More of the field may follow, as `.field.required = TRUE`. */
#define SMEW_MEMBER(Type, member, kind, ...)                                                       \
    SMEW_STORED(Type, member, kind, .field.type = SMEW_FIELD_##kind, __VA_ARGS__)
#define SMEW_NEEDED_TEXT(Type, member) SMEW_MEMBER(Type, member, TEXT, .field.required = TRUE)
#define SMEW_PAYLOAD(Type, member) SMEW_STORED(Type, member, PAYLOAD, .field.type = SMEW_FIELD_ANY)
#define SMEW_CHOICE(Type, member, names)                                                           \
    SMEW_STORED(Type, member, CHOICE, .field.required = TRUE, .field.choices = (names))
#define SMEW_DOCUMENT(Type, member, shape, ...)                                                    \
    SMEW_STORED(Type, member, JSON, .field.type = SMEW_FIELD_OBJECT, .field.members = (shape),     \
                __VA_ARGS__)
#define SMEW_DOCUMENTS(Type, member, shape)                                                        \
    SMEW_DOCUMENT(Type, member, shape, .field.is_list = TRUE)
#define SMEW_TEXTS(Type, member) SMEW_STORED(Type, member, JSON, .field.is_list = TRUE)
#define SMEW_INNER(Type, member, Inner)                                                            \
    SMEW_STORED(Type, member, STRUCT, .field.type = SMEW_FIELD_OBJECT, .field.required = TRUE,     \
                .layout = &Inner##_layout)
#define SMEW_ARRAY(Type, member, Item)                                                             \
    SMEW_STORED(Type, member, ARRAY, .field.type = SMEW_FIELD_OBJECT, .field.is_list = TRUE,       \
                .layout = &Item##_layout)

/* For a job that takes or gives nothing. Its sender passes NULL. */
typedef struct {
    char unused;
} SmewNothing;
SMEW_DECLARE_MESSAGE(SmewNothing)

/* One statement: that passed the gate, or that smew wrote. */
typedef struct {
    const char *sql;
} SmewSql;
SMEW_DECLARE_MESSAGE(SmewSql)

/* What a job gives in place of its reply. */
typedef struct {
    gint64 code; /* a SmewErrorCode */
    const char *message;
} SmewFailure;
SMEW_DECLARE_MESSAGE(SmewFailure)

typedef struct {
    const char *name;
    const SmewLayout *asks, *gives;
} SmewJobKind;

/* A job to send. `reply` is zeroed, or NULL to have the reply checked and dropped. */
typedef struct {
    const SmewJobKind *kind;
    const void *asked;
    void *reply;
} SmewJob;

/* Declares the job `name`: smew_job_NAME(asked, reply) for the host to make one, and the type of
 * the worker's handler, which fills a zeroed reply with members that it gives away. */
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define SMEW_DECLARE_JOB(name, Asked, Reply)                                                       \
    extern const SmewJobKind smew_job_kind_##name;                                                 \
    typedef gboolean (*SmewHandlerOf_##name)(const Asked *asked, Reply *reply, GError **error);    \
    G_GNUC_UNUSED static inline SmewJob smew_job_##name(const Asked *asked, Reply *reply)          \
    {                                                                                              \
        return (SmewJob){&smew_job_kind_##name, asked, reply};                                     \
    }
// NOLINTEND(bugprone-macro-parentheses)
#define SMEW_DEFINE_JOB(name, Asked, Reply)                                                        \
    const SmewJobKind smew_job_kind_##name = {#name, &Asked##_layout, &Reply##_layout}
