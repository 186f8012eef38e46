/* AMD's fixed patterns for moving values between lanes, which its device library's reductions are made of.
 * Each is ds.bpermute of a lane that is worked out as the "RDNA 2" and "Vega" Instruction Set Architectures
 * say. A row is 16 lanes. The patterns are constants, so all but a few instructions fold away. */
#include <string.h>

#include "supply/supply.h"

static const char *const parts[] = {
    "declare i32 @llvm.amdgcn.mbcnt.lo(i32, i32)\n"
    "declare i32 @llvm.amdgcn.mbcnt.hi(i32, i32)\n"
    "declare i32 @llvm.amdgcn.ds.bpermute(i32, i32)\n"
    "declare void @llvm.amdgcn.unknown.lane.pattern()\n"
    "define internal i32 @lane() {\n"
    "  %low = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)\n"
    "  %lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %low)\n"
    "  ret i32 %lane\n"
    "}\n",

    /* A source that is negative, or takes no part, gives zero or else leaves the old value. */
    "define internal i32 @fetch(i32 %old, i32 %value, i32 %source, i1 %gives_zero) {\n"
    "  %exists = icmp sge i32 %source, 0\n"
    "  %address = shl i32 %source, 2\n"
    "  %fetched = call i32 @llvm.amdgcn.ds.bpermute(i32 %address, i32 %value)\n"
    "  br i1 %gives_zero, label %zeroes, label %keeps\n"
    "zeroes:\n"
    "  %or_zero = select i1 %exists, i32 %fetched, i32 0\n"
    "  ret i32 %or_zero\n"
    "keeps:\n"
    "  %answer = call i32 @llvm.amdgcn.ds.bpermute(i32 %address, i32 1)\n"
    "  %is_present = trunc i32 %answer to i1\n"
    "  %is_valid = and i1 %exists, %is_present\n"
    "  %or_old = select i1 %is_valid, i32 %fetched, i32 %old\n"
    "  ret i32 %or_old\n"
    "}\n",

    /* Two bits of the pattern for each lane of four. */
    "define internal i32 @in_quad(i32 %lane, i32 %pattern) {\n"
    "  %place = and i32 %lane, 3\n"
    "  %shift = shl i32 %place, 1\n"
    "  %field = lshr i32 %pattern, %shift\n"
    "  %source = call i32 @within(i32 %lane, i32 %field, i32 3)\n"
    "  ret i32 %source\n"
    "}\n"
    /* The bits of `source` that are in the mask, and otherwise those of `lane`. */
    "define internal i32 @within(i32 %lane, i32 %source, i32 %mask) {\n"
    "  %difference = xor i32 %lane, %source\n"
    "  %allowed = and i32 %difference, %mask\n"
    "  %result = xor i32 %lane, %allowed\n"
    "  ret i32 %result\n"
    "}\n"
    /* A step that leaves the lanes of the mask wraps round, or else gives -1. */
    "define internal i32 @step(i32 %lane, i32 %distance, i32 %mask, i1 %wraps) {\n"
    "  %source = add i32 %lane, %distance\n"
    "  %wrapped = call i32 @within(i32 %lane, i32 %source, i32 %mask)\n"
    "  %stays = icmp eq i32 %source, %wrapped\n"
    "  %exists = or i1 %stays, %wraps\n"
    "  %result = select i1 %exists, i32 %wrapped, i32 -1\n"
    "  ret i32 %result\n"
    "}\n",

    "define internal i32 @dpp_source(i32 %lane, i32 %control) {\n"
    "  %kind = lshr i32 %control, 4\n"
    "  %count = and i32 %control, 15\n"
    "  %back = sub i32 0, %count\n"
    "  %is_quad = icmp ult i32 %control, 256\n"
    "  br i1 %is_quad, label %quad, label %by_kind\n"
    "by_kind:\n"
    "  switch i32 %kind, label %by_control [i32 16, label %left  i32 17, label %right  i32 18, label %right\n"
    "                                       i32 21, label %share  i32 22, label %flip]\n"
    "by_control:\n"
    "  switch i32 %control, label %unknown [i32 304, label %wave  i32 308, label %wave  i32 312, label "
    "%wave\n"
    "                                       i32 316, label %wave  i32 320, label %mirror  i32 321, label "
    "%mirror\n"
    "                                       i32 322, label %last_row  i32 323, label %last_half]\n"
    "quad:\n"
    "  %in_quad = call i32 @in_quad(i32 %lane, i32 %control)\n"
    "  ret i32 %in_quad\n"
    "left:\n"
    "  %above = call i32 @step(i32 %lane, i32 %count, i32 15, i1 false)\n"
    "  ret i32 %above\n"
    "right:\n"
    "  %rotates = icmp eq i32 %kind, 18\n"
    "  %below = call i32 @step(i32 %lane, i32 %back, i32 15, i1 %rotates)\n"
    "  ret i32 %below\n"
    "share:\n"
    "  %shared = call i32 @within(i32 %lane, i32 %count, i32 15)\n"
    "  ret i32 %shared\n"
    "flip:\n"
    "  %flipped = xor i32 %lane, %count\n"
    "  ret i32 %flipped\n"
    "wave:\n"
    "  %goes_up = icmp ult i32 %count, 8\n"
    "  %one = select i1 %goes_up, i32 1, i32 -1\n"
    "  %quarter = lshr i32 %count, 2\n"
    "  %wraps = trunc i32 %quarter to i1\n"
    "  %neighbour = call i32 @step(i32 %lane, i32 %one, i32 63, i1 %wraps)\n"
    "  ret i32 %neighbour\n"
    "mirror:\n"
    "  %span = lshr i32 15, %count\n"
    "  %mirrored = xor i32 %lane, %span\n"
    "  ret i32 %mirrored\n"
    "last_row:\n"
    "  %row = and i32 %lane, -16\n"
    "  %before_row = sub i32 %row, 1\n"
    "  ret i32 %before_row\n"
    "last_half:\n"
    "  %half = and i32 %lane, -32\n"
    "  %before_half = sub i32 %half, 1\n"
    "  ret i32 %before_half\n"
    "unknown:\n"
    "  call void @llvm.amdgcn.unknown.lane.pattern()\n"
    "  ret i32 -1\n"
    "}\n",

    /* The two masks say which rows, and which banks of four lanes in each, are written. */
    "define internal i32 @update.dpp(i32 %old, i32 %value, i32 %control, i32 %rows, i32 %banks, i1 "
    "%gives_zero) {\n"
    "  %lane = call i32 @lane()\n"
    "  %source = call i32 @dpp_source(i32 %lane, i32 %control)\n"
    "  %fetched = call i32 @fetch(i32 %old, i32 %value, i32 %source, i1 %gives_zero)\n"
    "  %row = lshr i32 %lane, 4\n"
    "  %quad = lshr i32 %lane, 2\n"
    "  %bank = and i32 %quad, 3\n"
    "  %by_row = lshr i32 %rows, %row\n"
    "  %by_bank = lshr i32 %banks, %bank\n"
    "  %by_both = and i32 %by_row, %by_bank\n"
    "  %is_written = trunc i32 %by_both to i1\n"
    "  %result = select i1 %is_written, i32 %fetched, i32 %old\n"
    "  ret i32 %result\n"
    "}\n"
    "define internal i32 @mov.dpp(i32 %value, i32 %control, i32 %rows, i32 %banks, i1 %gives_zero) {\n"
    "  %result = call i32 @update.dpp(i32 undef, i32 %value, i32 %control, i32 %rows, i32 %banks, i1 "
    "%gives_zero)\n"
    "  ret i32 %result\n"
    "}\n",

    /* Without its top bit, the pattern is three masks of five bits: and, or, xor. */
    "define internal i32 @ds.swizzle(i32 %value, i32 %pattern) {\n"
    "  %lane = call i32 @lane()\n"
    "  %kind = lshr i32 %pattern, 14\n"
    "  %is_unknown = icmp ugt i32 %kind, 2\n"
    "  br i1 %is_unknown, label %unknown, label %known\n"
    "unknown:\n"
    "  call void @llvm.amdgcn.unknown.lane.pattern()\n"
    "  br label %known\n"
    "known:\n"
    "  %set = lshr i32 %pattern, 5\n"
    "  %flips = lshr i32 %pattern, 10\n"
    "  %kept = and i32 %lane, %pattern\n"
    "  %joined = or i32 %kept, %set\n"
    "  %flipped = xor i32 %joined, %flips\n"
    "  %by_masks = call i32 @within(i32 %lane, i32 %flipped, i32 31)\n"
    "  %in_quad = call i32 @in_quad(i32 %lane, i32 %pattern)\n"
    "  %is_quad = icmp eq i32 %kind, 2\n"
    "  %source = select i1 %is_quad, i32 %in_quad, i32 %by_masks\n"
    "  %result = call i32 @fetch(i32 0, i32 %value, i32 %source, i1 true)\n"
    "  ret i32 %result\n"
    "}\n",

    /* Four bits of the two words for each lane of a row. `other` is 16 to read from the row beside it. */
    "define internal i32 @from_row(i32 %old, i32 %value, i32 %low, i32 %high, i1 %gives_zero, i32 %other) {\n"
    "  %lane = call i32 @lane()\n"
    "  %half = lshr i32 %lane, 3\n"
    "  %is_high = trunc i32 %half to i1\n"
    "  %word = select i1 %is_high, i32 %high, i32 %low\n"
    "  %place = and i32 %lane, 7\n"
    "  %shift = shl i32 %place, 2\n"
    "  %field = lshr i32 %word, %shift\n"
    "  %row = xor i32 %lane, %other\n"
    "  %source = call i32 @within(i32 %row, i32 %field, i32 15)\n"
    "  %result = call i32 @fetch(i32 %old, i32 %value, i32 %source, i1 %gives_zero)\n"
    "  ret i32 %result\n"
    "}\n"
    "define internal i32 @permlane16(i32 %old, i32 %value, i32 %low, i32 %high, i1 %any, i1 %gives_zero) {\n"
    "  %result = call i32 @from_row(i32 %old, i32 %value, i32 %low, i32 %high, i1 %gives_zero, i32 0)\n"
    "  ret i32 %result\n"
    "}\n"
    "define internal i32 @permlanex16(i32 %old, i32 %value, i32 %low, i32 %high, i1 %any, i1 %gives_zero) {\n"
    "  %result = call i32 @from_row(i32 %old, i32 %value, i32 %low, i32 %high, i1 %gives_zero, i32 16)\n"
    "  ret i32 %result\n"
    "}\n",
};

