cdef extern from *:
    """
    #ifdef __linux__
    #include <pthread.h>
    #include <sys/syscall.h>
    #include <unistd.h>
    #define STACK_NEEDED (400 * 1024)

    typedef void (*points_work)(void *, int, void *, int);
    struct points_call { points_work work; void *family, *points; int verb, as_log; };

    static void *run_points_call(void *call) {
        struct points_call *c = (struct points_call *) call;
        c->work(c->family, c->verb, c->points, c->as_log);
        return NULL;
    }

    /* The lowest address of this thread's stack. That of the main thread grows as needed. */
    static uintptr_t find_stack_end(void) {
        pthread_attr_t attributes; void *end; size_t size;
        if (syscall(SYS_gettid) == getpid() || pthread_getattr_np(pthread_self(), &attributes))
            return 1;
        pthread_attr_getstack(&attributes, &end, &size);
        pthread_attr_destroy(&attributes);
        return (uintptr_t) end;
    }

    static int run_with_room(points_work work, void *family, int verb, void *points, int as_log) {
        static __thread uintptr_t stack_end;
        struct points_call call = {work, family, points, verb, as_log};
        pthread_attr_t attributes; pthread_t thread; int failed;
        if (!stack_end) stack_end = find_stack_end();
        if ((uintptr_t) &call - stack_end > STACK_NEEDED) return !run_points_call(&call);
        pthread_attr_init(&attributes);
        pthread_attr_setstacksize(&attributes, 2 * STACK_NEEDED);
        failed = pthread_create(&thread, &attributes, run_points_call, &call);
        pthread_attr_destroy(&attributes);
        return !failed && !pthread_join(thread, NULL);
    }
    #define CALL_WITH_ROOM(work, ...) run_with_room((points_work) work, __VA_ARGS__)
    #else
    #define CALL_WITH_ROOM(work, ...) (work(__VA_ARGS__), 1)
    #endif
    """
    bint call_with_room "CALL_WITH_ROOM" (
        void (*work)(Family, int, LawPoints, bint) noexcept nogil,
        Family family, int verb, LawPoints points, bint as_log,
    ) noexcept nogil
