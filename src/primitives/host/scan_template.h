/* The part of template.h that scans. Each loop is compiled three times: to write nothing, and for each kind of scan. */

#ifdef FLOAT_KEY

/* Elements are added among themselves first, so that only one addition in FOUR waits for the one before. */
INLINE void NAME(running_sum)(ELEMENT *out, const ELEMENT *in, size_t count, bool exclusive, cleat_scalars *running) {
    enum { FOUR = 4 };
    double before = running->floats[0], total = 0;
    size_t i = 0;
    for (; count - i >= FOUR; i += FOUR) {
        double base = before + total, sum = 0;
#pragma GCC unroll 4
        for (size_t k = 0; k < FOUR; k++) {
            double next = k ? sum + in[i + k] : in[i];
            if (out)
                out[i + k] = (ELEMENT)(base + (exclusive ? sum : next));
            sum = next;
        }
        total += sum;
    }
    for (; i < count; i++) {
        double next = total + in[i];
        if (out)
            out[i] = (ELEMENT)(before + (exclusive ? total : next));
        total = next;
    }
    running->floats[0] = before + total;
}

/* An integer that orders as the element does, but for a NaN, which gets the one that `greatest` makes win. */
INLINE NAME(key) NAME(rank)(NAME(key) bits, bool greatest) {
    const FLOAT_KEY top = (FLOAT_KEY)(UINT64_MAX >> (65 - 8 * sizeof bits));
    ELEMENT number;
    memcpy(&number, &bits, sizeof number);
    return isnan(number) ? (greatest ? top : ~top) : NAME(flip)(bits);
}

INLINE ELEMENT NAME(of_rank)(NAME(key) rank) {
    ELEMENT number;
    memcpy(&number, &(NAME(key)){NAME(flip)(rank)}, sizeof number);
    return isnan(number) ? NAN : number;
}

#else

INLINE void NAME(running_sum)(ELEMENT *out, const ELEMENT *in, size_t count, bool exclusive, cleat_scalars *running) {
    LANE sum;
    memcpy(&sum, running, sizeof sum);
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        LANE next = (LANE)(sum + (LANE)in[i]);
        if (out)
            out[i] = (ELEMENT)(exclusive ? sum : next);
        sum = next;
    }
    memcpy(running, &sum, sizeof sum);
}

INLINE ELEMENT NAME(rank)(ELEMENT element, bool greatest UNUSED) {
    return element;
}

INLINE ELEMENT NAME(of_rank)(ELEMENT rank) {
    return rank;
}

#endif

INLINE void NAME(running_end)(ELEMENT *out, const NAME(key) * in, size_t count, bool exclusive, cleat_scalars *running,
                              bool greatest) {
    NAME(key) end;
    memcpy(&end, running, sizeof end);
    end = NAME(rank)(end, greatest);
    for (size_t i = 0; i < count; i++) {
        NAME(key) next = NAME(rank)(in[i], greatest);
        next = (greatest ? next > end : next < end) ? next : end;
        if (out)
            out[i] = NAME(of_rank)(exclusive ? end : next);
        end = next;
    }
    memcpy(running, &(ELEMENT){NAME(of_rank)(end)}, sizeof(ELEMENT));
}

#define SCAN_LOOP(name, loop, ...)                                                                                     \
    static void NAME(name)(void *out, const void *in, size_t count, bool exclusive, cleat_scalars *running) {          \
        if (!out)                                                                                                      \
            NAME(loop)(NULL, in, count, false, __VA_ARGS__);                                                           \
        else if (exclusive)                                                                                            \
            NAME(loop)(out, in, count, true, __VA_ARGS__);                                                             \
        else                                                                                                           \
            NAME(loop)(out, in, count, false, __VA_ARGS__);                                                            \
    }

SCAN_LOOP(scan_sum, running_sum, running)
SCAN_LOOP(scan_min, running_end, running, false)
SCAN_LOOP(scan_max, running_end, running, true)
#undef SCAN_LOOP
