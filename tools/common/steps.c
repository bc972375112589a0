/* Splits text into chains and steps, and follows their names. */
#include "common/steps.h"

#include "common/arguments.h"
#include "common/arithmetic_steps.h"
#include "common/convert_steps.h"
#include "common/image_steps.h"
#include "common/place_steps.h"
#include "common/reduce_steps.h"
#include "common/row_steps.h"
#include "common/spatial_steps.h"
#include "common/step_names.h"
#include "common/view_steps.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool starts_with_unreserved_step(scanner text)
{
    return !starts_steps(text) && scan_step_name(&text);
}

bool starts_steps(scanner text)
{
    return starts_with_reserved_word(text) ||
           (scan_name(&text, &(scanner){0}) &&
            (scan_symbol(&text, "=") || scan_symbol(&text, "|")));
}

typedef struct parser {
    step_list steps; /* Its result is that of the chain so far. */
    size_t number;   /* Of the step that is being read, as a user would count. */
    name_table names;
} parser;

bool step_add_source(step *s, tensor_ref tensor, ac_error *error)
{
    tensor_ref *grown = realloc(s->sources, (s->source_count + 1) * sizeof *grown);
    if (!grown)
        return FAIL(error, "out of memory");
    s->sources = grown;
    grown[s->source_count++] = tensor;
    return true;
}

/* Whether the only argument is a tensor whose name starts with x, as no option's does. */
static bool at_operand(scanner text, const name_table *names)
{
    (void)open_bracket(&text);
    tensor_ref tensor;
    return scan_symbol(&(scanner){text.at, text.end}, "x") && scan_tensor(&text, names, &tensor) &&
           at_close(text);
}

static bool parse_arguments(scanner *text, const step_name *name, parser *p, step *result,
                            ac_error *error)
{
    switch (name->type) {
    case AC_LAYER_CONVERT:
        return parse_convert_step(text, name->conversion, &p->names, &p->steps, result, error);
    case AC_LAYER_CONCAT: return parse_concat_step(text, &p->names, result, error);
    case AC_LAYER_GATHER: return parse_gather_step(text, &p->names, result, error);
    case AC_LAYER_PAD: return parse_pad_step(text, result, error);
    case AC_LAYER_REDUCE:
        if ((name->reduction == AC_REDUCE_MIN || name->reduction == AC_REDUCE_MAX) &&
            at_operand(*text, &p->names))
            return FAIL(error, "%s reduces along axes: for two operands, write %s", name->name,
                        name->reduction == AC_REDUCE_MIN ? "minimum" : "maximum");
        result->desc.reduce.reduction = name->reduction;
        return parse_reduce_step(text, &result->desc.reduce, error);
    case AC_LAYER_SLIDING_WINDOWS: return parse_windows_step(text, result, error);
    case AC_LAYER_RESIZE: return parse_resize_step(text, result, error);
    case AC_LAYER_UNARY:
        result->desc.unary.function = name->unary;
        return parse_unary_step(text, result, error);
    case AC_LAYER_BINARY:
        result->desc.binary.function = name->binary;
        return parse_binary_step(text, &p->names, result, error);
    case AC_LAYER_SELECT: return parse_where_step(text, &p->names, result, error);
    case AC_LAYER_ROWWISE:
        result->desc.rowwise.function = name->rowwise;
        return parse_rowwise_step(text, result, error);
    case AC_LAYER_TOP_K: return parse_top_k_step(text, result, error);
    case AC_LAYER_YUV_TO_RGB: return parse_yuv_step(text, &p->names, result, error);
    case AC_LAYER_WARP: return parse_warp_step(text, &p->names, result, error);
    default: return parse_view_step(text, &result->desc, error);
    }
}

