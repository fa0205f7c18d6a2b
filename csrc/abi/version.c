/* What the library says of itself, in libn4m's words. */
#include <n4m/context.h>

#define TEXT(x) #x
#define DOTTED(major, minor, patch) TEXT(major) "." TEXT(minor) "." TEXT(patch)

const char *n4m_get_version_string(void) {
    return N4M_STATS_VERSION
        "+abi." DOTTED(N4M_ABI_VERSION_MAJOR, N4M_ABI_VERSION_MINOR, N4M_ABI_VERSION_PATCH);
}

uint32_t n4m_get_abi_version_major(void) { return N4M_ABI_VERSION_MAJOR; }
uint32_t n4m_get_abi_version_minor(void) { return N4M_ABI_VERSION_MINOR; }
uint32_t n4m_get_abi_version_patch(void) { return N4M_ABI_VERSION_PATCH; }

uint32_t n4m_get_abi_version_int(void) {
    return N4M_ABI_VERSION_MAJOR * 10000 + N4M_ABI_VERSION_MINOR * 100 + N4M_ABI_VERSION_PATCH;
}

n4m_status_t n4m_check_abi_compatibility(uint32_t major, uint32_t minor) {
    if (major != N4M_ABI_VERSION_MAJOR) return N4M_ERR_ABI_MISMATCH;
    return minor > N4M_ABI_VERSION_MINOR ? N4M_ERR_VERSION_INCOMPATIBLE : N4M_OK;
}

const char *n4m_status_to_string(n4m_status_t status) {
    /* With the statuses that only libn4m returns, for programs that pass those on. */
    static const char *const words[] = {
        "ok",
        "invalid argument",
        "null pointer",
        "shape mismatch",
        "dtype mismatch",
        "stride invalid",
        "model not fitted",
        "numerical failure",
        "convergence failed",
        "out of memory",
        "unsupported operation",
        "not implemented",
        "abi mismatch",
        "io error",
        "corrupt buffer",
        "version incompatible",
        "backend unavailable",
        "cancelled",
    };
    if ((unsigned)status < sizeof words / sizeof *words) return words[status];
    return status == N4M_ERR_INTERNAL ? "internal error" : "unknown status";
}
