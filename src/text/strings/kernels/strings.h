/* <cleat/strings.h>: strings for kernels, in OpenCL C 1.2. Strings are runs of bytes in global memory. They may be
 * empty and may hold NULs, and nothing here reads outside them. */
#ifndef CLEAT_STRINGS_H
#define CLEAT_STRINGS_H

/* A kernel uses few of these, and may be built with -Werror. */
#define CLEAT_FUNCTION static inline __attribute__((unused))

/* Inlining a function that returns a struct leaves a hint in the code that Oclgrind cannot run. No real device has
 * both Intel's extensions and AMD's, as it claims to. */
#if defined(cl_intel_subgroups) && defined(cl_amd_media_ops)
#define CLEAT_STRUCT_FUNCTION static __attribute__((unused, noinline))
#else
#define CLEAT_STRUCT_FUNCTION CLEAT_FUNCTION
#endif

/* A table from cleat_string_table_upload, which a kernel takes as `global const cleat_strings *`. The count is followed
 * by count + 1 offsets from the table's start. */
typedef struct cleat_strings {
    ulong count;
} cleat_strings;

typedef struct cleat_string {
    global const uchar *bytes;
    ulong length;
} cleat_string;

/* From `begin` up to `end`. */
typedef struct cleat_span {
    ulong begin, end;
} cleat_span;

CLEAT_STRUCT_FUNCTION cleat_string cleat_string_of(global const void *bytes, ulong length) {
    cleat_string string = {(global const uchar *)bytes, length};
    return string;
}

CLEAT_FUNCTION ulong cleat_strings_count(global const cleat_strings *table) {
    return table->count;
}

/* The empty string past the last. */
CLEAT_STRUCT_FUNCTION cleat_string cleat_strings_at(global const cleat_strings *table, ulong index) {
    if (index >= table->count)
        return cleat_string_of(table, 0);
    global const ulong *offsets = (global const ulong *)(table + 1) + index;
    return cleat_string_of((global const uchar *)table + offsets[0], offsets[1] - offsets[0]);
}

/* Whether `word` lies whole in `text` from `position`, which may be any number. */
CLEAT_FUNCTION bool cleat_string_occurs_at(cleat_string word, cleat_string text, ulong position) {
    if (position > text.length || word.length > text.length - position)
        return false;
    for (ulong i = 0; i < word.length; i++)
        if (word.bytes[i] != text.bytes[position + i])
            return false;
    return true;
}

CLEAT_FUNCTION bool cleat_string_equal(cleat_string a, cleat_string b) {
    return a.length == b.length && cleat_string_occurs_at(a, b, 0);
}

/* -1, 0 or 1, by unsigned bytes and then by length. For UTF-8 that is the order of code points. */
CLEAT_FUNCTION int cleat_string_compare(cleat_string a, cleat_string b) {
    for (ulong i = 0; i < a.length && i < b.length; i++)
        if (a.bytes[i] != b.bytes[i])
            return a.bytes[i] < b.bytes[i] ? -1 : 1;
    return a.length < b.length ? -1 : a.length > b.length;
}

/* The first position at or after `from` where `word` occurs in `text`, or -1. */
CLEAT_FUNCTION long cleat_string_find(cleat_string word, cleat_string text, ulong from) {
    for (ulong position = from; position <= text.length && word.length <= text.length - position; position++)
        if (cleat_string_occurs_at(word, text, position))
            return (long)position;
    return -1;
}

/* The index of the table's first string that equals `string`, or -1. It tries them in turn. */
CLEAT_FUNCTION long cleat_strings_find(global const cleat_strings *table, cleat_string string) {
    for (ulong index = 0; index < table->count; index++)
        if (cleat_string_equal(cleat_strings_at(table, index), string))
            return (long)index;
    return -1;
}

/* 64-bit FNV-1a, so the host can compute the same. */
CLEAT_FUNCTION ulong cleat_string_hash(cleat_string string) {
    ulong hash = 0xcbf29ce484222325UL;
    for (ulong i = 0; i < string.length; i++)
        hash = (hash ^ string.bytes[i]) * 0x100000001b3UL;
    return hash;
}

/* This work-item's share of `total` things, among all the items of the launch. The shares follow each other, cover
 * everything once, and differ in size by one at most; with more items than things, the last ones are empty. */
CLEAT_STRUCT_FUNCTION cleat_span cleat_split(ulong total) {
    ulong item = 0, items = 1;
    for (uint axis = 0; axis < get_work_dim(); axis++) {
        item += items * (get_global_id(axis) - get_global_offset(axis));
        items *= get_global_size(axis);
    }
    ulong each = total / items, longer = total - each * items;
    ulong begin = item * each + min(item, longer);
    cleat_span share = {begin, begin + each + (item < longer)};
    return share;
}

#undef CLEAT_STRUCT_FUNCTION
#undef CLEAT_FUNCTION

#endif
