(* The operations of all vector types. The primitives tell the type of the lanes from their first operand. *)

signature SIMD_SHAPE =
  sig
    type bits
    type elem
    type elems
    type indices
    val zero : elem
    val count : int32
    val laneBytes : int32
  end

(* Shuffles of two sources of `count` lanes, a power of two: so the indices are in range if their union is. *)
functor SimdShuffle (type source type result type indices type elem val zero : elem val count : int32) :
  sig val shuffle : source * source * indices -> result end =
  struct
    val union = _prim "simd_or_all" : indices -> int32;
    val pick = _prim "simd_shuffle" : elem * source * source * indices -> result;
    fun shuffle (a, b, indices) =
      if Prim.ltU (union indices, Prim.add (count, count)) then pick (zero, a, b, indices) else raise Subscript
  end

functor SimdLanes (Shape : SIMD_SHAPE) =
  struct
    open Shape
    type t = bits
    type mask = bits

    val lanes = Index.toInt count

    fun splat x = (_prim "simd_splat" : elem * elem -> t;) (zero, x)
    fun make elems = (_prim "simd_build" : elems -> t;) elems
    fun toBits (v : t) = v
    val fromBits = toBits

    fun lane (v, i) = (_prim "simd_extract" : elem * t * int32 -> elem;) (zero, v, i)
    fun sub (v, i) = lane (v, Index.below (i, count))
    fun update (v, i, x) = (_prim "simd_insert" : elem * t * int32 * elem -> t;) (zero, v, Index.below (i, count), x)

    fun tabulate f =
      let fun from (i, v) = if i < lanes then from (i + 1, update (v, i, f i)) else v
      in from (0, splat zero) end

    fun toList v =
      let fun upTo (i, rest) = if i > 0 then upTo (i - 1, sub (v, i - 1) :: rest) else rest
      in upTo (lanes, []) end

    fun inArray (a : elem array, i) = Index.target (i, {count = count, within = Prim.arrayLength a})
    fun load (a, i) = (_prim "simd_load" : elem * elem array * int32 -> t;) (zero, a, inArray (a, i))
    fun store (a, i, v) = (_prim "simd_store" : elem * elem array * int32 * t -> unit;) (zero, a, inArray (a, i), v)
    fun loadVector (v, i) =
      (_prim "simd_load" : elem * elem vector * int32 -> t;)
        (zero, v, Index.target (i, {count = count, within = Prim.vectorLength v}))

    fun select (mask, a, b) = (_prim "simd_select" : elem * mask * t * t -> t;) (zero, mask, a, b)

    fun andb (a, b) = (_prim "simd_and" : word8 * t * t -> t;) (0w0, a, b)
    fun orb (a, b) = (_prim "simd_or" : word8 * t * t -> t;) (0w0, a, b)
    fun xorb (a, b) = (_prim "simd_xor" : word8 * t * t -> t;) (0w0, a, b)
    fun notb a = xorb (a, (_prim "simd_splat" : word8 * word8 -> t;) (0w0, 0wxFF))

    structure Mask =
      struct
        val both = andb
        val either = orb
        val not = notb

        (* A bit for each byte. *)
        fun signs mask = (_prim "simd_signs" : word8 * mask -> int32;) (0w0, mask)
        fun inLanes bytes = Index.toInt ((_prim "quot_u" : int32 * int32 -> int32;) (bytes, laneBytes))

        fun any mask = signs mask <> 0
        fun all mask = signs (not mask) = 0
        fun count mask = inLanes ((_prim "popcount" : int32 -> int32;) (signs mask))
        fun first mask = if any mask then SOME (inLanes ((_prim "ctz" : int32 -> int32;) (signs mask))) else NONE
      end

    (* Lane i of the result is lane `i xor distance`. *)
    fun exchange (v, distance) = (_prim "simd_exchange" : elem * t * int32 -> t;) (zero, v, distance)
    fun reverse v = exchange (v, Prim.sub (count, 1))

    fun reduce f v =
      let fun halve (distance, v) = if distance < count then f (v, exchange (v, distance)) else v
      in lane (halve (1, halve (2, halve (4, halve (8, halve (16, v))))), 0) end

    structure Shuffle = SimdShuffle (open Shape type source = t type result = t)
    val shuffle = Shuffle.shuffle
  end

