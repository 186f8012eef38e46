#include "support/metadata.h"

#include <stdlib.h>
#include <string.h>

#include "support/text.h"

const char *metadata_find(const char *text, const char *needle)
{
    for (; text && *text && *text != '\n'; text++) {
        if (*text == *needle && text_after(text, needle))
            return text + strlen(needle);
    }
    return NULL;
}

static uint32_t metadata_number(const char *text, const char *needle)
{
    const char *digits = metadata_find(text, needle);
    return digits ? (uint32_t)strtoul(digits, NULL, 10) : 0;
}

const char *metadata_node(const Source *source, const char *digits)
{
    bool is_number = digits && *digits >= '0' && *digits <= '9';
    return is_number ? map_get(&source->metadata, strtoul(digits, NULL, 10)) : NULL;
}

bool metadata_original_line(const Context *context, Position position, OriginalLine *original)
{
    const Source *source = context_source_at(context, position);
    if (source && source->is_bitcode) {
        BitcodePlace place = source_place(source, position);
        *original = (OriginalLine){place.file, place.file ? (uint32_t)strlen(place.file) : 0, place.line,
                                   place.column};
        return place.file != NULL;
    }
    if (!source || !source->metadata.table.count)
        return false;
    const char *location =
        metadata_node(source, metadata_find(source->text + (position - source->start), "!dbg !"));
    const char *scope = metadata_node(source, metadata_find(location, "scope: !"));
    const char *file = metadata_find(metadata_node(source, metadata_find(scope, "file: !")), "filename: \"");
    if (!file)
        return false;
    *original = (OriginalLine){file, (uint32_t)strcspn(file, "\"\n"), metadata_number(location, "line: "),
                               metadata_number(location, "column: ")};
    return original->line != 0;
}
