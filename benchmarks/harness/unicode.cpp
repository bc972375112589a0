#include "harness/unicode.h"

#include <codecvt>
#include <cstdio>
#include <cstring>
#include <locale>
#include <string>

// C++17 deprecates these, and has nothing in their place.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

namespace
{

// What cannot be converted comes out empty or short.
struct Converter : std::wstring_convert<std::codecvt_utf8_utf16<char16_t>, char16_t> {
    Converter() : wstring_convert("", u"")
    {
    }
};

bool is_utf8(const char *text)
{
    Converter converter;
    return converter.to_bytes(converter.from_bytes(text)) == text;
}

} // namespace

char *utf8_from_utf16(const char *bytes, size_t size)
{
    const auto *data = reinterpret_cast<const unsigned char *>(bytes);
    const size_t high = data[0] == 0xfe ? 0 : 1;
    std::u16string units;
    for (size_t i = 0; i + 1 < size; i += 2)
        units += static_cast<char16_t>(data[i + high] << 8 | data[i + 1 - high]);
    Converter converter;
    const std::string text = converter.to_bytes(units);
    const bool is_whole = 2 * converter.converted() == size && text.find('\0') == std::string::npos;
    return is_whole ? strdup(text.c_str()) : nullptr;
}

bool copy_printable(const char *text, char *copy, size_t capacity)
{
    const bool keeps_high_bytes = is_utf8(text);
    size_t length = 0;
    *copy = '\0';
    for (; *text && length < capacity; text++) {
        const auto byte = static_cast<unsigned char>(*text);
        const bool is_kept = byte < 0x80 ? byte >= ' ' : keeps_high_bytes;
        length += static_cast<size_t>(
            std::snprintf(copy + length, capacity - length, is_kept ? "%c" : "%%%02X", byte));
    }
    return length < capacity;
}
