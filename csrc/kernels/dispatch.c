#include "kernel.h"

const n4m_kernel *n4m_kernel_at(int index) {
    const n4m_kernel *usable[4];
    int count = 0;
#ifdef N4M_HAS_AVX
    __builtin_cpu_init(); /* in case we are called from another library's constructor */
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq"))
        usable[count++] = &n4m_kernel_avx512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        usable[count++] = &n4m_kernel_avx2;
#endif
#if defined(N4M_HAS_SSE2)
    usable[count++] = &n4m_kernel_sse2;
#elif defined(N4M_HAS_NEON)
    usable[count++] = &n4m_kernel_neon;
#endif
#ifdef N4M_HAS_WASM_SIMD
    usable[count++] = &n4m_kernel_wasm_simd;
#else
    usable[count++] = &n4m_kernel_portable;
#endif
    return index < count ? usable[index] : NULL;
}
