/* Numbers the groups of integer keys in one pass, where NumPy would take four. */
#include <stdint.h>

/* Key i, an integer of `width` bytes, gets the code key - lowest, and rows[code] becomes i + 1.
 * Returns 1 + the largest code, or 0 at a key whose code would be outside [0, capacity).
 * `codes` may be NULL, for keys that are their own codes. */
static inline int64_t code_keys(const void *keys, int width, int64_t n, uint64_t lowest,
                                uint64_t capacity, int32_t *codes, int64_t *rows) {
    uint64_t largest = 0;
    for (int64_t i = 0; i < n; i++) {
        /* Modulo 2^(8 width), the difference is the same for signed and unsigned keys. */
        const uint64_t code = width == 8   ? ((const uint64_t *)keys)[i] - lowest
                              : width == 4 ? (uint32_t)(((const uint32_t *)keys)[i] - lowest)
                              : width == 2 ? (uint16_t)(((const uint16_t *)keys)[i] - lowest)
                                           : (uint8_t)(((const uint8_t *)keys)[i] - lowest);
        if (code >= capacity) return 0;
        if (codes) codes[i] = (int32_t)code;
        rows[code] = i + 1;
        largest = code > largest ? code : largest;
    }
    return (int64_t)largest + 1;
}
