#include "harness/steps_column.h"

#include "common/chain.h"
#include "common/failure.h"
#include "harness/case.h"

/* Whether the row is a case that can run, with these as its steps. */
static bool can_run(const case_row *row, const cell *steps)
{
    ac_error ignored;
    bench_case parsed;
    if (!case_parse(row, steps, &parsed, &ignored))
        return false;
    chain made;
    const bool runs = chain_make(&parsed.steps, parsed.inputs, parsed.input_count, &made, &ignored);
    chain_free(&made);
    case_free(&parsed);
    return runs;
}

static bool is_number(cell c)
{
    return scan_real(&c.text, &(double){0}) && scan_end(&c.text);
}

static bool is_one_word(cell c)
{
    return scan_name(&c.text, &(scanner){0}) && scan_end(&c.text);
}

/* As in "mean 1;relu". Read as two chains, the first would have no name and so no use. */
static bool is_note_that_names_a_step(const case_row *row)
{
    scanner steps = row->fields[STEPS].text;
    const bool is_named = scan_name(&steps, &(scanner){0}) && scan_symbol(&steps, "=");
    return row->separator == ';' && !is_named && starts_with_unreserved_step(row->next.text);
}

static steps_clue clue_of(const case_row *row)
{
    if (row->header_has_more)
        return CLUE_CLOSED_STEPS;
    if (row->fields[STEPS].quote)
        return row->has_more_cells ? CLUE_CLOSED_STEPS : CLUE_NONE;
    if (is_empty(row->next))
        return row->has_more_cells ? CLUE_NOTE : CLUE_LAST_CELL;

    const bool cell_runs = can_run(row, &row->fields[STEPS]);
    if (cell_runs && is_note_that_names_a_step(row))
        return CLUE_NOTE;
    if (can_run(row, &row->steps_to_row_end))
        return cell_runs && is_number(row->next) ? CLUE_EITHER_READING : CLUE_SPLIT_STEPS;
    if (!cell_runs)
        return CLUE_NONE;
    return is_number(row->next) ? CLUE_STRAY_NUMBER : CLUE_NOTE;
}

steps_clue strongest_clue(const case_rows *rows)
{
    steps_clue strongest = CLUE_NONE;
    for (const case_row *row = rows->at; row < rows->at + rows->count; row++) {
        const steps_clue clue = row->separator == '\t' ? CLUE_NONE : clue_of(row);
        strongest = clue > strongest ? clue : strongest;
    }
    return strongest;
}

/* Steps need no tab, so a tab ends them unless the row itself shows otherwise. Only after a lone
 * word, as in "mean<TAB>3", is a number as likely to be the step's argument. */
static steps_clue clue_between_tabs(const case_row *row)
{
    const steps_clue clue = clue_of(row);
    const bool is_in_doubt = clue == CLUE_EITHER_READING && is_one_word(row->fields[STEPS]);
    return clue == CLUE_SPLIT_STEPS || is_in_doubt ? clue : CLUE_CLOSED_STEPS;
}

bool steps_of_row(const case_row *row, steps_clue list_clue, cell *steps, ac_error *error)
{
    *steps = row->fields[STEPS];
    if (row->header_has_more || steps->quote || is_empty(row->next))
        return true;
    switch (row->separator == '\t' ? clue_between_tabs(row) : list_clue) {
    case CLUE_EITHER_READING:
        return FAIL(error,
                    "the steps may be '%s' or, with a column after them, '%s': put quotes around "
                    "them, or add a header",
                    scan_excerpt(row->steps_to_row_end.text).text, scan_excerpt(steps->text).text);
    case CLUE_NONE: /* Neither reading runs. The longer one shows the user more. */
    case CLUE_LAST_CELL:
    case CLUE_SPLIT_STEPS: *steps = row->steps_to_row_end; return true;
    default: return true;
    }
}
