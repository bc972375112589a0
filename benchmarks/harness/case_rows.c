#include "harness/case_rows.h"

#include "common/arguments.h"
#include "common/files.h"
#include "common/steps.h"

#include <stdlib.h>
#include <string.h>

/* The column of each field. */
typedef struct layout {
    size_t columns[FIELD_COUNT];
} layout;

typedef struct header {
    char separator;
    size_t width; /* 0 until a header is met. */
    layout layout;
} header;

typedef struct reader {
    case_rows *rows;
    size_t line;
    char separators[8]; /* To try on each row, in this order. */
    header header;
    bool has_met_a_case;
    record record; /* The latest split of the row. */
} reader;

/* What a cell looks like */

static bool is_types(cell c)
{
    ac_type type;
    do {
        if (!parse_type(&c.text, &type, &(ac_error){{0}}))
            return false;
    } while (scan_symbol(&c.text, "+"));
    return scan_end(&c.text);
}

static bool is_shapes(cell c)
{
    do {
        if (!scan_integer(&c.text, &(int64_t){0}))
            return false;
    } while (scan_symbol(&c.text, "x") || scan_symbol(&c.text, "+"));
    return scan_end(&c.text);
}

static bool is_steps(cell c)
{
    char *text = cell_value(c);
    step_list steps = {0};
    const bool parses = text && steps_parse(text, &steps, &(ac_error){{0}});
    steps_free(&steps);
    free(text);
    return parses;
}

/* Or the fence of a list that was copied from Markdown. */
static bool is_comment(cell c)
{
    return scan_symbol(&c.text, "#") || scan_symbol(&c.text, "```");
}

static bool is_heading_of(case_field field, cell c)
{
    static const char *const headings[FIELD_COUNT][8] = {
        [NAME] = {"name", "case", "case name", "case_name"},
        [TYPES] = {"type", "types", "dtype", "data type", "input type", "input_type"},
        [SHAPES] = {"shape", "shapes", "input shape", "input shapes", "input_shape"},
        [STEPS] = {"steps", "step", "ops", "operators", "operations", "chain"},
    };
    for (const char *const *heading = headings[field]; *heading; heading++) {
        scanner text = c.text;
        if (scan_word(&text, *heading) && (scan_end(&text) || scan_symbol(&text, "(")))
            return true;
    }
    return false;
}

/* What a record looks like */

/* With no header, the fields are the first four cells that are not empty. */
static layout usual_layout(const record *r)
{
    layout result;
    for (size_t field = 0, column = 0; field < FIELD_COUNT; field++, column++)
        result.columns[field] = column = record_next_filled(r, column);
    return result;
}

static bool is_case(const record *r, layout l)
{
    return is_types(record_cell(r, l.columns[TYPES])) &&
           is_shapes(record_cell(r, l.columns[SHAPES]));
}

/* Whether two of a type, a shape and steps are in their places, or one cell early; or
 * whether the steps are whole. */
static bool resembles_a_case(const record *r)
{
    const layout l = usual_layout(r);
    cell cells[FIELD_COUNT];
    for (size_t field = 0; field < FIELD_COUNT; field++)
        cells[field] = record_cell(r, l.columns[field]);
    const bool has_types = is_types(cells[TYPES]) || is_types(cells[TYPES - 1]);
    const bool has_shapes = is_shapes(cells[SHAPES]) || is_shapes(cells[SHAPES - 1]);
    const bool has_steps = starts_steps(cells[STEPS].text) || starts_steps(cells[STEPS - 1].text);
    if (starts_with_unreserved_step(
            cells[STEPS].text)) /* A title may end so: "Cases for a gelu". */
        return has_types + has_shapes + (has_steps || is_steps(cells[STEPS])) >= 2;
    return has_types + has_shapes + has_steps >= 2 || is_steps(cells[STEPS]);
}

