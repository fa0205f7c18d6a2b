/* Decimal text to the nearest double, and back. libc's conversions depend on the locale and on
 * rounding modes that are not ours to set. */
#ifndef N4M_DECIMAL_H
#define N4M_DECIMAL_H

#include <stddef.h>

#include "dyadic.h"

#define DECIMAL_MAX_LENGTH 400 /* of a text that is read */
#define DECIMAL_BYTES 32       /* hold any that is written */

/* Reads all of a text such as "-1.5e-3". NaN if it is no such number. */
double n4m_read_decimal(n4m_arena *arena, const char *text, size_t length);

/* Writes a finite x with the fewest digits that read back as x. It has an exponent only
 * below 1e-6 and from 1e21. */
void n4m_write_decimal(n4m_arena *arena, char text[DECIMAL_BYTES], double x);

/* The digits times 10^exponent. A double has at most 767. */
typedef struct {
    int count, exponent;
    char digit[770]; /* lowest first, and neither end is '0' */
} n4m_expansion;

/* All digits of a finite |x|. */
void n4m_expand_decimal(n4m_expansion *expansion, double x);

#endif
