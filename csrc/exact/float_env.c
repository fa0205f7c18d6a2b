#include "float_env.h"

#include <stdint.h>

#if defined(__x86_64__) || defined(_M_X64)
#include <xmmintrin.h>

typedef unsigned float_env;
static void enter(float_env *saved) {
    *saved = _mm_getcsr();
    _mm_setcsr(0x1F80 | (*saved & 0x3F)); /* keeping the flags makes it a cheap no-op, mostly */
}
static void leave(const float_env *saved) { _mm_setcsr(*saved); }

#elif defined(__aarch64__) && defined(__GNUC__)

typedef struct {
    uint64_t control, flags;
} float_env;
static void enter(float_env *saved) {
    __asm__ volatile("mrs %0, fpcr\n\tmrs %1, fpsr" : "=r"(saved->control), "=r"(saved->flags));
    __asm__ volatile("msr fpcr, xzr");
}
static void leave(const float_env *saved) {
    __asm__ volatile("msr fpcr, %0\n\tmsr fpsr, %1" : : "r"(saved->control), "r"(saved->flags));
}

#elif defined(__wasm__) /* has only the default */

typedef int float_env;
static void enter(float_env *saved) { *saved = 0; }
static void leave(const float_env *saved) { (void)saved; }

#else
#include <fenv.h>

typedef fenv_t float_env;
static void enter(float_env *saved) {
    fegetenv(saved);
    fesetenv(FE_DFL_ENV);
#if defined(__i386__) && defined(__GNUC__)
    const uint16_t round_to_53_bits = 0x027F; /* the x87 would round twice, to 64 bits first */
    __asm__ volatile("fldcw %0" : : "m"(round_to_53_bits));
#endif
}
static void leave(const float_env *saved) { fesetenv(saved); }

#endif

void n4m_in_default_float_env(void (*work)(void *), void *argument) {
    void (*volatile opaque)(void *) = work; /* not even link-time inlining sees through it */
    float_env saved;
    enter(&saved);
    opaque(argument);
    leave(&saved);
}
