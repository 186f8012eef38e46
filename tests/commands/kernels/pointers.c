/* Kernels that take pointers from their host, in each way that a compiler may move one. With WRONG defined,
 * each has a fault that only the buffers behind those pointers show. */
#ifndef WRONG
#define WRONG 0
#endif

typedef unsigned long address;

typedef struct Rows {
    int count;
    int *rows[3];
} Rows;

typedef struct Node {
    struct Node *next;
    int value;
} Node;

void by_value(Rows rows, unsigned choice)
{
    rows.rows[choice % 3][1] = rows.count + WRONG;
}

void optional(const Rows *rows)
{
    rows->rows[0][0] = rows->rows[1] ? 7 : 9 + WRONG;
}

void narrow_and_wide(char **bytes, double **reals)
{
    (*bytes)[3] = (char)((*bytes)[5] + 1 + WRONG);
    (*reals)[1] = -(*reals)[0];
}

void own_or_hosts(int **hosts, int *parameter, int *out, unsigned choice)
{
    int local = 5;
    int *table[] = {&local, parameter, *hosts};
    *table[choice % 3] += 1 + WRONG;
    *out = local;
}

void store_for_next(int **slot, int *buffer, unsigned index)
{
    *slot = buffer + index % 4 + WRONG;
}

void reverse(Node **head)
{
    Node *reversed = 0;
    for (Node *node = *head, *next = 0; node; node = next) {
        next = node->next;
        node->next = WRONG && next ? 0 : reversed;
        reversed = node;
    }
    *head = reversed;
}

/* The rest need pointers that are given. They move them as integers on purpose, which no analyser follows. */
/* NOLINTBEGIN(performance-no-int-to-ptr, readability-non-const-parameter, clang-analyzer-core.*) */

void copied(const Rows *hosts, unsigned choice)
{
    Rows own = *hosts;
    *own.rows[choice % 3] = 4;
}

void as_number(address where, unsigned index)
{
    *(int *)((where + 4 * (address)index + 3) & ~(address)3) = 6;
}

void compared(int *const *stored, const int *parameter, int *out)
{
    out[0] = *stored == parameter;
    out[1] = (int)(*stored - parameter);
}

void word_by_word(const Rows *hosts, unsigned words)
{
    Rows own;
    for (unsigned i = 0; i < words; i++)
        ((volatile int *)&own)[i] = ((const int *)hosts)[i];
    *own.rows[1] = 8;
}

void word_by_word_or_own(const Rows *hosts, unsigned words, int *spare)
{
    Rows own;
    for (unsigned i = 0; i < words; i++)
        ((volatile int *)&own)[i] = ((const int *)hosts)[i];
    if (!own.rows[1])
        own.rows[1] = spare;
    *own.rows[1] = 8;
}

void as_floats_into_either(const Rows *hosts, unsigned words, int *spare)
{
    Rows first = {0, {spare, spare, spare}};
    Rows second = first;
    Rows *volatile either = words & 1 ? &first : &second;
    for (unsigned i = 0; i < words; i++)
        ((volatile float *)either)[i] = ((const float *)hosts)[i];
    *either->rows[1] = 8;
}

void half_by_half(const unsigned *hosts, unsigned words, int *spare)
{
    union {
        int *pointer;
        unsigned halves[2];
    } own = {spare};
    if (words & 9)
        own.halves[0] = hosts[4];
    if (words & 10)
        own.halves[1] = hosts[5];
    *own.pointer = 8;
}

void chosen_by_arithmetic(const Rows *hosts, unsigned words, int *spare)
{
    address is_hosts = words / 8;
    *(int *)(is_hosts * (address)hosts->rows[1] + (1 - is_hosts) * (address)spare) = 8;
}

void store_word_by_word(volatile unsigned *out, unsigned words, int *buffer)
{
    Rows own = {0, {buffer}};
    for (unsigned i = 0; i < words; i++)
        out[i] = ((volatile unsigned *)&own)[i];
}

/* These keep their pointers to themselves. */

void aligned_by_hand(char *buffer, const address *offset)
{
    *(int *)(((address)buffer + (*offset & 63) + 3) & ~(address)3) = 1;
}

void beside_hosts_numbers(int *first, int *second, const address *numbers)
{
    struct {
        int *volatile pointer;
        volatile address number;
        int others[4];
    } both = {numbers[0] & 1 ? first : second, numbers[1], {0}};
    both.others[numbers[2] & 3] = *first;
    *both.pointer = (int)both.number + both.others[numbers[3] & 3];
}

/* NOLINTEND(performance-no-int-to-ptr, readability-non-const-parameter, clang-analyzer-core.*) */
