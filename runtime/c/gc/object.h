/* Reading objects: their size and their traced slots. docs/runtime.md gives the layouts. */

#pragma once

#include "stack/frames.h"

struct object {
    uint32_t header;
    union {
        uint32_t length; /* of a sequence; the bytes of frames in a chunk */
        struct {
            uint16_t words, traced;
        } wide;
    };
    value fields[];
};

/* Captured frames, from a slot that holds a return address up to the next chunk's first. */
struct chunk {
    uint16_t header;
    uint16_t uncut_captures; /* see struct stack */
    uint32_t length;
    value older; /* the chunk that continues this one, or 0 */
    char *home;  /* where on the stack the frames belong */
    char *handler;
    char frames[];
};

#define CHUNK_HEADER (SMELT_HEADER_BIT | SMELT_IRREGULAR | SMELT_KIND_STACK)
#define BYTES_HEADER (SMELT_HEADER_BIT | SMELT_IRREGULAR | SMELT_KIND_SEQUENCE | 1 << SMELT_ELEMENT_BYTES_SHIFT)
/* A traced sequence longer than this gets cards when it becomes old. */
#define MAX_UNCARDED_LENGTH 64

ALWAYS_INLINE bool is_pointer(value v) { return v & SMELT_TAG_MASK; }
ALWAYS_INLINE struct object *object_of(value v) { return (struct object *)(v & ~(value)SMELT_TAG_MASK); }
ALWAYS_INLINE value tagged(void *object) { return (value)object + SMELT_DEFAULT_TAG; }

/* Collectors that share a job compete for the flags of a header, also while the winner reads it. */
ALWAYS_INLINE uint32_t header_of(const struct object *object) {
    return IS_PARALLEL ? __atomic_load_n(&object->header, __ATOMIC_RELAXED) : object->header;
}

ALWAYS_INLINE bool is_small(uint32_t header) { return !(header & SMELT_IRREGULAR); }
ALWAYS_INLINE bool has_kind(uint32_t header, uint32_t kind) {
    return (header & (SMELT_IRREGULAR | SMELT_KIND_MASK)) == (SMELT_IRREGULAR | kind);
}
ALWAYS_INLINE bool is_sequence_with(uint32_t header, uint32_t flag) {
    return has_kind(header, SMELT_KIND_SEQUENCE) && (header & flag);
}

ALWAYS_INLINE size_t small_bytes(uint32_t header) { return header & SMELT_SMALL_BYTES_MASK; }
ALWAYS_INLINE size_t small_traced(uint32_t header) {
    return header >> SMELT_SMALL_TRACED_SHIFT & SMELT_SMALL_TRACED_MASK;
}
ALWAYS_INLINE size_t element_bytes(uint32_t header) { return header >> SMELT_ELEMENT_BYTES_SHIFT; }
ALWAYS_INLINE size_t element_traced(uint32_t header) {
    return header >> SMELT_ELEMENT_TRACED_SHIFT & SMELT_MAX_ELEMENT_TRACED;
}
ALWAYS_INLINE size_t sequence_bytes(uint32_t header, size_t length) {
    return round_up(SMELT_BODY_OFFSET + length * element_bytes(header), 8);
}

/* The bits to set in a sequence's address, which is also the most room that this skips. */
ALWAYS_INLINE size_t aligning_bits(uint32_t header, size_t bytes) {
    bool is_untraced = has_kind(header, SMELT_KIND_SEQUENCE) && !element_traced(header);
    return is_untraced && bytes > SMELT_SHORT_SEQUENCE_BYTES ? SMELT_ALIGNING_BITS : 0;
}

/* The cards of a sequence, padded to whole words. Card i is the byte at -1 - i from its header. */
ALWAYS_INLINE size_t card_bytes(size_t length) { return round_up((length >> SMELT_CARD_SHIFT) + 1, 8); }
/* In the old generation, the cards are the body of a byte sequence that lies just before their owner. */
ALWAYS_INLINE size_t card_object_bytes(size_t length) { return SMELT_BODY_OFFSET + card_bytes(length); }

ALWAYS_INLINE size_t object_bytes(const struct object *object) {
    uint32_t header = header_of(object);
    if (is_small(header)) return small_bytes(header);
    switch (header & SMELT_KIND_MASK) {
    case SMELT_KIND_SEQUENCE: return sequence_bytes(header, object->length);
    case SMELT_KIND_WIDE: return 8 * (size_t)object->wide.words;
    case SMELT_KIND_WEAK: return SMELT_WEAK_BYTES;
    default: return sizeof(struct chunk) + object->length;
    }
}

ALWAYS_INLINE void visit_slots(value *slots, size_t count, slot_visitor visit, void *context) {
    for (size_t i = 0; i < count; i++) visit(context, &slots[i]);
}

/* Visits the traced fields of the elements from `from` up to `to`. */
ALWAYS_INLINE void visit_elements(struct object *sequence, size_t from, size_t to, slot_visitor visit, void *context) {
    uint32_t header = header_of(sequence);
    size_t traced = element_traced(header), stride = element_bytes(header) / 8;
    if (traced == 0) return;
    if (traced == stride) {
        visit_slots(sequence->fields + from * stride, (to - from) * stride, visit, context);
    } else {
        for (size_t i = from; i < to; i++) visit_slots(sequence->fields + i * stride, traced, visit, context);
    }
}

/* Visits every slot that keeps its target alive, and so not that of a weak pointer. */
ALWAYS_INLINE void visit_object(struct object *object, slot_visitor visit, void *context) {
    uint32_t header = header_of(object);
    if (is_small(header)) {
        visit_slots(object->fields, small_traced(header), visit, context);
    } else if (has_kind(header, SMELT_KIND_SEQUENCE)) {
        visit_elements(object, 0, object->length, visit, context);
    } else if (has_kind(header, SMELT_KIND_WIDE)) {
        visit_slots(object->fields, object->wide.traced, visit, context);
    } else if (has_kind(header, SMELT_KIND_STACK)) {
        struct chunk *chunk = (struct chunk *)object;
        visit(context, &chunk->older);
        for (char *frame = chunk->frames; frame < chunk->frames + chunk->length;)
            frame = visit_frame(frame, visit, context);
    }
}
