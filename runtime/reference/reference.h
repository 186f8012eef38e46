/* The CPU reference: runs a dispatch by interpreting the IR as it was read.
 *
 * It shares no pass and no lowering with the translator, so one bug cannot hide in both. It tracks which bits
 * are undefined and how far a device may stray from each float, and it stops at undefined behaviour. */
#ifndef LL2SPV_REFERENCE_REFERENCE_H
#define LL2SPV_REFERENCE_REFERENCE_H

#include "entry/entry.h"
#include "interface/reports.h"
#include "reference/cell.h"
#include "reference/coverage.h"
#include "reference/texture.h"
#include "support/text.h"

/* What a generated resource holds where the run did not read it first. */
enum { REFERENCE_PATTERN = 0xCD };

/* How many pairs of objects a job can reverse. */
enum { REFERENCE_MOST_PAIRS = 6 };

/* The order in which invocations come to their atomics. */
typedef enum Order {
    ORDER_ANY, /* Whatever depends on the order is undefined. */
    ORDER_ASCENDING,
    ORDER_DESCENDING,
    ORDER_SHUFFLED, /* A random one for each `shuffle_seed`. Races are not looked for. */
} Order;

/* Where a pointer parameter points, unless it is at the start of a buffer of its own. */
typedef struct ReferencePointer {
    bool is_null;
    const Resource *owner; /* A parameter that does have its own... */
    uint32_t offset;       /* ...and how far into that. */
} ReferencePointer;

/* The 8 bytes at `offset` point `addend` bytes into a buffer, which is given by its position in the
 * interface. */
typedef struct ReferenceAddress {
    uint32_t offset, target, addend;
} ReferenceAddress;

/* What stands for such a pointer among the bytes of a resource, before a run and after it. */
static inline uint64_t reference_address_bits(uint32_t target, uint32_t addend)
{
    return (UINT64_C(0xAD000000) + target) << 32 | addend;
}

typedef struct ReferenceInput {
    ReferencePointer pointer;
    bool is_set;          /* Otherwise it is generated as the run reads it... */
    uint32_t limit;       /* ...and a buffer or `local` grows to at most this many bytes. */
    const uint8_t *bytes; /* NULL for a `local`. */
    uint32_t size;
    const Texture *texture; /* Of which `bytes` are the texels. */
    uint32_t sampler;       /* SAMPLER_ bits. */
    const ReferenceAddress *addresses;
    uint32_t address_count;
} ReferenceInput;

/* The scalar of up to 64 bits that a resource holds at `offset`. The same question gets the same answer. */
typedef uint64_t ReferenceGenerator(void *state, const Resource *resource, uint32_t offset, IrTypeKind kind,
                                    unsigned bits);

typedef struct ReferenceJob {
    const Entry *entry;
    const ReferenceInput *inputs; /* One for each resource of the entry's interface. */
    ReferenceGenerator *generate;
    void *generator_state;
    /* Whether pointers into buffers are compared. A generated pointer is then to the next of the spare
     * buffers, if `generate` gives 1 when it is asked for a pointer of one bit, and is otherwise null. */
    bool has_addresses;
    uint32_t first_spare, spare_count;
    uint32_t global[3], local[3], global_offset[3], dimensions;
    Order order;
    uint32_t shuffle_seed;
    uint32_t print_bytes; /* The room for printing. */
    Text *transcript;     /* If it is not NULL, it gets what is printed, even by a run that stops. */

    const Sites *sites;
    Probe *probes; /* One for each site. The run adds to what they have seen, even if it stops. */

    /* Whether to track all that a device may compute. Otherwise one lawful execution is enough. */
    bool is_bounded;
    TexturePrecision texture_precision;

    /* Whether a bounded run may choose which of two objects comes first. Bit n of `reversed_pairs` then
     * reverses its choice for the nth pair that it meets. */
    bool orders_objects;
    uint32_t reversed_pairs;

    uint64_t step_limit; /* For each invocation, or each work-group if there are barriers. */

    /* These apply once any input has been generated. */
    uint64_t trip_limit; /* Loop passes in one invocation. */
    uint64_t work_limit; /* Steps in all. */
    uint32_t call_limit; /* The depth of calls that the module has room for, or 0. */
} ReferenceJob;

typedef enum ReferenceStatus {
    REFERENCE_DONE,
    REFERENCE_REFUSED,   /* It reached something unsupported, or ran out of memory. */
    REFERENCE_UNDEFINED, /* Undefined behaviour, or a decision that a device may make either way. */
    REFERENCE_TOO_LONG,  /* The step limit. */
    REFERENCE_FAILED,    /* An assertion, or a panic that is to be reported. */
    REFERENCE_TOO_LARGE, /* The trip or work limit, or an input's limit, which other generated inputs may
                            meet. */
} ReferenceStatus;

typedef struct ReferenceOutcome {
    ReferenceStatus status;
    Position position; /* With `message`, why the run is not done. */
    char message[MESSAGE_CAPACITY];
    const IrValue *subject; /* The address, condition or instruction that stopped it. May be NULL. */
    bool is_race;
    const Resource *too_small; /* If it stopped at an access past the end of this... */
    uint64_t size_needed;      /* ...the size at which it would not have. */

    bool has_generated;
    uint32_t spares_used;
    bool has_contention; /* Under ORDER_ANY: atomics may make other orders give other results. */
    uint64_t steps;
    uint64_t most_trips; /* The loop passes of the invocation that made the most. */

    /* The pairs of objects whose order was asked, counted up to one past the most, and where it first was. */
    uint32_t pair_count;
    Position order_position;
} ReferenceOutcome;

typedef struct Machine Machine;

/* Returns NULL unless the run is done. The result lives no longer than the entry and the inputs. */
Machine *reference_run(const ReferenceJob *job, ReferenceOutcome *outcome);
void reference_destroy(Machine *machine);

typedef struct ReferenceBuffer {
    uint32_t size;
    const uint8_t *before, *after;     /* Undefined bits hold what one lawful execution gives. */
    const ReferenceAddress *addresses; /* Those in `before`. */
    uint32_t address_count;
} ReferenceBuffer;

/* `resource` is a position in the entry's interface. */
ReferenceBuffer reference_buffer(const Machine *machine, uint32_t resource);

/* A scalar that the run wrote, or what is left of one. */
typedef struct WrittenValue {
    uint32_t offset, size;
    bool is_float;
    Cell cell;
} WrittenValue;

/* Finds the first at or after `offset`. */
bool reference_next_value(const Machine *machine, uint32_t resource, uint32_t offset, WrittenValue *value);

/* Whether the run says anything about this value, and whether a device may have written `bits` for it. */
bool reference_constrains(const WrittenValue *value);
bool reference_allows(const WrittenValue *value, uint64_t bits);

/* What a device may print in place of one value. */
typedef struct Leeway {
    WrittenValue number;
    bool is_cut; /* It is the start of a string, and the rest was not read. */
} Leeway;

/* One call of printf. */
typedef struct Printed {
    uint32_t invocation;
    LIST(ReportValue) values;
    LIST(Leeway) leeways; /* One for each of those. */
} Printed;

typedef struct Printout {
    LIST(Printed) calls;
    size_t lost_calls; /* Those that there was no room for. */
} Printout;

const Printout *reference_printout(const Machine *machine);

static inline Report printed_report(const Printed *printed)
{
    return (Report){printed->invocation, printed->values.count, printed->values.items};
}

/* Appends the report's text. */
void reference_print(Text *text, const Report *report);

#endif
