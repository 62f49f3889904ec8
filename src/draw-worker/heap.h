/* heap.h: memory for QuickJS, on one thread. Drawing makes and drops some hundred thousand small
 * objects, which lists of equal-sized blocks serve much faster than malloc() does. */
#pragma once
#include <quickjs.h>

extern const JSMallocFunctions smew_script_heap;
