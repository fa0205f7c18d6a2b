/* n4m-stats: regression scores that are exact and the same bits everywhere.
 *
 * These headers are the C manual. Three rules hold for every function in them:
 *
 * Ownership  The library keeps no pointer that you pass in, but for an interrupt's. What a _create,
 *            _clone or _from_bytes function or a result argument hands you is yours, until you pass
 *            it to the matching _destroy. Strings and values that the library returns stay its own.
 * Threads    There is no global state. Threads may share an object that all of them only read
 *            (through a const pointer); a context is written by every call, so use one per thread.
 * Errors     A call that fails returns a status other than N4M_OK, describes the cause in
 *            n4m_context_last_error if it takes a context, and changes nothing else. A NULL where
 *            none is allowed is N4M_ERR_NULL_POINTER. The library never prints, aborts or exits.
 *
 * Results do not depend on your rounding mode or flush-to-zero setting, which are left as found.
 * In an optimised build, a call runs on a stack of 64 kB.
 */
#ifndef N4M_N4M_H
#define N4M_N4M_H

#include "accumulator.h"
#include "context.h"
#include "fit.h"
#include "metrics.h"
#include "series.h"
#include "uncertainty.h"

#endif
