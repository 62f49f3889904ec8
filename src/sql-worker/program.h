/* program.h: smew-worker, the program that holds DuckDB. */
#pragma once
#include "sandbox/job.h"

const SmewProgram *smew_worker_program(void);
