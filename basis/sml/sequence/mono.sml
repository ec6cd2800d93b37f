(* The monomorphic sequences. Every sequence is laid out for its element type, so each of these is the
   polymorphic structure at one type, and its types are instances of the polymorphic ones. *)

functor MonoVector (type elem) : MONO_VECTOR =
  struct
    open Vector
    type elem = elem
    type vector = elem vector
  end

functor MonoVectorSlice (type elem) : MONO_VECTOR_SLICE =
  struct
    open VectorSlice
    type elem = elem
    type vector = elem vector
    type slice = elem slice
  end

functor MonoArray (type elem) : MONO_ARRAY =
  struct
    open Array
    type elem = elem
    type vector = elem vector
    type array = elem array
  end

functor MonoArraySlice (type elem) : MONO_ARRAY_SLICE =
  struct
    open ArraySlice
    type elem = elem
    type vector = elem vector
    type array = elem array
    type slice = elem slice
    type vector_slice = elem VectorSlice.slice
  end

functor MonoArray2 (type elem) : MONO_ARRAY2 =
  struct
    open Grid
    type elem = elem
    type vector = elem vector
    type array = elem array
    type region = elem region
  end

structure BoolVector = MonoVector (type elem = bool)
structure BoolVectorSlice = MonoVectorSlice (type elem = bool)
structure BoolArray = MonoArray (type elem = bool)
structure BoolArraySlice = MonoArraySlice (type elem = bool)
structure BoolArray2 = MonoArray2 (type elem = bool)

structure CharVector = MonoVector (type elem = char)
structure CharVectorSlice = MonoVectorSlice (type elem = char)
structure CharArray = MonoArray (type elem = char)
structure CharArraySlice = MonoArraySlice (type elem = char)
structure CharArray2 = MonoArray2 (type elem = char)

structure WideCharVector = MonoVector (type elem = char32)
structure WideCharVectorSlice = MonoVectorSlice (type elem = char32)
structure WideCharArray = MonoArray (type elem = char32)
structure WideCharArraySlice = MonoArraySlice (type elem = char32)
structure WideCharArray2 = MonoArray2 (type elem = char32)

structure IntVector = MonoVector (type elem = int)
structure IntVectorSlice = MonoVectorSlice (type elem = int)
structure IntArray = MonoArray (type elem = int)
structure IntArraySlice = MonoArraySlice (type elem = int)
structure IntArray2 = MonoArray2 (type elem = int)

structure Int8Vector = MonoVector (type elem = int8)
structure Int8VectorSlice = MonoVectorSlice (type elem = int8)
structure Int8Array = MonoArray (type elem = int8)
structure Int8ArraySlice = MonoArraySlice (type elem = int8)
structure Int8Array2 = MonoArray2 (type elem = int8)

structure Int16Vector = MonoVector (type elem = int16)
structure Int16VectorSlice = MonoVectorSlice (type elem = int16)
structure Int16Array = MonoArray (type elem = int16)
structure Int16ArraySlice = MonoArraySlice (type elem = int16)
structure Int16Array2 = MonoArray2 (type elem = int16)

structure Int32Vector = MonoVector (type elem = int32)
structure Int32VectorSlice = MonoVectorSlice (type elem = int32)
structure Int32Array = MonoArray (type elem = int32)
structure Int32ArraySlice = MonoArraySlice (type elem = int32)
structure Int32Array2 = MonoArray2 (type elem = int32)

structure Int64Vector = MonoVector (type elem = int64)
structure Int64VectorSlice = MonoVectorSlice (type elem = int64)
structure Int64Array = MonoArray (type elem = int64)
structure Int64ArraySlice = MonoArraySlice (type elem = int64)
structure Int64Array2 = MonoArray2 (type elem = int64)

structure LargeIntVector = MonoVector (type elem = intinf)
structure LargeIntVectorSlice = MonoVectorSlice (type elem = intinf)
structure LargeIntArray = MonoArray (type elem = intinf)
structure LargeIntArraySlice = MonoArraySlice (type elem = intinf)
structure LargeIntArray2 = MonoArray2 (type elem = intinf)

structure WordVector = MonoVector (type elem = word)
structure WordVectorSlice = MonoVectorSlice (type elem = word)
structure WordArray = MonoArray (type elem = word)
structure WordArraySlice = MonoArraySlice (type elem = word)
structure WordArray2 = MonoArray2 (type elem = word)

structure Word8Vector = MonoVector (type elem = word8)
structure Word8VectorSlice = MonoVectorSlice (type elem = word8)
structure Word8Array = MonoArray (type elem = word8)
structure Word8ArraySlice = MonoArraySlice (type elem = word8)
structure Word8Array2 = MonoArray2 (type elem = word8)

structure Word16Vector = MonoVector (type elem = word16)
structure Word16VectorSlice = MonoVectorSlice (type elem = word16)
structure Word16Array = MonoArray (type elem = word16)
structure Word16ArraySlice = MonoArraySlice (type elem = word16)
structure Word16Array2 = MonoArray2 (type elem = word16)

structure Word32Vector = MonoVector (type elem = word32)
structure Word32VectorSlice = MonoVectorSlice (type elem = word32)
structure Word32Array = MonoArray (type elem = word32)
structure Word32ArraySlice = MonoArraySlice (type elem = word32)
structure Word32Array2 = MonoArray2 (type elem = word32)

structure Word64Vector = MonoVector (type elem = word64)
structure Word64VectorSlice = MonoVectorSlice (type elem = word64)
structure Word64Array = MonoArray (type elem = word64)
structure Word64ArraySlice = MonoArraySlice (type elem = word64)
structure Word64Array2 = MonoArray2 (type elem = word64)

structure LargeWordVector = MonoVector (type elem = word64)
structure LargeWordVectorSlice = MonoVectorSlice (type elem = word64)
structure LargeWordArray = MonoArray (type elem = word64)
structure LargeWordArraySlice = MonoArraySlice (type elem = word64)
structure LargeWordArray2 = MonoArray2 (type elem = word64)

structure RealVector = MonoVector (type elem = real)
structure RealVectorSlice = MonoVectorSlice (type elem = real)
structure RealArray = MonoArray (type elem = real)
structure RealArraySlice = MonoArraySlice (type elem = real)
structure RealArray2 = MonoArray2 (type elem = real)

structure Real32Vector = MonoVector (type elem = real32)
structure Real32VectorSlice = MonoVectorSlice (type elem = real32)
structure Real32Array = MonoArray (type elem = real32)
structure Real32ArraySlice = MonoArraySlice (type elem = real32)
structure Real32Array2 = MonoArray2 (type elem = real32)

structure Real64Vector = MonoVector (type elem = real64)
structure Real64VectorSlice = MonoVectorSlice (type elem = real64)
structure Real64Array = MonoArray (type elem = real64)
structure Real64ArraySlice = MonoArraySlice (type elem = real64)
structure Real64Array2 = MonoArray2 (type elem = real64)

structure LargeRealVector = MonoVector (type elem = real64)
structure LargeRealVectorSlice = MonoVectorSlice (type elem = real64)
structure LargeRealArray = MonoArray (type elem = real64)
structure LargeRealArraySlice = MonoArraySlice (type elem = real64)
structure LargeRealArray2 = MonoArray2 (type elem = real64)
