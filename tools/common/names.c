#include "common/names.h"

#include "common/failure.h"

#include <string.h>

static bool is_input(scanner name, tensor_ref *tensor)
{
    int64_t number = 0;
    if (!scan_symbol(&name, "x") ||
        (!scan_end(&name) && !(scan_integer(&name, &number) && scan_end(&name))))
        return false;
    *tensor = (tensor_ref){REF_INPUT, number < INT32_MAX ? (size_t)number : INT32_MAX};
    return true;
}

static size_t place_of(const name_table *names, scanner name)
{
    const ptrdiff_t length = name.end - name.at;
    size_t i = 0;
    while (i < names->count && (names->at[i].name.end - names->at[i].name.at != length ||
                                memcmp(names->at[i].name.at, name.at, (size_t)length) != 0))
        i++;
    return i;
}

bool names_add(name_table *names, scanner name, tensor_ref tensor, ac_error *error)
{
    if (is_input(name, &(tensor_ref){REF_INPUT, 0}))
        return FAIL(error, "'%s' is the name of an input, and cannot be given to a chain",
                    scan_excerpt(name).text);
    const size_t place = place_of(names, name);
    if (place == STEPS_MAX_NAMES)
        return FAIL(error, "there are more than %d names", STEPS_MAX_NAMES);
    names->at[place].name = name;
    names->at[place].tensor = tensor;
    names->count += place == names->count;
    return true;
}

bool scan_tensor(scanner *text, const name_table *names, tensor_ref *tensor)
{
    scanner rest = *text;
    scanner name;
    if (!scan_name(&rest, &name))
        return false;
    const size_t place = place_of(names, name);
    if (place < names->count)
        *tensor = names->at[place].tensor;
    else if (!is_input(name, tensor))
        return false;
    *text = rest;
    return true;
}