static bool is_header(const record *r, layout *l)
{
    for (case_field field = NAME; field < FIELD_COUNT; field++) {
        size_t column = 0;
        while (column < r->count && !is_heading_of(field, record_cell(r, column)))
            column++;
        if (column == r->count)
            return false;
        l->columns[field] = column;
    }
    return true;
}

/* Such as "Reductions,,,", which is how a spreadsheet saves a row with a single cell. */
static bool is_subtitle(const record *r)
{
    scanner text = record_cell(r, 0).text;
    return r->filled_count == 1 && r->count >= FIELD_COUNT && !scan_symbol(&text, "|");
}

static bool is_blank(const record *r)
{
    return r->filled_count == 0;
}

/* What a row is, under each separator in turn. On success, in->record has the split that fits. */

static bool split_as_case(reader *in, scanner text, layout *l)
{
    for (const char *separator = in->separators; *separator; separator++) {
        record_split(text, *separator, &in->record);
        *l = usual_layout(&in->record);
        if (is_case(&in->record, *l))
            return true;
    }
    return false;
}

static bool split_as_header(reader *in, scanner text)
{
    for (const char *separator = in->separators; *separator; separator++) {
        layout l;
        record_split(text, *separator, &in->record);
        if (is_header(&in->record, &l)) {
            in->header = (header){*separator, in->record.count, l};
            return true;
        }
    }
    return false;
}

static bool split_under_header(reader *in, scanner text)
{
    if (in->header.width == 0)
        return false;
    record_split(text, in->header.separator, &in->record);
    return is_case(&in->record, in->header.layout);
}

static bool split_if(reader *in, scanner text, bool (*fits)(const record *))
{
    for (const char *separator = in->separators; *separator; separator++) {
        record_split(text, *separator, &in->record);
        if (fits(&in->record))
            return true;
    }
    return false;
}

static bool has_every_field(const record *r)
{
    return usual_layout(r).columns[STEPS] < r->filled_count;
}

/* Rows */

static bool add_row(reader *in, layout l, size_t header_width, ac_error *error)
{
    const record *r = &in->record;
    case_rows *rows = in->rows;
    if ((rows->count & (rows->count - 1)) == 0) { /* The array doubles at each power of two. */
        case_row *grown = realloc(rows->at, (rows->count ? 2 * rows->count : 1) * sizeof *grown);
        if (!grown)
            return FAIL(error, "out of memory");
        rows->at = grown;
    }
    const size_t after_steps = l.columns[STEPS] + 1;
    case_row *row = &rows->at[rows->count++];
    *row = (case_row){.line = in->line,
                      .separator = r->separator,
                      .has_more_cells = r->count > after_steps,
                      .header_has_more = header_width > after_steps,
                      .next = record_cell(r, record_next_filled(r, after_steps))};
    for (size_t field = 0; field < FIELD_COUNT; field++)
        row->fields[field] = record_cell(r, l.columns[field]);
    row->steps_to_row_end = row->fields[STEPS];
    if (!is_empty(row->next) && !row->fields[STEPS].quote)
        row->steps_to_row_end.text.end = r->filled_end;
    return true;
}

static bool add_row_under_header(reader *in, ac_error *error)
{
    const header *h = &in->header;
    if (!add_row(in, h->layout, h->width, error))
        return false;
    const case_row *row = &in->rows->at[in->rows->count - 1];
    const bool is_too_wide = row->header_has_more && in->record.filled_count > h->width &&
                             h->separator != '\t' && !row->fields[STEPS].quote;
    return !is_too_wide || FAIL(error,
                                "the row has more cells than the header: put quotes around "
                                "a cell that holds a '%c'",
                                h->separator);
}

/* Parsing this row will say what is wrong with it. */
static bool add_faulty_row(reader *in, scanner text, ac_error *error)
{
    if (in->header.width > 0) {
        record_split(text, in->header.separator, &in->record);
        return add_row(in, in->header.layout, in->header.width, error);
    }
    if (!split_if(in, text, resembles_a_case))
        (void)split_if(in, text, has_every_field);
    return add_row(in, usual_layout(&in->record), 0, error);
}

