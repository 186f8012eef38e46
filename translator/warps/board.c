/* The group and each warp have a *record* of a few words in work-group memory. In a round, every invocation
 *
 * 1. posts what it waits for, and passes a barrier;
 * 2. reads what the others posted, takes the word that it came for, posts that it moves, and passes a
 * barrier;
 * 3. reads the sum, and whether anybody moved.
 *
 * Records start as zero. Each has two halves that rounds use in turn, so that step 2 can clear the other. */
#include "warps/board.h"

typedef enum Posted {
    POSTED_BUSY,  /* Somebody waits for less than all of this warp or group. */
    POSTED_FIRST, /* A warp's greatest key, or whether the group has a survivor. */
    POSTED_MOVE,  /* In a warp, only by lanes that named each other. */
    POSTED_SUM,
    HALF_WORDS,
    RECORD_WORDS = 2 * HALF_WORDS,
    RECORD_BYTES = 4 * RECORD_WORDS
} Posted;

/* One invocation's view of a round. */
typedef struct Round {
    const Board *board;
    IrBuilder *builder;
    IrValue *group, *warp; /* Where this round's half of each record starts. */
    IrValue *wait, *key;
} Round;

Board board_create(const Exchange *exchange)
{
    IrBuilder *builder = exchange->builder;
    IrModule *module = builder->module;
    uint32_t stride = (RECORD_BYTES + exchange->width - 1) / exchange->width;
    return (Board){.exchange = exchange,
                   .wait = ir_variable_create(module, module->i32, "wait"),
                   .key = ir_variable_create(module, module->i32, "key"),
                   .word = ir_variable_create(module, module->i32, "word"),
                   .source = ir_variable_create(module, module->i32, "source"),
                   .result = ir_variable_create(module, module->i32, "result"),
                   .half = ir_variable_create(module, module->i32, "half"),
                   .is_stuck = ir_variable_create(module, module->i1, "is_stuck"),
                   .roll = exchange_array(builder, "roll", 2 * 4, 0),
                   .records = exchange_array(builder, "board", 2 * RECORD_BYTES, stride),
                   .keys = exchange_array(builder, "keys", 0, 4)};
}

static bool has_warps(const Board *board)
{
    return board->has[WAIT_WARP] || board->has[WAIT_RANK];
}

static bool has_only_barriers(const Board *board)
{
    return !has_warps(board) && !board->has[WAIT_TURN] && !board->has_reads && !board->has_sums;
}

static Round round_at(const Board *board, IrValue *half)
{
    IrBuilder *builder = board->exchange->builder;
    IrValue *number = ir_with(builder, IR_ADD, ir_warp_index(builder, board->exchange->width), 1);
    return (Round){.board = board,
                   .builder = builder,
                   .group = half,
                   .warp = ir_add(builder, ir_with(builder, IR_MUL, number, RECORD_WORDS), half)};
}

static IrValue *waits_for(const Round *round, Wait wait)
{
    return ir_icmp_with(round->builder, IR_EQ, round->wait, wait);
}

static IrValue *read_field(const Round *round, IrValue *record, Posted field)
{
    return exchange_load(round->builder, round->board->records,
                         ir_with(round->builder, IR_ADD, record, field));
}

static IrValue *is_posted(const Round *round, IrValue *record, Posted field)
{
    return ir_icmp_with(round->builder, IR_NE, read_field(round, record, field), 0);
}

static void post_if(const Round *round, IrValue *condition, IrValue *record, Posted field, IrValue *word)
{
    IrBuilder *builder = round->builder;
    IrBlock *join = ir_begin_if(builder, condition);
    exchange_update(builder, round->board->records, ir_with(builder, IR_ADD, record, field),
                    field == POSTED_SUM ? ATOMIC_ADD : ATOMIC_UMAX, word ? word : ir_word(builder, 1));
    ir_end_if(builder, join);
}

static void clear_if_zero(const Round *round, IrValue *index, IrValue *record)
{
    IrBuilder *builder = round->builder;
    IrBlock *join = ir_begin_if(builder, ir_icmp_with(builder, IR_EQ, index, 0));
    for (int field = 0; field < HALF_WORDS; field++)
        exchange_store(builder, round->board->records, ir_with(builder, IR_ADD, record, field),
                       ir_word(builder, 0));
    ir_end_if(builder, join);
}

static void begin_half(const Board *board, IrValue *half)
{
    Round round = round_at(board, half);
    ir_set(round.builder, board->half, half);
    clear_if_zero(&round, ir_local_index(round.builder), round.group);
    if (has_warps(board))
        clear_if_zero(&round, ir_warp_lane(round.builder, board->exchange->width), round.warp);
}

