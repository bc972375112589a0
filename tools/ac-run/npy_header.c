#include "ac-run/npy_header.h"

#include "common/arguments.h"
#include "common/extents.h"
#include "common/failure.h"
#include "common/scanner.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { NATIVE_ORDER = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>' };

static const char *const type_codes[] = {
    [AC_TYPE_BOOL] = "b1", [AC_TYPE_I8] = "i1",  [AC_TYPE_U8] = "u1",  [AC_TYPE_I16] = "i2",
    [AC_TYPE_U16] = "u2",  [AC_TYPE_I32] = "i4", [AC_TYPE_U32] = "u4", [AC_TYPE_I64] = "i8",
    [AC_TYPE_U64] = "u8",  [AC_TYPE_F16] = "f2", [AC_TYPE_F32] = "f4", [AC_TYPE_F64] = "f8",
    [AC_TYPE_BF16] = "V2", /* As NumPy saves the bfloat16 of ml_dtypes. */
};
enum { TYPE_CODE_COUNT = sizeof type_codes / sizeof *type_codes };

static bool equals(scanner text, const char *string)
{
    const size_t length = strlen(string);
    return (size_t)(text.end - text.at) == length && memcmp(text.at, string, length) == 0;
}

static bool malformed(const char *expected, const scanner *text, ac_error *error)
{
    return FAIL(error, "malformed header: expected %s at '%s'", expected, scan_excerpt(*text).text);
}

/* NumPy writes 'f4', and also reads 'f' and 'float32', which other writers use. The width of 'l'
 * and of 'int' depends on the machine that wrote the file. */
static bool find_type(scanner code, ac_type *type)
{
    static const char letters[TYPE_CODE_COUNT] = {
        [AC_TYPE_BOOL] = '?', [AC_TYPE_I8] = 'b',  [AC_TYPE_U8] = 'B',  [AC_TYPE_I16] = 'h',
        [AC_TYPE_U16] = 'H',  [AC_TYPE_I32] = 'i', [AC_TYPE_U32] = 'I', [AC_TYPE_I64] = 'q',
        [AC_TYPE_U64] = 'Q',  [AC_TYPE_F16] = 'e', [AC_TYPE_F32] = 'f', [AC_TYPE_F64] = 'd',
    };
    for (int i = 0; i < TYPE_CODE_COUNT; i++) {
        *type = (ac_type)i;
        if ((type_codes[i] && equals(code, type_codes[i])) ||
            (letters[i] && equals(code, (const char[]){letters[i], '\0'})))
            return true;
    }
    return scan_type_name(&code, false, type) && scan_end(&code);
}

/* What to call an array whose type is none of ours. Only in a code, such as 'c8', does the first
 * letter give the kind. */
static const char *foreign_array(scanner code)
{
    if (equals(code, "f12") || equals(code, "f16") || equals(code, "g"))
        return "a long double array";
    const bool is_code =
        !scan_end(&code) && (code.at + 1 == code.end || isdigit((unsigned char)code.at[1]));
    switch (is_code ? *code.at : 0) {
    case 'O': return "an object array";
    case 'c': return "a complex array";
    case 'S':
    case 'U': return "a string array";
    case 'M':
    case 'm': return "a datetime or timedelta array";
    case 'V': return "a void array";
    default: return "an array of unknown type";
    }
}

static bool parse_descr(scanner *text, npy_header *header, ac_error *error)
{
    if (scan_symbol(text, "["))
        return FAIL(error, "a structured array is not supported: save one field of it");
    scanner name;
    if (!scan_string(text, &name))
        return malformed("a dtype in quotes", text, error);

    scanner code = name;
    const bool little = scan_symbol(&code, "<");
    const bool big = !little && scan_symbol(&code, ">");
    if (!little && !big && !scan_symbol(&code, "|"))
        (void)scan_symbol(&code, "=");
    header->swapped = NATIVE_ORDER == '<' ? big : little;

    if (find_type(code, &header->type))
        return true;
    return FAIL(error,
                "%s (dtype '%s') is not supported: only bool, integers, float16, float32 and "
                "float64 are",
                foreign_array(code), scan_excerpt(name).text);
}

