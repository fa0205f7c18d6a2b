#include "kernel.h"

#ifdef N4M_HAS_SSE2
#include <emmintrin.h>

#define KERNEL n4m_kernel_sse2
#define NAME "sse2"
#define TARGET
#define LANES 2
#define REGISTERS 16
#define FUSED 0
#define MULTIPLY_ADD(a, b, c) ((a) * (b) + (c))
#define SQUARE_ROOT(x) _mm_sqrt_pd(x)
#define LESSER(a, b) _mm_min_pd(a, b)
#define GREATER(a, b) _mm_max_pd(a, b)
#define MAX_TOP(a, b) _mm_max_epi16((__m128i)(a), (__m128i)(b))
#define MIN_TOP(a, b) _mm_min_epi16((__m128i)(a), (__m128i)(b))
#define LANE_BITS(mask) _mm_movemask_pd((__m128d)(mask))
#define LOAD_FIRST(x, count) ((vec){*(x), 0})

#include "vector_body.h"
#endif
