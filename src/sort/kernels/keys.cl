/* Keys as every sort's kernels see them: unsigned numbers of at least 32 bits, coded as layout.h says.
 * -DKEY_BITS=8|16|32|64 */

#if KEY_BITS == 64
typedef ulong key;
typedef ulong stored;
#else
typedef uint key;
#if KEY_BITS == 32
typedef uint stored;
#elif KEY_BITS == 16
typedef ushort stored;
#else
typedef uchar stored;
#endif
#endif

#define KEY_MAX (~(key)0)

/* Every sort keeps its lists in one `work` buffer, at the byte offsets that its `call` gives. */
#define LIST(type, name) ((global type *)(work + call.name##_at))

INLINE key flip_if_negative(sort_coding coding, key bits) {
    return bits ^ (-(bits >> (KEY_BITS - 1)) & (key)coding.negative_flip);
}

INLINE key encode(sort_coding coding, key bits) {
    return (stored)(flip_if_negative(coding, bits ^ (key)coding.flip) + (key)coding.bias);
}

INLINE stored decode(sort_coding coding, key number) {
    return (stored)(flip_if_negative(coding, (stored)(number - (key)coding.bias)) ^ (key)coding.flip);
}