static void clear_roll(const Board *board)
{
    IrBuilder *builder = board->exchange->builder;
    IrValue *zero = ir_word(builder, 0);
    ir_set(builder, board->half, zero);
    IrBlock *join = ir_begin_if(builder, ir_icmp(builder, IR_EQ, ir_local_index(builder), zero));
    for (int word = 0; word < 2; word++)
        exchange_store(builder, board->roll, ir_word(builder, word), zero);
    ir_end_if(builder, join);
}

void board_prepare(const Board *board)
{
    IrBuilder *builder = board->exchange->builder;
    IrVariable *variables[] = {board->key, board->word, board->source, board->is_stuck};
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        ir_set(builder, variables[i], ir_zero(builder->module, variables[i]->type));
    if (has_only_barriers(board))
        clear_roll(board);
    else
        begin_half(board, ir_word(builder, 0));
    exchange_barrier(builder);
}

/* A lane that waits for anything else shows a mask without itself, which none that names it can equal. */
static void post_named_lanes(const Round *round)
{
    IrBuilder *builder = round->builder;
    uint32_t width = round->board->exchange->width;
    IrValue *others = ir_not(builder, ir_lane_bit(builder, width, ir_warp_lane(builder, width)));
    IrValue *shown = ir_select(builder, waits_for(round, WAIT_NAMED), round->key, others);
    shown = ir_select(builder, waits_for(round, WAIT_FOR_EVER), ir_word(builder, 0), shown);
    exchange_store(builder, round->board->keys, ir_local_index(builder), shown);
}

static void post_arrival(const Round *round)
{
    const Board *board = round->board;
    IrBuilder *builder = round->builder;
    IrValue *survives = ir_not(builder, waits_for(round, WAIT_FOR_EVER));
    post_if(round, survives, round->group, POSTED_FIRST, NULL);
    if (board->has[WAIT_GROUP] && has_warps(board))
        post_if(round, ir_icmp_with(builder, IR_GE, round->wait, WAIT_TURN), round->group, POSTED_BUSY, NULL);
    if (board->has[WAIT_WARP])
        post_if(round, ir_and(builder, survives, ir_not(builder, waits_for(round, WAIT_WARP))), round->warp,
                POSTED_BUSY, NULL);
    if (board->has[WAIT_RANK])
        post_if(round, waits_for(round, WAIT_RANK), round->warp, POSTED_FIRST, round->key);
    if (board->has[WAIT_NAMED])
        post_named_lanes(round);
    if (board->has_reads) {
        IrValue *word = ir_get(builder, board->word);
        exchange_store(builder, board->exchange->slots, ir_local_index(builder), word);
    }
}

/* Whether each lane that this one names has ended or names the same. */
static IrValue *have_named_come(const Round *round)
{
    IrBuilder *builder = round->builder;
    uint32_t width = round->board->exchange->width;
    IrValue *named = ir_and(builder, round->key, ir_warp_members(builder, width));
    IrValue *is_named = waits_for(round, WAIT_NAMED);
    IrLoop loop = ir_begin_loop(builder, 2, (IrValue *[]){named, is_named});
    IrValue *left = loop.variables[0];
    IrValue *agree = loop.variables[1];
    ir_loop_while(builder, &loop, ir_and(builder, agree, ir_icmp_with(builder, IR_NE, left, 0)));
    IrValue *lane = ir_unary(builder, IR_HIGHEST_BIT, left);
    IrValue *shown =
        exchange_load(builder, round->board->keys, ir_or(builder, ir_warp_start(builder, width), lane));
    IrValue *agrees =
        ir_or(builder, ir_icmp(builder, IR_EQ, shown, round->key), ir_icmp_with(builder, IR_EQ, shown, 0));
    ir_end_loop(builder, &loop,
                (IrValue *[]){ir_xor(builder, left, ir_lane_bit(builder, width, lane)), agrees});
    return agree;
}

/* A program whose lanes wait for each other in vain is undefined. Letting them go keeps the device from
 * hanging. */
static IrValue *is_released_by_warp(const Round *round)
{
    IrBuilder *builder = round->builder;
    IrValue *is_whole = ir_not(builder, is_posted(round, round->warp, POSTED_BUSY));
    IrValue *is_released = ir_and(builder, waits_for(round, WAIT_WARP), is_whole);
    if (round->board->has[WAIT_NAMED])
        is_released = ir_or(builder, is_released, have_named_come(round));
    IrValue *names_lanes = ir_or(builder, waits_for(round, WAIT_WARP), waits_for(round, WAIT_NAMED));
    return ir_or(builder, is_released, ir_and(builder, names_lanes, ir_get(builder, round->board->is_stuck)));
}