static bool parse_operator(scanner text, bool is_first, parser *p, step *result, ac_error *error)
{
    const step_name *found = scan_step_name(&text);
    if (!found &&
        scan_tensor(&(scanner){text.at, text.end}, &p->names, &(tensor_ref){REF_INPUT, 0}))
        return FAIL(error, "the name of a tensor must stand alone, as the first step of a chain");
    if (!found)
        return FAIL(error,
                    "expected permute, slice, mean or another step of 'ac-run --help' at '%s'",
                    scan_excerpt(text).text);
    result->desc.type = found->type;
    result->word = found->name;
    result->is_call = at_call(text);
    if (found->type == AC_LAYER_CONCAT && !is_first)
        return FAIL(error, "a concat names all its tensors, so it must start a chain: name the "
                           "steps before it, as in 'a = slice 1: ; concat a,x'");
    return (found->type == AC_LAYER_CONCAT || step_add_source(result, p->steps.result, error)) &&
           parse_arguments(&text, found, p, result, error) &&
           (scan_end(&text) || expected("'|' or the end", &text, error));
}

static bool parse_step(scanner text, bool is_first, parser *p, ac_error *error)
{
    p->number++;
    if (scan_end(&text))
        return FAIL(error, "step %zu is empty", p->number);
    scanner rest = text;
    if (is_first && scan_tensor(&rest, &p->names, &p->steps.result) && scan_end(&rest))
        return true;

    step *result = &p->steps.at[p->steps.count++];
    (void)snprintf(result->label, sizeof result->label, "step %zu (%s)", p->number,
                   scan_excerpt(text).text);
    if (!parse_operator(text, is_first, p, result, error))
        return FAIL(error, "%s: %s", result->label, error->message);
    p->steps.result = (tensor_ref){REF_STEP, p->steps.count - 1};
    return true;
}

/* Takes the text up to the next `separator`, and that too. False if there was none. */
static bool scan_until(scanner *text, char separator, scanner *part)
{
    const char *found = memchr(text->at, separator, (size_t)(text->end - text->at));
    *part = (scanner){text->at, found ? found : text->end};
    text->at = found ? found + 1 : text->end;
    return found;
}

static bool parse_chain(scanner text, parser *p, ac_error *error)
{
    scanner rest = text;
    scanner name;
    const bool is_named = scan_name(&rest, &name) && scan_symbol(&rest, "=");
    if (is_named && starts_with_reserved_word(name))
        return FAIL(error, "'%s' is the name of a step, and cannot be given to a chain",
                    scan_excerpt(name).text);
    text = is_named ? rest : text;

    p->steps.result = (tensor_ref){REF_INPUT, 0};
    for (bool is_first = true, more = true; more; is_first = false) {
        scanner part;
        more = scan_until(&text, '|', &part);
        if (!parse_step(part, is_first, p, error))
            return false;
    }
    return !is_named || names_add(&p->names, name, p->steps.result, error);
}

static bool parse_chains(const char *text, parser *p, ac_error *error)
{
    scanner rest = {text, text + strlen(text)};
    size_t most = 1;
    for (const char *at = rest.at; at < rest.end; at++)
        most += *at == '|' || *at == ';';
    if (most > STEPS_MAX_STEPS)
        return FAIL(error, "there are %zu steps, and the most is %d", most, STEPS_MAX_STEPS);
    p->steps.at = calloc(most, sizeof *p->steps.at);
    p->steps.lists = calloc(most, STEP_MAX_TABLES * sizeof *p->steps.lists);
    if (!p->steps.at || !p->steps.lists)
        return FAIL(error, "out of memory for %zu steps", most);

    do {
        scanner chain;
        (void)scan_until(&rest, ';', &chain);
        if (!parse_chain(chain, p, error))
            return false;
    } while (!scan_end(&rest));
    return true;
}

bool steps_parse(const char *text, step_list *steps, ac_error *error)
{
    parser p = {0};
    if (!parse_chains(text, &p, error)) {
        steps_free(&p.steps);
        return false;
    }
    *steps = p.steps;
    return true;
}

void steps_free(step_list *steps)
{
    for (size_t i = 0; i < steps->list_count; i++)
        free(steps->lists[i].at);
    for (size_t i = 0; i < steps->count; i++)
        free(steps->at[i].sources);
    free(steps->lists);
    free(steps->at);
    *steps = (step_list){0};
}
