/* Intervals and p-values as text. libc would heed the locale, and not every build has its floats.
 */
#include <n4m/uncertainty.h>

#include "../exact/decimal.h"
#include "../exact/float_env.h"

#define MOST_DECIMALS 17 /* before an exponent */

typedef struct {
    char *buffer;
    int64_t size, length;
} text;

static void put(text *t, char c) {
    if (t->length + 1 < t->size) t->buffer[t->length] = c;
    t->length++;
}

static void put_all(text *t, const char *words) {
    while (*words) put(t, *words++);
}

static int64_t finish(const text *t) {
    if (t->size > 0) t->buffer[t->length < t->size ? t->length : t->size - 1] = '\0';
    return t->length;
}

static int first_power(const n4m_expansion *e) { return e->count ? e->exponent + e->count - 1 : 0; }

static char digit_at(const n4m_expansion *e, int power) {
    return power >= e->exponent && power < e->exponent + e->count ? e->digit[power - e->exponent]
                                                                  : '0';
}

/* To a multiple of 10^last; ties go to even. */
static void round_at(n4m_expansion *e, int last) {
    int cut = last - e->exponent;
    if (cut <= 0) return;
    const char next = digit_at(e, last - 1);
    const bool up = next == '5' && cut == 1 ? digit_at(e, last) % 2 : next >= '5';
    while (cut < e->count && e->digit[cut] == (up ? '9' : '0')) cut++;
    e->exponent += cut;
    e->count = cut < e->count ? e->count - cut : 0;
    if (e->count > 0) memmove(e->digit, e->digit + cut, (size_t)e->count);
    if (up && e->count == 0) e->digit[e->count++] = '0';
    if (up) e->digit[0]++;
}

static void keep_digits(n4m_expansion *e, int digits) { round_at(e, first_power(e) + 1 - digits); }

/* Of its first digit, once it is rounded to two. */
static int power_of(double x) {
    n4m_expansion e;
    n4m_expand_decimal(&e, x);
    keep_digits(&e, 2);
    return first_power(&e);
}

/* As printf's letters f, e and g, but for the sign of a zero. */
typedef struct {
    char letter;
    int precision;
} style;

static void put_number(text *t, double x, style s) {
    if (!is_finite(x)) {
        put_all(t, is_nan(x) ? "NaN" : to_bits(x) & SIGN_BIT ? "-Inf" : "Inf");
        return;
    }
    n4m_expansion e;
    n4m_expand_decimal(&e, x);
    if (s.letter == 'f')
        round_at(&e, -s.precision);
    else
        keep_digits(&e, s.precision + (s.letter == 'e'));
    const int first = first_power(&e);
    const bool has_exponent =
        s.letter == 'e' || (s.letter == 'g' && (first < -4 || first >= s.precision));
    const int ones = has_exponent ? first : 0;
    const int last = s.letter != 'g' ? ones - s.precision : e.exponent < ones ? e.exponent : ones;
    if (e.count > 0 && to_bits(x) & SIGN_BIT) put(t, '-');
    for (int power = first > ones ? first : ones; power >= last; power--) {
        if (power == ones - 1) put(t, '.');
        put(t, digit_at(&e, power));
    }
    if (!has_exponent) return;
    const int size = first < 0 ? -first : first;
    put_all(t, first < 0 ? "e-" : "e+");
    for (int unit = size < 100 ? 10 : 100; unit > 0; unit /= 10)
        put(t, (char)('0' + size / unit % 10));
}

typedef struct {
    text text;
    double x[3];
    int64_t n_resamples, n_compared;
} printing;

static void print_interval(void *argument) {
    printing *p = argument;
    const double low = p->x[1], high = p->x[2], reach = high / 2 - low / 2;
    style s = {'g', 6};
    if (reach > 0 && is_finite(reach)) {
        const int last = power_of(reach) - 1, first = power_of(-low > high ? low : high);
        s = first > -5 && first < 9
                ? (style){'f', last < 0 ? -last : 0}
                : (style){'e', first - last < MOST_DECIMALS ? first - last : MOST_DECIMALS};
    }
    static const char *const after[] = {" [", ", ", "]"};
    for (int i = 0; i < 3; i++) {
        put_number(&p->text, p->x[i], s);
        put_all(&p->text, after[i]);
    }
}

/* The floor is found as Holm's correction finds it, and is printed rounded up. */
static void print_p(void *argument) {
    printing *p = argument;
    const int64_t whole =
        p->n_resamples > 0 && p->n_resamples <= N4M_STATS_MAX_RESAMPLES ? p->n_resamples + 1 : 0;
    int64_t part = p->n_compared > 1 ? p->n_compared : 1;
    if (part < whole && p->x[0] <= 1 / (double)whole * (double)part) {
        double scale = 1;
        for (; part < 10 * whole; part *= 10) scale *= 10;
        const int64_t digits = (part + whole - 1) / whole;
        p->x[0] = (double)digits / scale;
        put_all(&p->text, "< ");
    }
    put_number(&p->text, p->x[0], (style){'g', 2});
}

int64_t n4m_stats_format_interval(double estimate, double low, double high, char *buffer,
                                  int64_t size) {
    printing p = {{buffer, buffer ? size : 0, 0}, {estimate, low, high}, 0, 0};
    n4m_in_default_float_env(print_interval, &p);
    return finish(&p.text);
}

int64_t n4m_stats_format_p(double p, int64_t n_resamples, int64_t n_compared, char *buffer,
                           int64_t size) {
    printing of_p = {{buffer, buffer ? size : 0, 0}, {p, 0, 0}, n_resamples, n_compared};
    n4m_in_default_float_env(print_p, &of_p);
    return finish(&of_p.text);
}
