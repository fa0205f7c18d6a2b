#include "kernel.h"

#ifdef N4M_HAS_WASM_SIMD
#include <wasm_simd128.h>

#define KERNEL n4m_kernel_wasm_simd
#define NAME "wasm_simd"
#define TARGET
#define LANES 2
#define REGISTERS 16
#define FUSED 0
#define MULTIPLY_ADD(a, b, c) ((a) * (b) + (c))
#define SQUARE_ROOT(x) wasm_f64x2_sqrt((v128_t)(x))
#define LESSER(a, b) (vec) wasm_f64x2_pmin((v128_t)(a), (v128_t)(b))
#define GREATER(a, b) (vec) wasm_f64x2_pmax((v128_t)(a), (v128_t)(b))
#define MAX_TOP(a, b) wasm_i32x4_max((v128_t)(a), (v128_t)(b))
#define MIN_TOP(a, b) wasm_i32x4_min((v128_t)(a), (v128_t)(b))
#define LANE_BITS(mask) wasm_i64x2_bitmask((v128_t)(mask))
#define LOAD_FIRST(x, count) ((vec){*(x), 0})

#include "vector_body.h"
#endif
