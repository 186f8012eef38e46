#include "ir/flag_words.h"

static const struct {
    uint16_t flag;
    const char *word;
} flag_words[] = {
    {FLAG_NO_UNSIGNED_WRAP, "nuw"}, {FLAG_NO_SIGNED_WRAP, "nsw"}, {FLAG_EXACT, "exact"},
    {FLAG_NO_NANS, "nnan"},         {FLAG_NO_INFINITIES, "ninf"}, {FLAG_NO_SIGNED_ZEROS, "nsz"},
    {FLAG_REASSOCIATE, "reassoc"},  {FLAG_APPROXIMATE, "afn"},    {FLAG_CONTRACT, "contract"},
    {FLAG_VOLATILE, "volatile"},    {FLAG_ATOMIC, "atomic"},      {FLAG_ORDERS, "ordered"},
};

void ir_print_flags(Text *text, uint16_t flags)
{
    for (size_t i = 0; i < COUNT_OF(flag_words); i++) {
        if (flags & flag_words[i].flag)
            text_print(text, " %s", flag_words[i].word);
    }
}
