#include "kernel.h"

#ifdef N4M_HAS_AVX
#include <immintrin.h>

#define KERNEL n4m_kernel_avx512
#define NAME "avx512"
#define TARGET __attribute__((target("avx512f,avx512dq")))
#define LANES 8
#define REGISTERS 32
#define FUSED 1
#define MULTIPLY_ADD(a, b, c) (vec) _mm512_fmadd_pd(a, b, c)
#define SQUARE_ROOT(x) _mm512_sqrt_pd(x)
#define LESSER(a, b) _mm512_min_pd(a, b)
#define GREATER(a, b) _mm512_max_pd(a, b)
#define MAX_TOP(a, b) _mm512_max_epi64((__m512i)(a), (__m512i)(b))
#define MIN_TOP(a, b) _mm512_min_epi64((__m512i)(a), (__m512i)(b))
#define LANE_BITS(mask) _mm512_movepi64_mask((__m512i)(mask))
#define LOAD_FIRST(x, count) _mm512_maskz_loadu_pd((__mmask8)((1 << (count)) - 1), x)

#include "vector_body.h"
#endif
