(* Sequence access without bounds checks. *)

signature UNSAFE_MONO_ARRAY =
  sig
    type array
    type elem
    val create : int -> array
    val sub : array * int -> elem
    val update : array * int * elem -> unit
  end

signature UNSAFE_MONO_VECTOR =
  sig
    type elem
    type vector
    val sub : vector * int -> elem
  end

signature UNSAFE_ARRAY =
  sig
    val alloc : int -> 'a array
    val create : int * 'a -> 'a array
    val sub : 'a array * int -> 'a
    val uninit : 'a array * int -> unit
    val uninitIsNop : 'a array -> bool
    val update : 'a array * int * 'a -> unit

    structure Raw :
      sig
        type 'a rawarr
        val alloc : int -> 'a rawarr
        val toArray : 'a rawarr -> 'a array
        val uninit : 'a rawarr * int -> unit
        val uninitIsNop : 'a rawarr -> bool
      end
  end

signature UNSAFE =
  sig
    structure Array : UNSAFE_ARRAY
    structure Vector : sig val sub : 'a vector * int -> 'a end
    structure BoolArray : UNSAFE_MONO_ARRAY
    structure BoolVector : UNSAFE_MONO_VECTOR
    structure CharArray : UNSAFE_MONO_ARRAY
    structure CharVector : UNSAFE_MONO_VECTOR
    structure IntArray : UNSAFE_MONO_ARRAY
    structure IntVector : UNSAFE_MONO_VECTOR
    structure Int8Array : UNSAFE_MONO_ARRAY
    structure Int8Vector : UNSAFE_MONO_VECTOR
    structure Int16Array : UNSAFE_MONO_ARRAY
    structure Int16Vector : UNSAFE_MONO_VECTOR
    structure Int32Array : UNSAFE_MONO_ARRAY
    structure Int32Vector : UNSAFE_MONO_VECTOR
    structure Int64Array : UNSAFE_MONO_ARRAY
    structure Int64Vector : UNSAFE_MONO_VECTOR
    structure IntInfArray : UNSAFE_MONO_ARRAY
    structure IntInfVector : UNSAFE_MONO_VECTOR
    structure LargeIntArray : UNSAFE_MONO_ARRAY
    structure LargeIntVector : UNSAFE_MONO_VECTOR
    structure LargeRealArray : UNSAFE_MONO_ARRAY
    structure LargeRealVector : UNSAFE_MONO_VECTOR
    structure LargeWordArray : UNSAFE_MONO_ARRAY
    structure LargeWordVector : UNSAFE_MONO_VECTOR
    structure RealArray : UNSAFE_MONO_ARRAY
    structure RealVector : UNSAFE_MONO_VECTOR
    structure Real32Array : UNSAFE_MONO_ARRAY
    structure Real32Vector : UNSAFE_MONO_VECTOR
    structure Real64Array : UNSAFE_MONO_ARRAY
    structure Real64Vector : UNSAFE_MONO_VECTOR
    structure WordArray : UNSAFE_MONO_ARRAY
    structure WordVector : UNSAFE_MONO_VECTOR
    structure Word8Array : UNSAFE_MONO_ARRAY
    structure Word8Vector : UNSAFE_MONO_VECTOR
    structure Word16Array : UNSAFE_MONO_ARRAY
    structure Word16Vector : UNSAFE_MONO_VECTOR
    structure Word32Array : UNSAFE_MONO_ARRAY
    structure Word32Vector : UNSAFE_MONO_VECTOR
    structure Word64Array : UNSAFE_MONO_ARRAY
    structure Word64Vector : UNSAFE_MONO_VECTOR
    structure PackRealBig : PACK_REAL
    structure PackRealLittle : PACK_REAL
    structure PackReal32Big : PACK_REAL
    structure PackReal32Little : PACK_REAL
    structure PackReal64Big : PACK_REAL
    structure PackReal64Little : PACK_REAL
    structure PackWord16Big : PACK_WORD
    structure PackWord16Little : PACK_WORD
    structure PackWord32Big : PACK_WORD
    structure PackWord32Little : PACK_WORD
    structure PackWord64Big : PACK_WORD
    structure PackWord64Little : PACK_WORD
  end

structure UnsafeArray : UNSAFE_ARRAY =
  struct
    val placeholder = _prim "null" : unit -> 'a;

    val alloc = Unchecked.alloc
    fun create (n, x) = Seq.tabulateArray (Index.size n, fn _ => x)
    val sub = Unchecked.arraySub
    val update = Unchecked.arrayUpdate
    fun uninit (array, i) = update (array, i, placeholder ())
    fun uninitIsNop _ = false

    (* A new array is already safe for the collector. *)
    structure Raw =
      struct
        type 'a rawarr = 'a array
        val alloc = alloc
        fun toArray array = array
        fun uninit _ = ()
        fun uninitIsNop _ = true
      end
  end

structure UnsafeVector : sig val sub : 'a vector * int -> 'a end =
  struct
    val sub = Unchecked.vectorSub
  end

functor UnsafeMonoArray (type elem) : UNSAFE_MONO_ARRAY =
  struct
    type elem = elem
    type array = elem array
    val create = Unchecked.alloc
    val sub = Unchecked.arraySub
    val update = Unchecked.arrayUpdate
  end

functor UnsafeMonoVector (type elem) : UNSAFE_MONO_VECTOR =
  struct
    type elem = elem
    type vector = elem vector
    val sub = Unchecked.vectorSub
  end

