#include "select.h"

#define MAX_BUCKETS 4096
#define FEW_ROWS 16

typedef struct {
    uint64_t least, most;
} key_range;

static key_range including(key_range r, uint64_t key) {
    return (key_range){key < r.least ? key : r.least, key > r.most ? key : r.most};
}

static key_range range_of(const uint64_t *keys, int64_t n) {
    key_range r = {keys[0], keys[0]};
    for (int64_t i = 1; i < n; i++) r = including(r, keys[i]);
    return r;
}

/* A key's bucket is (key - least) >> shift. There are about as many as keys, and at least 8. */
static int shift_for(key_range r, int64_t n) {
    const uint64_t buckets = (uint64_t)(n < 16 ? 16 : n < MAX_BUCKETS ? n : MAX_BUCKETS);
    int shift = 0;
    for (int step = 32; step > 0; step /= 2)
        if ((r.most - r.least) >> (shift + step - 1) >= buckets) shift += step;
    return shift;
}

/* Each round spreads the candidates over buckets and moves those in the right one to the front;
 * their range shrinks at least eightfold. No key is lost. */
uint64_t n4m_select_rank(uint64_t *keys, int64_t n, int64_t rank) {
    int64_t count[MAX_BUCKETS];
    for (;;) {
        const key_range r = range_of(keys, n);
        if (r.least == r.most) return r.least;

        const int shift = shift_for(r, n);
        uint64_t bucket = 0;
        memset(count, 0, (size_t)(((r.most - r.least) >> shift) + 1) * sizeof *count);
        for (int64_t i = 0; i < n; i++) count[(keys[i] - r.least) >> shift]++;
        while (rank >= count[bucket]) rank -= count[bucket++];

        n = count[bucket];
        for (int64_t i = 0, front = 0; front < n; i++) {
            uint64_t key = keys[i];
            if ((key - r.least) >> shift != bucket) continue;
            keys[i] = keys[front];
            keys[front++] = key;
        }
    }
}

/* Moves the keys up to the pivot to the front, and returns how many they are. */
static int64_t partition(n4m_weighted_keys rows, uint64_t pivot) {
    int64_t front = 0;
    for (int64_t i = 0; i < rows.n; i++) {
        const uint64_t key = rows.keys[i];
        const double weight = rows.weights[i];
        rows.keys[i] = rows.keys[front];
        rows.weights[i] = rows.weights[front];
        rows.keys[front] = key;
        rows.weights[front] = weight;
        front += key <= pivot;
    }
    return front;
}

static void add_all(n4m_long_sum *sum, const double *x, int64_t n, const n4m_kernel *kernel) {
    for (; n > 0; n -= BLOCK_ROWS, x += BLOCK_ROWS) {
        const int count = n < BLOCK_ROWS ? (int)n : BLOCK_ROWS;
        const n4m_column column = scanned(kernel, x, count);
        kernel->add(&(n4m_block){count, column, column, {NULL, EMPTY_SPAN}},
                    &(n4m_targets){.y = sum});
    }
}

/* One of the keys is a good pivot for most data. Every other round halves their range instead, so
 * there are at most 128. */
uint64_t n4m_select_weight(n4m_weighted_keys rows, n4m_dyadic target, bool *just,
                           const n4m_kernel *kernel, n4m_arena *arena) {
    const int used = arena->used;
    n4m_long_sum before, through;
    long_sum_clear(&before);
    *just = false;
    for (bool halve = false;; halve = !halve, arena->used = used) {
        const key_range r = range_of(rows.keys, rows.n);
        if (r.least == r.most) return r.least;
        const uint64_t key = rows.keys[rows.n / 2];
        const int64_t front =
            partition(rows, halve ? r.least + (r.most - r.least) / 2 : key - (key == r.most));
        long_sum_clear(&through);
        n4m_long_sum_add_multiple(&through, &before, 1);
        add_all(&through, rows.weights, front, kernel);
        const int side = n4m_dyadic_compare_magnitudes(n4m_dyadic_of_sum(arena, &through), target);
        if (side >= 0) {
            rows.n = front;
            *just = side == 0;
        } else {
            rows = (n4m_weighted_keys){rows.n - front, rows.keys + front, rows.weights + front};
            before = through;
        }
    }
}

static void insertion_sort(n4m_keyed_row *rows, int64_t n) {
    for (int64_t i = 1, j; i < n; i++) {
        const n4m_keyed_row row = rows[i];
        for (j = i; j > 0 && rows[j - 1].key > row.key; j--) rows[j] = rows[j - 1];
        rows[j] = row;
    }
}

/* Spreads the rows over buckets, and again within each that is not small. The range of their keys
 * shrinks at least eightfold, so this goes at most 22 calls deep. */
static void sort_into_buckets(n4m_keyed_row *rows, n4m_keyed_row *spare, int64_t n, int64_t *place,
                              n4m_watcher *watcher) {
    if (!goes_on(watcher, 16 * n)) return;
    key_range r = {rows[0].key, rows[0].key};
    for (int64_t i = 0; i < n; i++) r = including(r, (spare[i] = rows[i]).key);
    if (r.least == r.most) return;
    const int shift = shift_for(r, n), buckets = (int)((r.most - r.least) >> shift) + 1;
    memset(place, 0, (size_t)buckets * sizeof *place);
    for (int64_t i = 0; i < n; i++) place[(spare[i].key - r.least) >> shift]++;
    int64_t largest = 0;
    for (int64_t bucket = 0, start = 0; bucket < buckets; bucket++) {
        const int64_t count = place[bucket];
        largest = count > largest ? count : largest;
        place[bucket] = start;
        start += count;
    }
    for (int64_t i = 0; i < n; i++) rows[place[(spare[i].key - r.least) >> shift]++] = spare[i];
    for (int64_t start = 0, end = 0; start < n && largest > FEW_ROWS; start = end) {
        const uint64_t bucket = (rows[start].key - r.least) >> shift;
        while (end < n && (rows[end].key - r.least) >> shift == bucket) end++;
        if (end - start > FEW_ROWS)
            sort_into_buckets(rows + start, spare, end - start, place, watcher);
    }
}

void n4m_sort_rows(n4m_keyed_row *rows, n4m_keyed_row *spare, int64_t n, n4m_watcher *watcher) {
    int64_t place[MAX_BUCKETS];
    if (n > FEW_ROWS) sort_into_buckets(rows, spare, n, place, watcher);
    if (!is_stopped(watcher->watch)) insertion_sort(rows, n);
}
