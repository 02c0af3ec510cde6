/* Payloads of other sizes than 4 and 8 bytes stay where they are while indices are sorted, and then move once. */

/* Consecutive items copy consecutive words, and each steps by all the items, so only its first word needs dividing. */
#define GATHER(word)                                                                                                   \
    do {                                                                                                               \
        ulong words = call.payload_bytes / sizeof(word);                                                               \
        global const word *from = (global const word *)keys + call.value_offset * words;                               \
        ulong payload_step = get_global_size(0) / words;                                                               \
        ulong word_step = get_global_size(0) % words;                                                                  \
        ulong within = get_global_id(0) % words;                                                                       \
        for (ulong payload = get_global_id(0) / words; payload < call.count;) {                                        \
            ((global word *)key_scratch)[payload * words + within] = from[values[payload] * words + within];           \
            within += word_step;                                                                                       \
            payload += payload_step + (within >= words);                                                               \
            within -= within >= words ? words : 0;                                                                     \
        }                                                                                                              \
    } while (0)

/* The payloads come in the place of `keys`, and go to that of `key_scratch`, in the order that `values` gives. */
STABLE_KERNEL(gather_payloads) {
    if (call.count == 0)
        return;
    if (call.payload_bytes % sizeof(uint) == 0)
        GATHER(uint);
    else
        GATHER(uchar);
}
