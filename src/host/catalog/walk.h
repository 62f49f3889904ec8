#pragma once
#include "host/catalog/table.h"
