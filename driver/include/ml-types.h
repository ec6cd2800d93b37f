#ifndef SMELT_ML_TYPES_H
#define SMELT_ML_TYPES_H

/* SML's types as C sees them, under the names that code written for MLton uses. */

#include <stdint.h>

typedef int8_t Int8, Int8_t, WordS8, WordS8_t;
typedef int16_t Int16, Int16_t, WordS16, WordS16_t;
typedef int32_t Int32, Int32_t, WordS32, WordS32_t;
typedef int64_t Int64, Int64_t, WordS64, WordS64_t;
typedef uint8_t Word8, Word8_t, WordU8, WordU8_t;
typedef uint16_t Word16, Word16_t, WordU16, WordU16_t;
typedef uint32_t Word32, Word32_t, WordU32, WordU32_t;
typedef uint64_t Word64, Word64_t, WordU64, WordU64_t;
typedef uint8_t Char8, Char8_t;
typedef uint16_t Char16, Char16_t;
typedef uint32_t Char32, Char32_t;
typedef float Real32, Real32_t;
typedef double Real64, Real64_t;
typedef int32_t Bool, Bool_t;

/* MLton.Pointer.t. */
typedef void *CPointer;

/* An array, vector, string or ref: the address of its data, valid until SML next runs. No NUL ends a string. */
typedef unsigned char *Pointer, *Objptr;
typedef Pointer String8, String8_t, String16, String16_t, String32, String32_t, NullString8, NullString8_t;
#define Array(element) Pointer
#define Vector(element) Pointer
#define Ref(content) Pointer

#endif
