#include "sql-worker/read/values/zones.h"

/* An abbreviation is an offset by itself: the date does not change it. */
static const SmewZone zones[] = {
    {"Z|UTC|GMT|UT|WET|WEZ", 0, 0},
    {"CET|MEZ|MET|WAT|WEST|WESZ|BST", 60, 0},
    {"CEST|MESZ|MEST|EET|OEZ|SAST|CAT", 120, 0},
    {"EST|CDT", -300, SMEW_ZONE_AMERICAN},
    {"EDT", -240, SMEW_ZONE_AMERICAN},
    {"CST", -360, SMEW_ZONE_CENTRAL},
    {"MDT", -360, SMEW_ZONE_AMERICAN},
    {"MST|PDT", -420, SMEW_ZONE_AMERICAN},
    {"PST|AKDT", -480, SMEW_ZONE_AMERICAN},
    {"AKST|HDT", -540, SMEW_ZONE_AMERICAN},
    {"HST", -600, SMEW_ZONE_AMERICAN},
    {"AST", -240, SMEW_ZONE_CENTRAL},
    {"ADT", -180, SMEW_ZONE_AMERICAN},
    {"NST", -210, SMEW_ZONE_AMERICAN},
    {"NDT", -150, SMEW_ZONE_AMERICAN},
    {"COT|PET", -300, 0},
    {"CLT|VET|BOT", -240, 0},
    {"BRT|ART|CLST|UYT", -180, 0},
    {"BRST", -120, 0},
    {"EEST|OESZ|MSK|EAT|TRT|IDT", 180, 0},
    {"GST", 240, SMEW_ZONE_SHARED},
    {"PKT", 300, 0},
    {"IST", 330, SMEW_ZONE_SHARED},
    {"NPT", 345, 0},
    {"WIB|ICT", 420, 0},
    {"HKT|SGT|MYT|PHT|AWST|WITA", 480, 0},
    {"JST|KST|WIT", 540, 0},
    {"ACST", 570, 0},
    {"AEST", 600, 0},
    {"ACDT", 630, 0},
    {"AEDT", 660, 0},
    {"NZST", 720, 0},
    {"NZDT", 780, 0},
};

const SmewZone *smew_zone_find(SmewSpan name)
{
    for (size_t i = 0; name.at < name.end && i < G_N_ELEMENTS(zones); i++)
        if (smew_span_among(name, zones[i].names))
            return &zones[i];
    return NULL;
}
