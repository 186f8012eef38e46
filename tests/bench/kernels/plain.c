/* Work for an interpreter, with no library calls: a sieve, then a sort of the scrambled primes. */
enum { LIMIT = 12000 };

static unsigned char is_composite[LIMIT];
static unsigned keys[LIMIT];

static unsigned sieve(void)
{
    unsigned count = 0;
    for (unsigned number = 2; number < LIMIT; number++) {
        if (is_composite[number])
            continue;
        keys[count++] = number * 2654435761U;
        for (unsigned multiple = 2 * number; multiple < LIMIT; multiple += number)
            is_composite[multiple] = 1;
    }
    return count;
}

static void sort(unsigned count)
{
    for (unsigned i = 1; i < count; i++) {
        unsigned key = keys[i];
        unsigned place = i;
        for (; place > 0 && keys[place - 1] > key; place--)
            keys[place] = keys[place - 1];
        keys[place] = key;
    }
}

int main(void)
{
    unsigned count = sieve();
    sort(count);
    unsigned hash = 0;
    for (unsigned i = 0; i < count; i++)
        hash = hash * 31 + keys[i];
    return (int)(hash % 100 + 20); /* It must fit an exit status, and not look like a failure. */
}