typedef struct Move {
    const char *name;
    uint32_t value_count; /* The first parameters, which have the type of the result. */
} Move;

static const Move moves[] = {
    {"update.dpp", 2}, {"mov.dpp", 1}, {"ds.swizzle", 1}, {"permlane16", 2}, {"permlanex16", 2}};

static const Move *move_named(const char *name)
{
    name = text_after(name, "llvm.amdgcn.");
    for (size_t i = 0; name && i < COUNT_OF(moves); i++) {
        const char *rest = text_after(name, moves[i].name);
        if (rest && (!*rest || *rest == '.'))
            return &moves[i];
    }
    return NULL;
}

static bool fits(const Move *move, const IrType *signature)
{
    const IrType *type = signature->element;
    IrTypeKind kind = ir_scalar_kind(type);
    bool does = (kind == TYPE_INTEGER || kind == TYPE_FLOAT) && ir_total_bits(type) == 32 &&
                signature->count > move->value_count;
    for (uint32_t i = 0; does && i < signature->count; i++)
        does = i < move->value_count ? signature->members[i] == type
                                     : signature->members[i]->kind == TYPE_INTEGER;
    return does;
}

/* The intrinsic moves any type of 32 bits, as an i32. */
static void write_intrinsic(Text *text, Arena *scratch, const Move *move, const IrType *signature)
{
    const char *type = ir_type_name(scratch, signature->element);
    Text parameters = {.arena = scratch};
    Text arguments = {.arena = scratch};
    for (uint32_t i = 0; i < signature->count; i++) {
        const char *given = ir_type_name(scratch, signature->members[i]);
        bool is_value = i < move->value_count;
        text_print(&parameters, "%s%s %%given%u", i ? ", " : "", given, i);
        text_print(&arguments, "%s%s %%%s%u", i ? ", " : "", is_value ? "i32" : given,
                   is_value ? "word" : "given", i);
    }
    text_print(text, "define internal %s @intrinsic(%s) {\n", type, text_string(&parameters));
    for (uint32_t i = 0; i < move->value_count; i++)
        text_print(text, "  %%word%u = bitcast %s %%given%u to i32\n", i, type, i);
    text_print(text, "  %%moved = call i32 @%s(%s)\n", move->name, text_string(&arguments));
    text_print(text, "  %%result = bitcast i32 %%moved to %s\n  ret %s %%result\n}\n", type, type);
}

IrSymbol *supply_lane_move(IrModule *module, const IrSymbol *declared)
{
    const Move *move = declared->function ? move_named(declared->name) : NULL;
    if (!move || !fits(move, declared->function->type))
        return NULL;
    Text text = {.arena = module->arena};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        text_append(&text, parts[i], strlen(parts[i]));
    write_intrinsic(&text, module->scratch, move, declared->function->type);
    return library_load(supply_open(module, &text), "intrinsic");
}
