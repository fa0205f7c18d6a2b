#include "decimal.h"

#include "rounding.h"

/* Beyond 10^±750, any 400 digits round to 0 or overflow. 10^1150 is below 2^(32 * 120). */
#define EXPONENT_LIMIT 750
#define NATURAL_DIGITS 120

/* A whole number that changes in place: a loop over dyadics would fill the arena. */
typedef struct {
    int length;
    uint32_t digit[NATURAL_DIGITS];
} natural;

static void multiply_add(natural *x, uint32_t factor, uint32_t addend) {
    uint64_t carry = addend;
    for (int i = 0; i < x->length; i++, carry >>= DIGIT_BITS)
        x->digit[i] = (uint32_t)(carry += (uint64_t)x->digit[i] * factor);
    if (carry) x->digit[x->length++] = (uint32_t)carry;
}

static char divide_by_ten(natural *x) {
    uint64_t rest = 0;
    for (int i = x->length - 1; i >= 0; i--, rest %= 10)
        x->digit[i] = (uint32_t)((rest = rest << DIGIT_BITS | x->digit[i]) / 10);
    x->length -= x->digit[x->length - 1] == 0;
    return (char)('0' + rest);
}

static natural natural_of(uint64_t x) {
    return (natural){2, {(uint32_t)x, (uint32_t)(x >> DIGIT_BITS)}};
}

/* The double nearest to digits * 10^exponent. */
static double nearest(n4m_arena *arena, natural digits, int exponent) {
    natural divisor = natural_of(1);
    for (int i = 0; i < exponent && i < EXPONENT_LIMIT; i++) multiply_add(&digits, 10, 0);
    for (int i = 0; i < -exponent && i < EXPONENT_LIMIT; i++) multiply_add(&divisor, 10, 0);
    return n4m_round_quotient(arena, n4m_dyadic_of_digits(digits.digit, digits.length, 0, 1),
                              n4m_dyadic_of_digits(divisor.digit, divisor.length, 0, 1));
}

static bool is_digit(const char *at, const char *end) {
    return at < end && *at >= '0' && *at <= '9';
}

static int read_sign(const char **at, const char *end) {
    return *at < end && (**at == '-' || **at == '+') && *(*at)++ == '-' ? -1 : 1;
}

double n4m_read_decimal(n4m_arena *arena, const char *text, size_t length) {
    if (length > DECIMAL_MAX_LENGTH) return not_a_number();
    const char *at = text, *end = text + length;
    const int sign = read_sign(&at, end);
    natural digits = natural_of(0);
    int count = 0, exponent = 0;
    for (; is_digit(at, end); count++) multiply_add(&digits, 10, (uint32_t)(*at++ - '0'));
    if (at < end && *at == '.')
        for (at++; is_digit(at, end); count++, exponent--)
            multiply_add(&digits, 10, (uint32_t)(*at++ - '0'));
    if (at < end && (*at == 'e' || *at == 'E')) {
        at++;
        int direction = read_sign(&at, end), size = 0;
        if (!is_digit(at, end)) return not_a_number();
        for (; is_digit(at, end); at++)
            if (size < 10 * EXPONENT_LIMIT) size = 10 * size + *at - '0';
        exponent += direction * size;
    }
    return count > 0 && at == end ? sign * nearest(arena, digits, exponent) : not_a_number();
}

/* The number digits * 10^exponent. */
typedef struct {
    uint64_t digits;
    int exponent;
} decimal;

void n4m_expand_decimal(n4m_expansion *e, double x) {
    const scaled_int exact = unpack(magnitude_bits(x));
    natural whole = natural_of((uint64_t)exact.integer);
    for (int i = 0; i < exact.exponent; i++) multiply_add(&whole, 2, 0);
    for (int i = 0; i < -exact.exponent; i++) multiply_add(&whole, 5, 0);
    e->exponent = exact.exponent < 0 ? exact.exponent : 0;
    for (e->count = 0; exact.integer && whole.length > 0;) {
        e->digit[e->count] = divide_by_ten(&whole);
        if (e->count == 0 && e->digit[0] == '0')
            e->exponent++;
        else
            e->count++;
    }
    while (e->count > 0 && e->digit[e->count - 1] == '0') e->count--;
    if (e->count == 0) e->exponent = 0;
}

/* For x > 0. Cuts its exact expansion ever later until one of the two neighbours of the cut reads
 * back. 17 digits always do. */
static decimal shortest(n4m_arena *arena, double x) {
    n4m_expansion e;
    n4m_expand_decimal(&e, x);
    int left = e.count;
    for (uint64_t cut = 0;;) {
        cut = 10 * cut + (uint64_t)(e.digit[--left] - '0');
        const int exponent = left + e.exponent;
        const char next = left > 0 ? e.digit[left - 1] : '0';
        const bool tie = next == '5' && left == 1, up = tie ? cut % 2 : next >= '5';
        if (nearest(arena, natural_of(cut + up), exponent) == x)
            return (decimal){cut + up, exponent};
        if (nearest(arena, natural_of(cut + !up), exponent) == x)
            return (decimal){cut + !up, exponent};
    }
}

/* Returns how many digits it wrote. */
static int write_whole(char *text, uint64_t x) {
    const int before = x > 9 ? write_whole(text, x / 10) : 0;
    text[before] = (char)('0' + x % 10);
    return before + 1;
}

void n4m_write_decimal(n4m_arena *arena, char text[DECIMAL_BYTES], double x) {
    decimal d = x == 0 ? (decimal){0, 0} : shortest(arena, magnitude(x));
    for (; d.digits > 0 && d.digits % 10 == 0; d.digits /= 10) d.exponent++;
    char digits[20];
    const int count = write_whole(digits, d.digits), power = count - 1 + d.exponent;
    const bool plain = power >= -6 && power < 21;
    const int point = plain ? power + 1 : 1; /* so many of the digits stand before it */
    if (x < 0) *text++ = '-';
    for (int i = point > 0 ? 0 : point - 1; i < count || i < point; i++) {
        if (i == point) *text++ = '.';
        *text++ = (char)(i >= 0 && i < count ? digits[i] : '0');
    }
    if (!plain) {
        *text++ = 'e';
        if (power < 0) *text++ = '-';
        text += write_whole(text, (uint64_t)(power < 0 ? -power : power));
    }
    *text = '\0';
}