functor SimdWord (Shape : SIMD_SHAPE) :> SIMD_WORD
  where type bits = Shape.bits where type elem = Shape.elem
  where type elems = Shape.elems where type indices = Shape.indices =
  struct
    structure Lanes = SimdLanes (Shape)
    open Lanes

    fun shift (by, beyond) (v, n : word) =
      let val n = Word.toLarge n
      in if n < Prim.resizeU (Prim.mul (8, laneBytes)) then by (zero, v, Prim.resizeU n : word32) else beyond v end

    val shiftSigned = _prim "simd_shr_s" : elem * t * word32 -> t;
    fun << args = shift (_prim "simd_shl" : elem * t * word32 -> t;, fn _ => splat zero) args
    fun >> args = shift (_prim "simd_shr_u" : elem * t * word32 -> t;, fn _ => splat zero) args
    fun lessSigned (a, b) = (_prim "simd_lt_s" : elem * t * t -> mask;) (zero, a, b)
    fun ~>> args = shift (shiftSigned, fn v => lessSigned (v, splat zero)) args

    fun a + b = (_prim "simd_add" : elem * t * t -> t;) (zero, a, b)
    fun a - b = (_prim "simd_sub" : elem * t * t -> t;) (zero, a, b)
    fun a * b = (_prim "simd_mul" : elem * t * t -> t;) (zero, a, b)
    fun ~ a = splat zero - a
    fun sum v = reduce op + v

    fun min (a, b) = (_prim "simd_min_u" : elem * t * t -> t;) (zero, a, b)
    fun max (a, b) = (_prim "simd_max_u" : elem * t * t -> t;) (zero, a, b)
    fun minSigned (a, b) = (_prim "simd_min_s" : elem * t * t -> t;) (zero, a, b)
    fun maxSigned (a, b) = (_prim "simd_max_s" : elem * t * t -> t;) (zero, a, b)

    fun == (a, b) = (_prim "simd_eq" : elem * t * t -> mask;) (zero, a, b)
    fun a < b = (_prim "simd_lt_u" : elem * t * t -> mask;) (zero, a, b)
    fun a <= b = (_prim "simd_le_u" : elem * t * t -> mask;) (zero, a, b)
    fun a > b = b < a
    fun a >= b = b <= a
  end

functor SimdReal (Shape : SIMD_SHAPE) :> SIMD_REAL
  where type bits = Shape.bits where type elem = Shape.elem
  where type elems = Shape.elems where type indices = Shape.indices =
  struct
    structure Lanes = SimdLanes (Shape)
    open Lanes

    fun a + b = (_prim "simd_real_add" : elem * t * t -> t;) (zero, a, b)
    fun a - b = (_prim "simd_real_sub" : elem * t * t -> t;) (zero, a, b)
    fun a * b = (_prim "simd_real_mul" : elem * t * t -> t;) (zero, a, b)
    fun a / b = (_prim "simd_real_div" : elem * t * t -> t;) (zero, a, b)
    fun sum v = reduce op + v

    fun ~ a = (_prim "simd_real_neg" : elem * t -> t;) (zero, a)
    fun abs a = (_prim "simd_real_abs" : elem * t -> t;) (zero, a)
    fun sqrt a = (_prim "simd_real_sqrt" : elem * t -> t;) (zero, a)
    fun realFloor a = (_prim "simd_real_floor" : elem * t -> t;) (zero, a)
    fun realCeil a = (_prim "simd_real_ceil" : elem * t -> t;) (zero, a)
    fun realTrunc a = (_prim "simd_real_trunc" : elem * t -> t;) (zero, a)
    fun realRound a = (_prim "simd_real_round" : elem * t -> t;) (zero, a)

    fun == (a, b) = (_prim "simd_real_eq" : elem * t * t -> mask;) (zero, a, b)
    fun a < b = (_prim "simd_real_lt" : elem * t * t -> mask;) (zero, a, b)
    fun a <= b = (_prim "simd_real_le" : elem * t * t -> mask;) (zero, a, b)
    fun a > b = b < a
    fun a >= b = b <= a
    fun min (a, b) = select (a < b, a, b)
    fun max (a, b) = select (a > b, a, b)
  end

functor SimdHalves (structure Shape : SIMD_SHAPE
                    structure Whole : SIMD where type bits = simd256 where type indices = Shape.indices
                    structure Half : SIMD where type bits = simd128) : SIMD_HALVES =
  struct
    open Shape
    type t = Whole.t
    type half = Half.t
    type half_indices = Half.indices

    fun low v = Half.fromBits ((_prim "simd_low" : elem * simd256 -> simd128;) (zero, Whole.toBits v))
    fun high v = Half.fromBits ((_prim "simd_high" : elem * simd256 -> simd128;) (zero, Whole.toBits v))
    fun concat (a, b) =
      Whole.fromBits ((_prim "simd_concat" : elem * simd128 * simd128 -> simd256;) (zero, Half.toBits a, Half.toBits b))

    structure Shorter = SimdShuffle (open Shape type source = t type result = half type indices = half_indices)
    structure Longer = SimdShuffle (open Shape type source = half type result = t val count = Index.fromInt Half.lanes)
    val shuffleToHalf = Shorter.shuffle
    val shuffleHalves = Longer.shuffle
  end

functor SimdWideWord (structure Shape : SIMD_SHAPE where type bits = simd256
                      structure Half : SIMD where type bits = simd128) =
  let
    structure Whole = SimdWord (Shape)
    structure Halves = SimdHalves (structure Shape = Shape structure Whole = Whole structure Half = Half)
  in
    struct open Halves Whole end
  end

functor SimdWideReal (structure Shape : SIMD_SHAPE where type bits = simd256
                      structure Half : SIMD where type bits = simd128) =
  let
    structure Whole = SimdReal (Shape)
    structure Halves = SimdHalves (structure Shape = Shape structure Whole = Whole structure Half = Half)
  in
    struct open Halves Whole end
  end
