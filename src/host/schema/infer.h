/* infer.h: which key a column refers to, judged by names, types, uniqueness and shared values. */
#pragma once
#include "host/schema/survey.h"

typedef struct SmewInference SmewInference;

/* Borrows `surveys`. */
SmewInference *smew_inference_new(GPtrArray *surveys);
void smew_inference_free(SmewInference *inference);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewInference, smew_inference_free)

/* Sets the target of `reference` for one of a survey's columns. FALSE when no key stands out. */
gboolean smew_inference_target(const SmewInference *inference, json_object *facts,
                               SmewReference *reference);
