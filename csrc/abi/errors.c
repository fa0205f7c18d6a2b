/* Records why a call failed: as data, and as a message in the caller's words. */
#include <stdarg.h>
#include <stdio.h>

#include "../exact/decimal.h"
#include "context.h"

static char *after(char *text) { return text + strlen(text) + 1; }

n4m_status_t n4m_stats_set_spelling(n4m_context_t *ctx, const char *ours, const char *yours) {
    REQUIRE(ours);
    REQUIRE(yours);
    char *end = ctx->spellings;
    while (*end) end = after(after(end));
    const size_t room = sizeof ctx->spellings - (size_t)(end - ctx->spellings);
    if (strlen(ours) + strlen(yours) + 3 > room)
        return n4m_fail(ctx, N4M_ERR_INVALID_ARGUMENT, "the spellings exceed 500 bytes");
    *after(strcpy(after(strcpy(end, ours)), yours)) = '\0';
    return N4M_OK;
}

/* The latest spelling wins. */
static const char *spelt(n4m_context_t *ctx, const char *word) {
    const char *found = word;
    for (char *ours = ctx->spellings; *ours; ours = after(after(ours)))
        if (strcmp(ours, word) == 0) found = after(ours);
    return found;
}

static void append_text(char *end, size_t room, const char *text) {
    while (*text && --room) *end++ = *text++;
    *end = '\0';
}

static void append(n4m_context_t *ctx, const char *format, va_list arguments) {
    char text[sizeof ctx->message];
    vsnprintf(text, sizeof text, format, arguments);
    for (char *piece = text, mark = 1; mark; piece = after(piece)) {
        char *end = piece + strcspn(piece, NAMED(""));
        mark = *end;
        *end = '\0';
        const size_t used = strlen(ctx->message);
        append_text(ctx->message + used, sizeof ctx->message - used,
                    mark == NAMED("")[1] ? spelt(ctx, piece) : piece);
    }
}

n4m_status_t n4m_fail(n4m_context_t *ctx, n4m_status_t status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    n4m_context_clear_error(ctx);
    ctx->error.kind = "other";
    append(ctx, format, arguments);
    va_end(arguments);
    return status;
}

void n4m_explain(n4m_context_t *ctx, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    append(ctx, format, arguments);
    va_end(arguments);
}

void n4m_explain_number(n4m_context_t *ctx, double x) {
    char text[NAME_BYTES];
    strcpy(text, is_nan(x) ? "NaN" : "infinity");
    if (is_finite(x)) n4m_write_decimal(arena_cleared(&ctx->arena), text, magnitude(x));
    n4m_explain(ctx, "%s%s", x < 0 ? "-" : "", text);
}

n4m_status_t n4m_blame(n4m_context_t *ctx, n4m_status_t status, const char *kind,
                       const char *argument) {
    ctx->error.kind = kind;
    ctx->error.argument = argument;
    return status;
}

n4m_status_t n4m_refuse_value(n4m_context_t *ctx, n4m_stats_error_t error) {
    n4m_fail(ctx, N4M_ERR_INVALID_ARGUMENT, NAMED("%s") " %s at row %lld", error.argument,
             error.problem, (long long)error.row);
    if (error.column >= 0) n4m_explain(ctx, ", column %lld", (long long)error.column);
    if (error.member >= 0 && error.level < 0)
        n4m_explain(ctx, ", member %lld", (long long)error.member);
    if (error.member >= 0 && error.level >= 0) {
        n4m_explain(ctx, ", level ");
        n4m_explain_number(ctx, error.level);
    }
    n4m_explain(ctx, "; ");
    ctx->error = error;
    ctx->error.advice = strchr(ctx->message, '\0');
    n4m_explain(ctx, "%s", error.advice);
    return N4M_ERR_INVALID_ARGUMENT;
}

n4m_stats_error_t n4m_missing_at(const char *argument, int64_t row, int64_t column) {
    static const char advice[] =
        "fix it, or set " NAMED("nan_policy") " to " NAMED("\"omit\"") " to leave such rows out";
    return (n4m_stats_error_t){row, column, "missing", argument, "is missing", advice, "", -1, -1};
}

n4m_status_t n4m_refuse_missing(n4m_context_t *ctx, const char *argument, int64_t row,
                                int64_t column) {
    return n4m_refuse_value(ctx, n4m_missing_at(argument, row, column));
}

n4m_status_t n4m_out_of_memory(n4m_context_t *ctx) {
    return n4m_fail(ctx, N4M_ERR_OUT_OF_MEMORY, "out of memory");
}

#define FOREIGN "belongs to another library, such as libn4m"
#define FOR_BOTH "a program that uses both must compile n4m-stats with N4M_STATS_OWN_NAMES"

const char *n4m_context_last_error(const n4m_context_t *ctx) {
    if (check_context(ctx) == N4M_OK) return ctx->message;
    return ctx ? "the context " FOREIGN "; " FOR_BOTH : "";
}

static const n4m_stats_error_t no_error = {-1, -1, "", "", "", "", "", -1, -1};

const n4m_stats_error_t *n4m_stats_last_error(const n4m_context_t *ctx) {
    static const n4m_stats_error_t foreign = {
        -1, -1, "foreign_context", "ctx", FOREIGN, FOR_BOTH, "", -1, -1};
    if (check_context(ctx) == N4M_OK) return &ctx->error;
    return ctx ? &foreign : &no_error;
}

int64_t n4m_stats_last_error_row(const n4m_context_t *ctx) {
    return n4m_stats_last_error(ctx)->row;
}

void n4m_context_clear_error(n4m_context_t *ctx) {
    if (check_context(ctx) != N4M_OK) return;
    ctx->message[0] = '\0';
    ctx->error = no_error;
}
