/* Statuses, the context and versions. n4m.h has the rules for ownership, threads and errors. */
#ifndef N4M_CONTEXT_H
#define N4M_CONTEXT_H

#include <stddef.h>
#include <stdint.h>

/* The one version number of the C library, the Python package and the npm package. */
#define N4M_STATS_VERSION "0.3.0"

/* The libn4m ABI that this header and n4m_stats_regression_scores are compatible with. */
#define N4M_ABI_VERSION_MAJOR 2
#define N4M_ABI_VERSION_MINOR 20
#define N4M_ABI_VERSION_PATCH 0

/* Define N4M_API as nothing to compile the sources into a module that should not export them. */
#ifndef N4M_API
#if defined(_WIN32) && defined(N4M_BUILDING_DLL)
#define N4M_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define N4M_API __attribute__((visibility("default")))
#else
#define N4M_API
#endif
#endif

/* libn4m exports these names too. For a program that uses both libraries, define
 * N4M_STATS_OWN_NAMES when you compile this library and the files that call it. */
#ifdef N4M_STATS_OWN_NAMES
#define n4m_check_abi_compatibility n4m_stats_own_check_abi_compatibility
#define n4m_context_clear_error n4m_stats_own_context_clear_error
#define n4m_context_create n4m_stats_own_context_create
#define n4m_context_destroy n4m_stats_own_context_destroy
#define n4m_context_get_num_threads n4m_stats_own_context_get_num_threads
#define n4m_context_last_error n4m_stats_own_context_last_error
#define n4m_context_set_num_threads n4m_stats_own_context_set_num_threads
#define n4m_get_abi_version_int n4m_stats_own_get_abi_version_int
#define n4m_get_abi_version_major n4m_stats_own_get_abi_version_major
#define n4m_get_abi_version_minor n4m_stats_own_get_abi_version_minor
#define n4m_get_abi_version_patch n4m_stats_own_get_abi_version_patch
#define n4m_get_version_string n4m_stats_own_get_version_string
#define n4m_stats_regression_scores n4m_stats_own_regression_scores
#define n4m_status_to_string n4m_stats_own_status_to_string
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef enum n4m_status {
    N4M_OK = 0,
    N4M_ERR_INVALID_ARGUMENT = 1,
    N4M_ERR_NULL_POINTER = 2,
    N4M_ERR_SHAPE_MISMATCH = 3,
    N4M_ERR_DTYPE_MISMATCH = 4,
    N4M_ERR_STRIDE_INVALID = 5,
    N4M_ERR_OUT_OF_MEMORY = 9,
    N4M_ERR_UNSUPPORTED = 10,
    N4M_ERR_ABI_MISMATCH = 12,
    N4M_ERR_CORRUPT_BUFFER = 14,
    N4M_ERR_VERSION_INCOMPATIBLE = 15,
    N4M_ERR_BACKEND_UNAVAILABLE = 16,
    N4M_ERR_CANCELLED = 17,
    N4M_ERR_INTERNAL = 255
} n4m_status_t;

/* A few words for any status: a static string, never NULL. */
N4M_API const char *n4m_status_to_string(n4m_status_t status);

/* Holds the last error, the settings and some working memory. For one thread at a time.
 * Every function refuses with ABI_MISMATCH a context that another library made, such as libn4m or
 * another copy of this one, and leaves it as it is. Its last error then says so. */
typedef struct n4m_context n4m_context_t;

/* Makes a context for you to destroy. The environment variables N4M_STATS_KERNEL,
 * N4M_STATS_EXACT_ONLY and OMP_NUM_THREADS are read here and nowhere else. Errors: OUT_OF_MEMORY.
 */
N4M_API n4m_status_t n4m_context_create(n4m_context_t **out);

/* Frees a context. NULL is fine. */
N4M_API void n4m_context_destroy(n4m_context_t *ctx);

/* The cause of the last failure, or "". Never NULL, even for a NULL context. The context owns the
 * text, and keeps it until the next failure or n4m_context_clear_error. */
N4M_API const char *n4m_context_last_error(const n4m_context_t *ctx);

/* The last failure as data, so that no program need read its message. No text is NULL.
 *
 *   kind                 argument  when
 *   "missing"            an array  a NaN
 *   "infinite"           an array
 *   "negative"           weights
 *   "inexact"            an array  an integer that a double cannot hold
 *   "crossed"            y_pred    a lower bound above its upper
 *   "no_time"            y_train   and likewise "repeated_time", "unordered_times" and "gap"
 *   "no_rows"
 *   "zero_weights"       weights
 *   "unknown_metric"     metrics   also for a parameter that is lacking or out of range
 *   "cannot_stream"      metrics   these three also name the metric
 *   "no_weighted_form"   weights
 *   "needs_argument"     which     k, reference, y_upper, y_train or y_true
 *   "wrong_prediction"   which     the metric, which is named, scores another kind of prediction
 *   "level"              y_pred    a level out of range, repeated or lacking
 *   "foreign_context"    ctx       another library made it; `problem` and `advice` say more
 *   "other"                        later releases may tell more kinds apart */
