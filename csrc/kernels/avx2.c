#include "kernel.h"

#ifdef N4M_HAS_AVX
#include <immintrin.h>

#define KERNEL n4m_kernel_avx2
#define NAME "avx2"
#define TARGET __attribute__((target("avx2,fma")))
#define LANES 4
#define REGISTERS 16
#define FUSED 1
#define MULTIPLY_ADD(a, b, c) (vec) _mm256_fmadd_pd(a, b, c)
#define SQUARE_ROOT(x) _mm256_sqrt_pd(x)
#define LESSER(a, b) _mm256_min_pd(a, b)
#define GREATER(a, b) _mm256_max_pd(a, b)
#define MAX_TOP(a, b) _mm256_max_epi32((__m256i)(a), (__m256i)(b))
#define MIN_TOP(a, b) _mm256_min_epi32((__m256i)(a), (__m256i)(b))
#define LANE_BITS(mask) _mm256_movemask_pd((__m256d)(mask))
#define LOAD_FIRST(x, count) _mm256_maskload_pd(x, (__m256i)((ints){0, 1, 2, 3} < (count)))

#include "vector_body.h"
#endif
