#include "protocol/remote.h"

#include "protocol/documents.h"

#define NEEDED(name) SMEW_FIELD(name, TEXT), .required = TRUE

SMEW_DEFINE_MESSAGE(SmewLogin, SMEW_NEEDED_TEXT(SmewLogin, engine),
                    SMEW_NEEDED_TEXT(SmewLogin, host), SMEW_MEMBER(SmewLogin, port, INT),
                    SMEW_NEEDED_TEXT(SmewLogin, user), SMEW_MEMBER(SmewLogin, password, TEXT),
                    SMEW_NEEDED_TEXT(SmewLogin, database), SMEW_MEMBER(SmewLogin, schema, TEXT),
                    SMEW_NEEDED_TEXT(SmewLogin, timezone),
                    SMEW_DOCUMENT(SmewLogin, options, NULL, .field.required = TRUE));
SMEW_DEFINE_MESSAGE(SmewServer, SMEW_NEEDED_TEXT(SmewServer, version),
                    SMEW_MEMBER(SmewServer, is_encrypted, BOOL));
SMEW_DEFINE_JOB(log_in, SmewLogin, SmewServer);

static const SmewShape listed_table[] = {
    {NEEDED("schema")},
    {NEEDED("name")},
    {SMEW_FIELD("id", INT), .required = TRUE},
    {SMEW_FIELD("shares", INT), .is_list = TRUE},
    {SMEW_FIELD("is_main", BOOL)},
    {SMEW_FIELD("may_read", BOOL)},
    {SMEW_FIELD("is_listed", BOOL)},
    {SMEW_FIELD("rows", INT)},
    {0},
};
SMEW_DEFINE_MESSAGE(SmewListing, SMEW_DOCUMENTS(SmewListing, tables, listed_table));
SMEW_DEFINE_JOB(list_tables, SmewNothing, SmewListing);

static const SmewShape described_column[] = {
    {NEEDED("name")},
    {NEEDED("type")},
    {NEEDED("declared")},
    {SMEW_FIELD("comment", TEXT)},
    {SMEW_FIELD("values", TEXT), .is_list = TRUE},
    {0},
};
static const SmewShape reference[] = {
    {NEEDED("column")}, {NEEDED("schema")}, {NEEDED("table")}, {NEEDED("to_column")}, {0},
};
static const SmewShape described_table[] = {
    {SMEW_OBJECTS("columns", described_column)},
    {SMEW_FIELD("description", TEXT)},
    {SMEW_FIELD("row_count", INT)},
    {SMEW_FIELD("primary_key", TEXT), .is_list = TRUE},
    {SMEW_OBJECTS("references", reference)},
    {0},
};
SMEW_DEFINE_MESSAGE(SmewDescribeJob, SMEW_DOCUMENTS(SmewDescribeJob, tables, listed_table),
                    SMEW_MEMBER(SmewDescribeJob, estimate_ms, INT),
                    SMEW_MEMBER(SmewDescribeJob, only_rows, BOOL));
SMEW_DEFINE_MESSAGE(SmewDescribed, SMEW_DOCUMENTS(SmewDescribed, facts, described_table));
SMEW_DEFINE_JOB(describe_tables, SmewDescribeJob, SmewDescribed);

gboolean smew_remote_is_text(const char *declared)
{
    return declared != NULL &&
           g_regex_match_simple("^(text|(var)?char(acter)?( varying)?(\\(\\d+\\))?)$", declared, 0,
                                0);
}

SMEW_DEFINE_MESSAGE(SmewRendered, SMEW_NEEDED_TEXT(SmewRendered, sql),
                    SMEW_TEXTS(SmewRendered, calls), SMEW_TEXTS(SmewRendered, fields));
SMEW_DEFINE_MESSAGE(SmewFetchJob, SMEW_INNER(SmewFetchJob, query, SmewRendered),
                    SMEW_MEMBER(SmewFetchJob, rows, INT), SMEW_MEMBER(SmewFetchJob, bytes, INT),
                    SMEW_MEMBER(SmewFetchJob, milliseconds, INT),
                    SMEW_MEMBER(SmewFetchJob, counted, BOOL),
                    SMEW_MEMBER(SmewFetchJob, is_input, BOOL),
                    SMEW_MEMBER(SmewFetchJob, explains, BOOL));
SMEW_DEFINE_MESSAGE(SmewFetched, SMEW_DOCUMENTS(SmewFetched, columns, smew_shape_column),
                    SMEW_MEMBER(SmewFetched, rows, INT), SMEW_MEMBER(SmewFetched, has_more, BOOL),
                    SMEW_MEMBER(SmewFetched, total, INT));
SMEW_DEFINE_JOB(fetch, SmewFetchJob, SmewFetched);

SMEW_DEFINE_JOB(gate_for_server, SmewGateJob, SmewGated);

SMEW_DEFINE_MESSAGE(SmewTablesJob, SMEW_PAYLOAD(SmewTablesJob, sql),
                    SMEW_DOCUMENTS(SmewTablesJob, tables, NULL));
SMEW_DEFINE_JOB(server_sql, SmewTablesJob, SmewRendered);

static const SmewShape linked_column[] = {
    {NEEDED("column")}, {SMEW_FIELD("table", INT), .required = TRUE}, {NEEDED("to_column")}, {0}};
static const SmewShape use[] = {
    {SMEW_FIELD("table", INT), .required = TRUE},
    {SMEW_FIELD("every_column", BOOL)},
    {SMEW_FIELD("conditions", TEXT), .is_list = TRUE},
    {SMEW_OBJECTS("links", linked_column)},
    {0},
};
SMEW_DEFINE_MESSAGE(SmewNeeds, SMEW_DOCUMENTS(SmewNeeds, uses, use));
SMEW_DEFINE_JOB(needs, SmewTablesJob, SmewNeeds);

SMEW_DEFINE_MESSAGE(SmewReceiveJob, SMEW_NEEDED_TEXT(SmewReceiveJob, target),
                    SMEW_MEMBER(SmewReceiveJob, database, TEXT),
                    SMEW_MEMBER(SmewReceiveJob, schema, TEXT),
                    SMEW_DOCUMENTS(SmewReceiveJob, columns, smew_shape_column),
                    SMEW_MEMBER(SmewReceiveJob, rows, INT),
                    SMEW_MEMBER(SmewReceiveJob, copy, BOOL));
SMEW_DEFINE_MESSAGE(SmewReceived, SMEW_DOCUMENTS(SmewReceived, columns, smew_shape_column));
SMEW_DEFINE_JOB(receive, SmewReceiveJob, SmewReceived);
