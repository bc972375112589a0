#include "harness/case_fields.h"

#include <stddef.h>
#include <string.h>

#define BLANKS     " \t\r\n"
#define SEPARATORS BLANKS ",;"

enum { FIELD_COUNT = 4 };

bool holds_a_case(const char *line)
{
    const char first = line[strspn(line, SEPARATORS "\"")];
    return first != '\0' && first != '#';
}

/* Takes the blanks, and then one pair of quotes, from around a field. */
static char *trim(char *field)
{
    field += strspn(field, BLANKS);
    char *end = field + strlen(field);
    while (end > field && strchr(BLANKS, end[-1]))
        end--;
    if (end - field >= 2 && (*field == '"' || *field == '\'') && end[-1] == *field) {
        field++;
        end--;
    }
    *end = '\0';
    return field;
}

static int count_fields_between_tabs(const char *line)
{
    int count = 0;
    for (; *(line += strspn(line, BLANKS)); line += strcspn(line, "\t"))
        count++;
    return count;
}

/* Takes the text up to the next separator, and all the separators and blanks after it. */
static char *next_field(char **rest, const char *separators)
{
    char *field = *rest;
    char *end = field + strcspn(field, separators);
    *rest = end + strspn(end, separators);
    *rest += strspn(*rest, BLANKS);
    *end = '\0';
    return trim(field);
}

bool case_fields_split(char *line, case_fields *fields)
{
    const char *separators = count_fields_between_tabs(line) >= FIELD_COUNT ? "\t" : SEPARATORS;
    char *rest = line + strspn(line, BLANKS);
    fields->name = next_field(&rest, separators);
    fields->types = next_field(&rest, separators);
    fields->shapes = next_field(&rest, separators);
    fields->steps = trim(rest);
    return *fields->steps != '\0';
}