/* A note or a number in a column before the fields may start with '#' too. */
static bool check_comment(reader *in, scanner line, ac_error *error)
{
    if (!split_under_header(in, line))
        return true;
    const size_t column = record_next_filled(&in->record, 0);
    for (size_t field = 0; field < FIELD_COUNT; field++)
        if (in->header.layout.columns[field] == column)
            return true;
    return FAIL(error, "this may be a comment or a case: take out the row, or its '#'");
}

static bool read_cells(reader *in, scanner text, ac_error *error)
{
    layout l;
    if (split_under_header(in, text)) {
        in->has_met_a_case = true;
        return add_row_under_header(in, error);
    }
    if (split_as_case(in, text, &l)) {
        in->has_met_a_case = true;
        return add_row(in, l, 0, error);
    }
    const bool is_above_table = !in->has_met_a_case && in->header.width == 0;
    if (split_as_header(in, text)) {
        if (is_above_table)
            in->rows->count = 0; /* They were titles after all. */
        return true;
    }
    const bool is_title = !split_if(in, text, resembles_a_case) &&
                          (split_if(in, text, is_subtitle) || is_above_table);
    return is_title || add_faulty_row(in, text, error);
}

static const char *line_end(scanner text)
{
    while (text.at < text.end && *text.at != '\r' && *text.at != '\n')
        text.at++;
    return text.at;
}

/* Gives the end of the row, which is past that of its first line if a quoted cell goes on. */
static bool read_row(reader *in, scanner text, const char **end, ac_error *error)
{
    const scanner line = {text.at, line_end(text)};
    record_split(text, ANY_SEPARATOR, &in->record);
    const cell first = record_cell(&in->record, record_next_filled(&in->record, 0));
    const bool is_one_cell = first.quote && in->record.filled_count == 1;
    *end = first.quote ? in->record.end : line.end;
    if (split_if(in, line, is_blank))
        return true;
    if (is_comment(first))
        return check_comment(in, line, error);

    /* A spreadsheet that did not split a line saves it as one cell. */
    if (is_one_cell && split_if(in, first.text, resembles_a_case))
        return read_cells(in, first.text, error);

    const bool is_read = read_cells(in, text, error);
    *end = in->record.end;
    return is_read;
}

static void next_line(scanner *text)
{
    text->at = line_end(*text);
    text->at += strncmp(text->at, "\r\n", 2) == 0 ? 2 : text->at < text->end;
}

/* Takes the lines of a row. Two stray quotes, such as ditto marks, would hide the cases between. */
static bool skip_row(reader *in, scanner *text, const char *end, ac_error *error)
{
    const size_t first = in->line;
    for (next_line(text), in->line++; text->at < end; next_line(text), in->line++) {
        const scanner line = {text->at, line_end(*text)};
        if (split_under_header(in, line) || split_as_case(in, line, &(layout){{0}}))
            return FAIL(error, "this case lies inside a quote that line %zu opens", first);
    }
    return true;
}

bool case_rows_find(const char *text, case_rows *rows, ac_error *error)
{
    *rows = (case_rows){0};
    reader in = {.rows = rows, .line = 1, .separators = {'\t', ';', ',', ANY_SEPARATOR}};
    scanner rest = {after_byte_order_mark(text), text + strlen(text)};

    /* Excel's way to name a separator. The line is then passed over as a title. */
    scanner hint = {rest.at, line_end(rest)};
    if (scan_key(&hint, "sep", NULL) && hint.end - hint.at == 1 && *hint.at != ANY_SEPARATOR) {
        memmove(in.separators + 1, in.separators, strlen(in.separators));
        in.separators[0] = *hint.at;
    }

    /* Any row may have a byte-order mark, since files get joined. */
    for (const char *end; rest.at < rest.end; rest.at = after_byte_order_mark(rest.at))
        if (!read_row(&in, rest, &end, error) || !skip_row(&in, &rest, end, error))
            return FAIL(error, "%zu: %s", in.line, error->message);
    return true;
}