static bool parse_order(scanner *text, npy_header *header, ac_error *error)
{
    header->fortran_order = scan_word(text, "true");
    return header->fortran_order || scan_word(text, "false") ||
           malformed("True or False", text, error);
}

static bool parse_shape(scanner *text, npy_header *header, ac_error *error)
{
    if (!scan_symbol(text, "("))
        return malformed("a shape in brackets", text, error);

    size_t rank = 0;
    for (int64_t extent; scan_integer(text, &extent);) {
        if (extent < 0)
            return FAIL(error, "the header's shape has the negative extent %" PRId64, extent);
        if (extent == INT64_MAX || (ptrdiff_t)extent != extent)
            return FAIL(error, "axis %zu of the header's shape is too large to address", rank);
        if (rank < AC_MAX_RANK)
            header->shape.extents[rank] = (ptrdiff_t)extent;
        rank++;
        (void)scan_word(text, "l"); /* Python 2 wrote "3L". */
        if (!scan_symbol(text, ","))
            break;
    }
    if (!scan_symbol(text, ")"))
        return malformed("an extent or ')'", text, error);
    if (rank > AC_MAX_RANK)
        return FAIL(error, "rank %zu is above the limit of %d", rank, AC_MAX_RANK);
    header->shape.rank = (int)rank;
    return true;
}

static const struct {
    const char *key;
    bool (*parse)(scanner *text, npy_header *header, ac_error *error);
} fields[] = {{"descr", parse_descr}, {"fortran_order", parse_order}, {"shape", parse_shape}};
enum { FIELD_COUNT = sizeof fields / sizeof *fields };

static bool parse_field(scanner key, scanner *text, bool *seen, npy_header *header, ac_error *error)
{
    if (!scan_symbol(text, ":"))
        return malformed("':'", text, error);
    for (int i = 0; i < FIELD_COUNT; i++) {
        if (equals(key, fields[i].key)) {
            seen[i] = true;
            return fields[i].parse(text, header, error);
        }
    }
    return FAIL(error, "malformed header: unknown key '%s'", scan_excerpt(key).text);
}

bool npy_header_parse(const char *text, size_t length, npy_header *header, ac_error *error)
{
    scanner rest = {text, text + length};
    if (!scan_symbol(&rest, "{"))
        return malformed("'{'", &rest, error);

    *header = (npy_header){0};
    bool seen[FIELD_COUNT] = {false};
    for (scanner key; scan_string(&rest, &key);) {
        if (!parse_field(key, &rest, seen, header, error))
            return false;
        if (!scan_symbol(&rest, ","))
            break;
    }
    if (!scan_symbol(&rest, "}"))
        return malformed("a key or '}'", &rest, error);
    if (!scan_end(&rest))
        return malformed("only padding", &rest, error);

    for (int i = 0; i < FIELD_COUNT; i++) {
        if (!seen[i])
            return FAIL(error, "malformed header: it has no '%s'", fields[i].key);
    }
    return true;
}

bool npy_header_format(ac_type type, const ac_shape *shape, npy_header_text *result,
                       ac_error *error)
{
    if ((size_t)type >= TYPE_CODE_COUNT || !type_codes[type] || type == AC_TYPE_BF16)
        return FAIL(error, "NumPy has no dtype for %s", ac_type_name(type));

    (void)snprintf(result->text, sizeof result->text,
                   "{'descr': '%c%s', 'fortran_order': False, 'shape': (%s%s), }",
                   ac_type_size(type) == 1 ? '|' : NATIVE_ORDER, type_codes[type],
                   format_extents(shape).text, shape->rank == 1 ? "," : "");
    return true;
}
