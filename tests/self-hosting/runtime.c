// The runtime of programs compiled by mini. Memory is never reclaimed.
//
// A value is an integer n, as 2n + 1, or a pointer to a block. The word before a block holds four
// times its length, plus its kind. A list is 0 when empty, and otherwise the pair (1, (head, tail)).

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef intptr_t value;
enum kind { RECORD, STRING, REF };
enum { UNIT = 1, NIL = 1, CHUNK_WORDS = 1 << 20 };

void mini_main(void);
static char **arguments;

static value from_int(intptr_t n) { return (value)((uintptr_t)n * 2 + 1); }
static intptr_t to_int(value v) { return v >> 1; }
static value *fields(value v) { return (value *)v; }
static char *bytes(value v) { return (char *)v; }
static size_t length(value v) { return (size_t)fields(v)[-1] / 4; }
static enum kind kind(value v) { return fields(v)[-1] % 4; }
static value head(value list) { return fields(fields(list)[1])[0]; }
static value tail(value list) { return fields(fields(list)[1])[1]; }

static _Noreturn void fail(const char *what) {
    perror(what);
    exit(2);
}

// The block is zeroed, so a string ends in a NUL.
static value allocate(enum kind kind, size_t length) {
    static value *next;
    static size_t room;
    size_t words = 1 + (kind == STRING ? length / sizeof(value) + 1 : length);
    if (words > room) {
        room = words + CHUNK_WORDS;
        if (!(next = calloc(room, sizeof(value))))
            fail("calloc");
    }
    value *header = next;
    next += words;
    room -= words;
    *header = (value)(4 * length + kind);
    return (value)(header + 1);
}

static value pair(value first, value second) {
    value block = allocate(RECORD, 2);
    fields(block)[0] = first;
    fields(block)[1] = second;
    return block;
}

static bool equal(value x, value y) {
    if (x == y)
        return true;
    if (x & 1 || y & 1 || kind(x) == REF || length(x) != length(y))
        return false;
    if (kind(x) == STRING)
        return memcmp(bytes(x), bytes(y), length(x)) == 0;
    for (size_t i = 0; i < length(x); i++)
        if (!equal(fields(x)[i], fields(y)[i]))
            return false;
    return true;
}

value mini_record(value n) { return allocate(RECORD, (size_t)to_int(n)); }
value mini_identity(value x) { return x; }
value mini_equal(value x, value y) { return from_int(equal(x, y)); }
value mini_less(value m, value n) { return from_int(m < n); }
value mini_add(value m, value n) { return from_int(to_int(m) + to_int(n)); }
value mini_subtract(value m, value n) { return from_int(to_int(m) - to_int(n)); }
value mini_multiply(value m, value n) { return from_int((intptr_t)((uintptr_t)to_int(m) * (uintptr_t)to_int(n))); }

value mini_divide(value m, value n) {
    intptr_t x = to_int(m), y = to_int(n);
    return from_int(x / y - (x % y != 0 && (x < 0) != (y < 0)));
}

value mini_get(value cell) { return fields(cell)[0]; }

value mini_set(value cell, value x) {
    fields(cell)[0] = x;
    return UNIT;
}

value mini_ref(value x) {
    value cell = allocate(REF, 1);
    mini_set(cell, x);
    return cell;
}

value mini_size(value s) { return from_int((intptr_t)length(s)); }
value mini_sub(value s, value i) { return from_int((unsigned char)bytes(s)[to_int(i)]); }

value mini_difference(value s, value t) {
    int order = memcmp(bytes(s), bytes(t), length(s) < length(t) ? length(s) : length(t));
    return from_int(order ? order : (intptr_t)length(s) - (intptr_t)length(t));
}

value mini_implode(value chars) {
    size_t size = 0;
    for (value rest = chars; rest != NIL; rest = tail(rest))
        size++;
    value s = allocate(STRING, size);
    for (char *out = bytes(s); chars != NIL; chars = tail(chars))
        *out++ = (char)to_int(head(chars));
    return s;
}

value mini_concat(value strings) {
    size_t size = 0;
    for (value rest = strings; rest != NIL; rest = tail(rest))
        size += length(head(rest));
    value s = allocate(STRING, size);
    for (char *out = bytes(s); strings != NIL; strings = tail(strings)) {
        memcpy(out, bytes(head(strings)), length(head(strings)));
        out += length(head(strings));
    }
    return s;
}

value mini_read_file(value name) {
    FILE *file = fopen(bytes(name), "rb");
    long size;
    if (!file || fseek(file, 0, SEEK_END) != 0 || (size = ftell(file)) < 0)
        fail(bytes(name));
    rewind(file);
    value text = allocate(STRING, (size_t)size);
    if (fread(bytes(text), 1, length(text), file) != length(text))
        fail(bytes(name));
    fclose(file);
    return text;
}

value mini_output(value stream, value text) {
    if (fwrite(bytes(text), 1, length(text), to_int(stream) == 1 ? stdout : stderr) != length(text))
        fail("output");
    return UNIT;
}

static value string_list(char **strings) {
    if (!*strings)
        return NIL;
    value s = allocate(STRING, strlen(*strings));
    memcpy(bytes(s), *strings, length(s));
    return pair(from_int(1), pair(s, string_list(strings + 1)));
}

value mini_arguments(void) { return string_list(arguments); }
_Noreturn void mini_exit(value status) { exit((int)to_int(status)); }

_Noreturn void mini_uncaught(value exception) {
    fprintf(stderr, "unhandled exception: %s\n", bytes(mini_get(fields(exception)[0])));
    exit(1);
}

int main(int count, char **words) {
    arguments = words + (count > 0);
    mini_main();
    return 0;
}
