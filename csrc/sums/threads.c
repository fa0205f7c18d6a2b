#if defined(__linux__) && !defined(_GNU_SOURCE)
#define _GNU_SOURCE /* sched_getaffinity */
#endif

#include "threads.h"

#include <stdbool.h>
#include <stddef.h>

#include "../exact/float_env.h"

/* On a virtual machine, starting and joining a thread takes as long as summing 2^18 pairs. */
#define PAIRS_PER_THREAD (1 << 19)
#define STACK_BYTES (1 << 20) /* enough for an unoptimised build, on any system */

typedef struct {
    void (*work)(void *job, int part);
    void *job;
    int part;
} task;

static void run_task(void *argument) {
    const task *t = argument;
    t->work(t->job, t->part);
}

#if !defined(N4M_NO_THREADS) && defined(_WIN32)
#include <windows.h>

typedef HANDLE thread;
static DWORD WINAPI thread_main(void *t) { return n4m_in_default_float_env(run_task, t), 0; }
static bool start(thread *handle, task *t) {
    return (*handle = CreateThread(NULL, STACK_BYTES, thread_main, t, 0, NULL)) != NULL;
}
static void join(thread handle) {
    WaitForSingleObject(handle, INFINITE);
    CloseHandle(handle);
}
long n4m_count(volatile long *counter) { return InterlockedIncrement(counter) - 1; }
long n4m_peek(volatile long *counter) { return *counter; }
static long usable_cpus(void) {
    DWORD_PTR process, all;
    long count = 0;
    if (!GetProcessAffinityMask(GetCurrentProcess(), &process, &all)) return 1;
    for (; process; process &= process - 1) count++;
    return count;
}

#elif !defined(N4M_NO_THREADS) && defined(__GNUC__) && !defined(__wasm__) &&                       \
    (defined(__unix__) || defined(__APPLE__))
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

typedef pthread_t thread;
static void *thread_main(void *t) { return n4m_in_default_float_env(run_task, t), NULL; }
static bool start(thread *handle, task *t) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) return false;
    bool started = pthread_attr_setstacksize(&attributes, STACK_BYTES) == 0 &&
                   pthread_create(handle, &attributes, thread_main, t) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}
static void join(thread handle) { pthread_join(handle, NULL); }
long n4m_count(volatile long *counter) { return __atomic_fetch_add(counter, 1, __ATOMIC_RELAXED); }
long n4m_peek(volatile long *counter) { return __atomic_load_n(counter, __ATOMIC_RELAXED); }
static long usable_cpus(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
    return sysconf(_SC_NPROCESSORS_ONLN);
}

#else

typedef int thread;
static bool start(thread *handle, task *t) { return (void)t, *handle = 0, false; }
static void join(thread handle) { (void)handle; }
long n4m_count(volatile long *counter) { return (*counter)++; }
long n4m_peek(volatile long *counter) { return *counter; }
static long usable_cpus(void) { return 1; }

#endif

int n4m_threads_for(int64_t pairs, int max_threads) {
    int64_t count = pairs / PAIRS_PER_THREAD;
    if (count > max_threads) count = max_threads;
    if (count <= 1) return 1; /* before asking the system, which takes a microsecond */
    long cpus = usable_cpus();
    return cpus < 1 ? 1 : (int)(count < cpus ? count : cpus);
}

void n4m_run_parts(void (*work)(void *job, int part), void *job, int n_parts) {
    task tasks[MAX_THREADS];
    thread threads[MAX_THREADS];
    int started = 1; /* part 0 is ours */
    for (; started < n_parts; started++) {
        tasks[started] = (task){work, job, started};
        if (!start(&threads[started], &tasks[started])) break;
    }
    work(job, 0);
    for (int part = started; part < n_parts; part++) run_task(&(task){work, job, part});
    for (int part = 1; part < started; part++) join(threads[part]);
}