static IrValue *is_released(const Round *round)
{
    const Board *board = round->board;
    IrBuilder *builder = round->builder;
    IrValue *goes = waits_for(round, WAIT_GROUP);
    if (has_warps(board))
        goes = ir_and(builder, goes, ir_not(builder, is_posted(round, round->group, POSTED_BUSY)));
    if (board->has[WAIT_TURN])
        goes = ir_or(builder, goes, waits_for(round, WAIT_TURN));
    if (board->has[WAIT_WARP])
        goes = ir_or(builder, goes, is_released_by_warp(round));
    if (board->has[WAIT_RANK]) {
        IrValue *is_first = ir_icmp(builder, IR_EQ, round->key, read_field(round, round->warp, POSTED_FIRST));
        goes = ir_or(builder, goes, ir_and(builder, waits_for(round, WAIT_RANK), is_first));
    }
    return goes;
}

static IrValue *adds(const Round *round)
{
    return ir_icmp_with(round->builder, IR_EQ, ir_get(round->builder, round->board->source), NO_SOURCE);
}

static IrValue *record_of_sum(const Round *round)
{
    return ir_select(round->builder, waits_for(round, WAIT_GROUP), round->group, round->warp);
}

static void post_departure(const Round *round, IrValue *goes)
{
    const Board *board = round->board;
    IrBuilder *builder = round->builder;
    if (board->has[WAIT_WARP])
        post_if(round, goes, round->group, POSTED_MOVE, NULL);
    if (board->has[WAIT_NAMED] && board->has[WAIT_RANK])
        post_if(round, ir_and(builder, goes, waits_for(round, WAIT_NAMED)), round->warp, POSTED_MOVE, NULL);
    if (board->has_sums) {
        IrValue *word = ir_get(builder, board->word);
        IrValue *record = has_warps(board) ? record_of_sum(round) : round->group;
        IrValue *has_term = ir_and(builder, adds(round), ir_icmp_with(builder, IR_NE, word, 0));
        post_if(round, ir_and(builder, goes, has_term), record, POSTED_SUM, word);
    }
    if (board->has_reads) {
        IrValue *source = ir_with(builder, IR_SMAX, ir_get(builder, board->source), 0);
        ir_set(builder, board->result, exchange_load(builder, board->exchange->slots, source));
    }
}

static void take_sum(const Round *round)
{
    const Board *board = round->board;
    IrBuilder *builder = round->builder;
    IrValue *sum = read_field(round, has_warps(board) ? record_of_sum(round) : round->group, POSTED_SUM);
    if (board->has[WAIT_NAMED])
        sum = ir_select(builder, waits_for(round, WAIT_NAMED), ir_and(builder, sum, round->key), sum);
    if (board->has_reads)
        sum = ir_select(builder, adds(round), sum, ir_get(builder, board->result));
    ir_set(builder, board->result, sum);
}

/* Where there are only barriers, every survivor goes on, and one real barrier will do. Survivors write the
 * number of the round into one of two words, which nobody writes again until another barrier has
 * been passed. */
static Verdict call_roll(const Board *board)
{
    IrBuilder *builder = board->exchange->builder;
    IrValue *number = ir_with(builder, IR_ADD, ir_get(builder, board->half), 1);
    IrValue *word = ir_with(builder, IR_AND, number, 1);
    IrValue *survives = ir_icmp_with(builder, IR_NE, ir_get(builder, board->wait), WAIT_FOR_EVER);
    ir_set(builder, board->half, number);
    IrBlock *join = ir_begin_if(builder, survives);
    ir_emit(
        builder,
        (IrValue){.op = IR_VIEW_STORE, .flags = FLAG_ATOMIC, .view = board->roll, IR_OPERANDS(word, number)});
    ir_end_if(builder, join);
    exchange_barrier(builder);
    return (Verdict){survives, ir_icmp(builder, IR_EQ, exchange_load(builder, board->roll, word), number)};
}

Verdict board_decide(const Board *board)
{
    if (has_only_barriers(board))
        return call_roll(board);
    IrBuilder *builder = board->exchange->builder;
    Round round = round_at(board, ir_get(builder, board->half));
    round.wait = ir_get(builder, board->wait);
    round.key = ir_get(builder, board->key);
    post_arrival(&round);
    exchange_barrier(builder);

    IrValue *has_survivors = is_posted(&round, round.group, POSTED_FIRST);
    IrValue *goes = is_released(&round);
    post_departure(&round, goes);
    begin_half(board, ir_with(builder, IR_XOR, round.group, HALF_WORDS));
    exchange_barrier(builder);

    if (board->has_sums)
        take_sum(&round);
    if (board->has[WAIT_WARP])
        ir_set(builder, board->is_stuck, ir_not(builder, is_posted(&round, round.group, POSTED_MOVE)));
    if (board->has[WAIT_NAMED] &&
        board->has[WAIT_RANK]) { /* The lanes that moved may come to a lower rank. */
        IrValue *yields =
            ir_and(builder, waits_for(&round, WAIT_RANK), is_posted(&round, round.warp, POSTED_MOVE));
        goes = ir_and(builder, goes, ir_not(builder, yields));
    }
    return (Verdict){goes, has_survivors};
}
