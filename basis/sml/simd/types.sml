(* The vector types, by their lanes. *)

structure SimdTuples =
  struct
    type 'a of2 = 'a * 'a
    type 'a of4 = 'a * 'a * 'a * 'a
    type 'a of8 = 'a * 'a * 'a * 'a * 'a * 'a * 'a * 'a
    type 'a of16 = 'a * 'a * 'a * 'a * 'a * 'a * 'a * 'a * 'a * 'a * 'a * 'a * 'a * 'a * 'a * 'a
    type 'a of32 = 'a * 'a * 'a * 'a * 'a * 'a * 'a * 'a * 'a * 'a * 'a * 'a * 'a * 'a * 'a * 'a
                   * 'a * 'a * 'a * 'a * 'a * 'a * 'a * 'a * 'a * 'a * 'a * 'a * 'a * 'a * 'a * 'a
  end

structure Word8x16 =
  SimdWord (type bits = simd128 type elem = word8 val zero : elem = 0w0
            val count : int32 = 16 val laneBytes : int32 = 1
            type elems = elem SimdTuples.of16 type indices = int32 SimdTuples.of16)

structure Word8x32 =
  SimdWideWord (structure Half = Word8x16
                structure Shape =
                  struct
                    type bits = simd256 type elem = word8 val zero : elem = 0w0
                    val count : int32 = 32 val laneBytes : int32 = 1
                    type elems = elem SimdTuples.of32 type indices = int32 SimdTuples.of32
                  end)

structure Word16x8 =
  SimdWord (type bits = simd128 type elem = word16 val zero : elem = 0w0
            val count : int32 = 8 val laneBytes : int32 = 2
            type elems = elem SimdTuples.of8 type indices = int32 SimdTuples.of8)

structure Word16x16 =
  SimdWideWord (structure Half = Word16x8
                structure Shape =
                  struct
                    type bits = simd256 type elem = word16 val zero : elem = 0w0
                    val count : int32 = 16 val laneBytes : int32 = 2
                    type elems = elem SimdTuples.of16 type indices = int32 SimdTuples.of16
                  end)

structure Word32x4 =
  SimdWord (type bits = simd128 type elem = word32 val zero : elem = 0w0
            val count : int32 = 4 val laneBytes : int32 = 4
            type elems = elem SimdTuples.of4 type indices = int32 SimdTuples.of4)

structure Word32x8 =
  SimdWideWord (structure Half = Word32x4
                structure Shape =
                  struct
                    type bits = simd256 type elem = word32 val zero : elem = 0w0
                    val count : int32 = 8 val laneBytes : int32 = 4
                    type elems = elem SimdTuples.of8 type indices = int32 SimdTuples.of8
                  end)

structure Word64x2 =
  SimdWord (type bits = simd128 type elem = word64 val zero : elem = 0w0
            val count : int32 = 2 val laneBytes : int32 = 8
            type elems = elem SimdTuples.of2 type indices = int32 SimdTuples.of2)

structure Word64x4 =
  SimdWideWord (structure Half = Word64x2
                structure Shape =
                  struct
                    type bits = simd256 type elem = word64 val zero : elem = 0w0
                    val count : int32 = 4 val laneBytes : int32 = 8
                    type elems = elem SimdTuples.of4 type indices = int32 SimdTuples.of4
                  end)

structure Real32x4 =
  SimdReal (type bits = simd128 type elem = real32 val zero : elem = 0.0
            val count : int32 = 4 val laneBytes : int32 = 4
            type elems = elem SimdTuples.of4 type indices = int32 SimdTuples.of4)

structure Real32x8 =
  SimdWideReal (structure Half = Real32x4
                structure Shape =
                  struct
                    type bits = simd256 type elem = real32 val zero : elem = 0.0
                    val count : int32 = 8 val laneBytes : int32 = 4
                    type elems = elem SimdTuples.of8 type indices = int32 SimdTuples.of8
                  end)

structure Real64x2 =
  SimdReal (type bits = simd128 type elem = real64 val zero : elem = 0.0
            val count : int32 = 2 val laneBytes : int32 = 8
            type elems = elem SimdTuples.of2 type indices = int32 SimdTuples.of2)

structure Real64x4 =
  SimdWideReal (structure Half = Real64x2
                structure Shape =
                  struct
                    type bits = simd256 type elem = real64 val zero : elem = 0.0
                    val count : int32 = 4 val laneBytes : int32 = 8
                    type elems = elem SimdTuples.of4 type indices = int32 SimdTuples.of4
                  end)