structure UnsafeBoolArray = UnsafeMonoArray (type elem = bool)
structure UnsafeBoolVector = UnsafeMonoVector (type elem = bool)
structure UnsafeCharArray = UnsafeMonoArray (type elem = char)
structure UnsafeCharVector = UnsafeMonoVector (type elem = char)
structure UnsafeIntArray = UnsafeMonoArray (type elem = int)
structure UnsafeIntVector = UnsafeMonoVector (type elem = int)
structure UnsafeInt8Array = UnsafeMonoArray (type elem = int8)
structure UnsafeInt8Vector = UnsafeMonoVector (type elem = int8)
structure UnsafeInt16Array = UnsafeMonoArray (type elem = int16)
structure UnsafeInt16Vector = UnsafeMonoVector (type elem = int16)
structure UnsafeInt32Array = UnsafeMonoArray (type elem = int32)
structure UnsafeInt32Vector = UnsafeMonoVector (type elem = int32)
structure UnsafeInt64Array = UnsafeMonoArray (type elem = int64)
structure UnsafeInt64Vector = UnsafeMonoVector (type elem = int64)
structure UnsafeIntInfArray = UnsafeMonoArray (type elem = intinf)
structure UnsafeIntInfVector = UnsafeMonoVector (type elem = intinf)
structure UnsafeLargeIntArray = UnsafeMonoArray (type elem = intinf)
structure UnsafeLargeIntVector = UnsafeMonoVector (type elem = intinf)
structure UnsafeLargeRealArray = UnsafeMonoArray (type elem = real64)
structure UnsafeLargeRealVector = UnsafeMonoVector (type elem = real64)
structure UnsafeLargeWordArray = UnsafeMonoArray (type elem = word64)
structure UnsafeLargeWordVector = UnsafeMonoVector (type elem = word64)
structure UnsafeRealArray = UnsafeMonoArray (type elem = real)
structure UnsafeRealVector = UnsafeMonoVector (type elem = real)
structure UnsafeReal32Array = UnsafeMonoArray (type elem = real32)
structure UnsafeReal32Vector = UnsafeMonoVector (type elem = real32)
structure UnsafeReal64Array = UnsafeMonoArray (type elem = real64)
structure UnsafeReal64Vector = UnsafeMonoVector (type elem = real64)
structure UnsafeWordArray = UnsafeMonoArray (type elem = word)
structure UnsafeWordVector = UnsafeMonoVector (type elem = word)
structure UnsafeWord8Array = UnsafeMonoArray (type elem = word8)
structure UnsafeWord8Vector = UnsafeMonoVector (type elem = word8)
structure UnsafeWord16Array = UnsafeMonoArray (type elem = word16)
structure UnsafeWord16Vector = UnsafeMonoVector (type elem = word16)
structure UnsafeWord32Array = UnsafeMonoArray (type elem = word32)
structure UnsafeWord32Vector = UnsafeMonoVector (type elem = word32)
structure UnsafeWord64Array = UnsafeMonoArray (type elem = word64)
structure UnsafeWord64Vector = UnsafeMonoVector (type elem = word64)

(* The Pack structures keep their checks. *)
structure Unsafe =
  struct
    structure Array = UnsafeArray
    structure Vector = UnsafeVector
    structure BoolArray = UnsafeBoolArray
    structure BoolVector = UnsafeBoolVector
    structure CharArray = UnsafeCharArray
    structure CharVector = UnsafeCharVector
    structure IntArray = UnsafeIntArray
    structure IntVector = UnsafeIntVector
    structure Int8Array = UnsafeInt8Array
    structure Int8Vector = UnsafeInt8Vector
    structure Int16Array = UnsafeInt16Array
    structure Int16Vector = UnsafeInt16Vector
    structure Int32Array = UnsafeInt32Array
    structure Int32Vector = UnsafeInt32Vector
    structure Int64Array = UnsafeInt64Array
    structure Int64Vector = UnsafeInt64Vector
    structure IntInfArray = UnsafeIntInfArray
    structure IntInfVector = UnsafeIntInfVector
    structure LargeIntArray = UnsafeLargeIntArray
    structure LargeIntVector = UnsafeLargeIntVector
    structure LargeRealArray = UnsafeLargeRealArray
    structure LargeRealVector = UnsafeLargeRealVector
    structure LargeWordArray = UnsafeLargeWordArray
    structure LargeWordVector = UnsafeLargeWordVector
    structure RealArray = UnsafeRealArray
    structure RealVector = UnsafeRealVector
    structure Real32Array = UnsafeReal32Array
    structure Real32Vector = UnsafeReal32Vector
    structure Real64Array = UnsafeReal64Array
    structure Real64Vector = UnsafeReal64Vector
    structure WordArray = UnsafeWordArray
    structure WordVector = UnsafeWordVector
    structure Word8Array = UnsafeWord8Array
    structure Word8Vector = UnsafeWord8Vector
    structure Word16Array = UnsafeWord16Array
    structure Word16Vector = UnsafeWord16Vector
    structure Word32Array = UnsafeWord32Array
    structure Word32Vector = UnsafeWord32Vector
    structure Word64Array = UnsafeWord64Array
    structure Word64Vector = UnsafeWord64Vector
    structure PackRealBig = PackRealBig
    structure PackRealLittle = PackRealLittle
    structure PackReal32Big = PackReal32Big
    structure PackReal32Little = PackReal32Little
    structure PackReal64Big = PackReal64Big
    structure PackReal64Little = PackReal64Little
    structure PackWord16Big = PackWord16Big
    structure PackWord16Little = PackWord16Little
    structure PackWord32Big = PackWord32Big
    structure PackWord32Little = PackWord32Little
    structure PackWord64Big = PackWord64Big
    structure PackWord64Little = PackWord64Little
  end
