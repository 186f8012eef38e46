/* The words that the grammar depends on. Any other word is an attribute. */
#include <string.h>

#include "reader/parser.h"

static const struct WordGroup {
    WordClass word_class;
    uint16_t meaning;
    const char *words; /* Each followed by a space. */
} groups[] = {
    {WORD_RESERVED, 0,
     "define declare attributes source_filename module deplibs uselistorder uselistorder_bb global "
     "constant alias ifunc to prefix prologue personality "},
    {WORD_TYPE, 0,
     "void half float double ptr bfloat x86_fp80 fp128 ppc_fp128 x86_mmx x86_amx label metadata token "
     "target opaque "},
    {WORD_CONSTANT, 0,
     "true false null undef poison zeroinitializer none splat asm blockaddress dso_local_equivalent "
     "no_cfi ptrauth "},
    {WORD_OPERATION, IR_PTRTOINT, "ptrtoaddr "},
    {WORD_STATEMENT, STATEMENT_PHI, "phi "},
    {WORD_STATEMENT, STATEMENT_RET, "ret "},
    {WORD_STATEMENT, STATEMENT_BR, "br "},
    {WORD_STATEMENT, STATEMENT_SWITCH, "switch "},
    {WORD_STATEMENT, STATEMENT_UNREACHABLE, "unreachable "},
    {WORD_STATEMENT, STATEMENT_INVOKE, "invoke "},
    {WORD_STATEMENT, STATEMENT_TAIL, "tail musttail notail "},
    {WORD_STATEMENT, STATEMENT_UNSUPPORTED, "va_arg landingpad catchpad cleanuppad "},
    {WORD_STATEMENT, STATEMENT_UNSUPPORTED_EXIT,
     "indirectbr callbr resume unwind catchswitch catchret cleanupret "},
    {WORD_FLAG, FLAG_NO_UNSIGNED_WRAP, "nuw "},
    {WORD_FLAG, FLAG_NO_SIGNED_WRAP, "nsw "},
    {WORD_FLAG, FLAG_EXACT, "exact disjoint nneg samesign "},
    {WORD_FLAG, FLAG_NO_NANS, "nnan "},
    {WORD_FLAG, FLAG_NO_INFINITIES, "ninf "},
    {WORD_FLAG, FLAG_NO_SIGNED_ZEROS, "nsz "},
    {WORD_FLAG, FLAG_REASSOCIATE, "reassoc "},
    {WORD_FLAG, FLAG_APPROXIMATE, "afn "},
    {WORD_FLAG, FLAG_CONTRACT, "contract "},
    {WORD_FLAG, FLAGS_FAST | FLAG_CONTRACT, "fast "},
    {WORD_FLAG, FLAG_VOLATILE, "volatile "},
    {WORD_FLAG, FLAG_ATOMIC, "atomic "},
    {WORD_FLAG, 0, "arcp inbounds nusw "}, /* Permissions that are never taken up. */
};

static void classify(Lexer *lexer, const char *word, size_t length, WordClass word_class, uint16_t meaning)
{
    Name *name = names_intern_bare(lexer->context, &lexer->words, word, length);
    name->word_class = (uint8_t)word_class;
    name->meaning = meaning;
}

void classify_words(Lexer *lexer)
{
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        for (const char *word = groups[i].words; *word; word = strchr(word, ' ') + 1)
            classify(lexer, word, (size_t)(strchr(word, ' ') - word), groups[i].word_class,
                     groups[i].meaning);
    }
    for (int op = 0; op < IR_OP_COUNT; op++) {
        if (ir_ops[op].properties & OP_IN_LLVM)
            classify(lexer, ir_ops[op].text, strlen(ir_ops[op].text), WORD_OPERATION, (uint16_t)op);
    }
}
