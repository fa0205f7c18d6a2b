#ifndef N4M_ALLOCATE_H
#define N4M_ALLOCATE_H

#include <stdint.h>
#include <stdlib.h>

/* malloc for a count > 0 that may not fit a size_t, as on 32-bit machines. */
static inline void *allocate_array(int64_t count, size_t size) {
    return (uint64_t)count > PTRDIFF_MAX / size ? NULL : malloc((size_t)count * size);
}

#endif