typedef struct n4m_stats_error {
    int64_t row, column; /* of the value at fault; -1 if there is none, or its column is shared */
    const char *kind;
    const char *argument;
    /* If there is a row, the message reads "ARGUMENT PROBLEM at row R, column C; ADVICE". */
    const char *problem, *advice;
    const char *metric;
    /* The member of a forecast that is at fault, and the level; each -1 if there is none. After a
     * row and its column, the message has ", level L" or else ", member M". */
    int64_t member;
    double level;
} n4m_stats_error_t;

/* Never NULL; without a failure, the kind is "". It lasts as long as the message does. */
N4M_API const n4m_stats_error_t *n4m_stats_last_error(const n4m_context_t *ctx);

/* Short for n4m_stats_last_error(ctx)->row. */
N4M_API int64_t n4m_stats_last_error_row(const n4m_context_t *ctx);

/* Forgets the last failure. NULL is fine. */
N4M_API void n4m_context_clear_error(n4m_context_t *ctx);

/* Makes messages use your word for one of ours, such as "yTrue" for "y_true". That holds for the
 * names of arguments, for "score_interval", and for the policy "\"omit\"". The `argument` of an
 * error stays ours. Errors: INVALID_ARGUMENT if all spellings together exceed 500 bytes. */
N4M_API n4m_status_t n4m_stats_set_spelling(n4m_context_t *ctx, const char *ours,
                                            const char *yours);

/* Has every long call ask whether to stop: some tens of times a second, on the calling thread. Any
 * answer but 0 ends the call with CANCELLED. The function must return, and may use the context. The
 * context keeps both pointers until they are set again; NULL asks nobody. */
N4M_API n4m_status_t n4m_stats_set_interrupt(n4m_context_t *ctx,
                                             int32_t (*is_interrupted)(void *state), void *state);

/* Sets the most threads that a call may use; 0 (the default) or less lets the library choose. CPU
 * affinity, OMP_NUM_THREADS and the size of the input limit it further. No result depends on it. */
N4M_API n4m_status_t n4m_context_set_num_threads(n4m_context_t *ctx, int32_t n_threads);

/* Reads back what n4m_context_set_num_threads was given. */
N4M_API n4m_status_t n4m_context_get_num_threads(n4m_context_t *ctx, int32_t *out);

/* Forces a kernel, as N4M_STATS_KERNEL does: "portable", "sse2", "avx2", "avx512", "neon" or
 * "wasm_simd". NULL or "" chooses the fastest. No result depends on it.
 * Errors: BACKEND_UNAVAILABLE if this build or this CPU lacks it. */
N4M_API n4m_status_t n4m_stats_set_kernel(n4m_context_t *ctx, const char *name);

/* Names the kernel in use, as a static string. Errors: BACKEND_UNAVAILABLE if N4M_STATS_KERNEL
 * names one that is lacking; every call that would need the kernel then fails likewise. */
N4M_API n4m_status_t n4m_stats_get_kernel(n4m_context_t *ctx, const char **name);

/* A call first sums cheaply with a proven error bound, and sums exactly only where that leaves a
 * rounding in doubt. Any value but 0 skips the first pass, as N4M_STATS_EXACT_ONLY=1 does. No
 * result depends on it. */
N4M_API n4m_status_t n4m_stats_set_exact_only(n4m_context_t *ctx, int32_t exact_only);

/* Over the life of the context: how many cells (one column in one group) the first pass was given,
 * and how many of them it left to the exact sums. */
N4M_API n4m_status_t n4m_stats_get_first_pass_counts(n4m_context_t *ctx, int64_t *cells,
                                                     int64_t *in_doubt);

/* The version and the ABI, such as "0.3.0+abi.2.20.0": a static string. */
N4M_API const char *n4m_get_version_string(void);

/* The ABI of the library that is loaded; _int is major * 10000 + minor * 100 + patch. */
N4M_API uint32_t n4m_get_abi_version_major(void);
N4M_API uint32_t n4m_get_abi_version_minor(void);
N4M_API uint32_t n4m_get_abi_version_patch(void);
N4M_API uint32_t n4m_get_abi_version_int(void);

/* Checks that the loaded library serves a program built for this ABI.
 * Errors: ABI_MISMATCH for another major, VERSION_INCOMPATIBLE for a newer minor. */
N4M_API n4m_status_t n4m_check_abi_compatibility(uint32_t major, uint32_t minor);

#ifdef __cplusplus
}
#endif
#endif
