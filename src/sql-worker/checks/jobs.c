#include "sql-worker/checks/checks.h"
#include "sql-worker/describe/survey.h"

const SmewJobKind smew_check_jobs[] = {
    {"survey", smew_survey_job},
    {"checks", smew_checks_job},
    {NULL, NULL},
};
