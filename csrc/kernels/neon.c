#include "kernel.h"

#ifdef N4M_HAS_NEON
#include <arm_neon.h>

#define KERNEL n4m_kernel_neon
#define NAME "neon"
#define TARGET
#define LANES 2
#define REGISTERS 32
#define FUSED 1
#define MULTIPLY_ADD(a, b, c) (vec) vfmaq_f64((float64x2_t)(c), (float64x2_t)(a), (float64x2_t)(b))
#define SQUARE_ROOT(x) vsqrtq_f64((float64x2_t)(x))
#define LESSER(a, b) (vec) vminq_f64((float64x2_t)(a), (float64x2_t)(b))
#define GREATER(a, b) (vec) vmaxq_f64((float64x2_t)(a), (float64x2_t)(b))
#define MAX_TOP(a, b) vmaxq_s32((int32x4_t)(a), (int32x4_t)(b))
#define MIN_TOP(a, b) vminq_s32((int32x4_t)(a), (int32x4_t)(b))
#define LANE_BITS(mask) vaddvq_u64((uint64x2_t)(mask) >> 63 << (uint64x2_t){0, 1})
#define LOAD_FIRST(x, count) ((vec){*(x), 0})

#include "vector_body.h"
#endif
