(* What the stream layer needs to know about its elements. Text and binary streams answer with unchecked
   primitives; the public StreamIO functor answers with its argument's checked operations. *)

signature STREAM_ELEMENTS =
  sig
    structure PrimIO : PRIM_IO
    type elem = PrimIO.elem
    type vector = PrimIO.vector
    type array = PrimIO.array

    val maxLen : int
    val empty : vector
    val singleton : elem -> vector
    val length : vector -> int
    val concat : vector list -> vector
    val newBuffer : int -> array
    val capacity : array -> int

    (* The caller has checked the index, or the start and count. *)
    val sub : vector * int -> elem
    val update : array * int * elem -> unit
    val extract : vector * int * int -> vector
    val copy : {src : vector, start : int, count : int, dst : array, di : int} -> unit
    val vectorSlice : vector * int * int -> PrimIO.vector_slice
    val arraySlice : array * int * int -> PrimIO.array_slice

    (* The index of the first newline from the first index on, or else the second index. *)
    val findNewline : vector * int * int -> int

    (* The position a number of elements away from another, where that can be computed. *)
    val offset : (PrimIO.pos * int -> PrimIO.pos) option
  end

(* Elements of one byte each, whose positions are offsets in a file. *)
functor ByteElements
  (type elem
   structure PrimIO : PRIM_IO
     where type elem = elem where type vector = elem vector where type array = elem array where type pos = int64
   val vectorSlice : elem vector * int * int option -> PrimIO.vector_slice
   val arraySlice : elem array * int * int option -> PrimIO.array_slice
   val findNewline : elem vector * int * int -> int) : STREAM_ELEMENTS =
  struct
    structure PrimIO = PrimIO
    type elem = PrimIO.elem
    type vector = PrimIO.vector
    type array = PrimIO.array

    val maxLen = Index.maxLen
    val empty : vector = Unchecked.freeze (Unchecked.alloc 0)
    val singleton = Seq.singleton
    val concat = Seq.concat
    val length = Unchecked.vectorLength
    val newBuffer = Unchecked.alloc
    val capacity = Unchecked.arrayLength
    val sub = Unchecked.vectorSub
    val update = Unchecked.arrayUpdate
    fun copy {src, start, count, dst, di} = Unchecked.copyVector (dst, di, src, start, count)
    fun extract (v, start, count) = Seq.extract (v, Index.fromInt start, Index.fromInt count)
    val vectorSlice = fn (v, start, count) => vectorSlice (v, start, SOME count)
    val arraySlice = fn (a, start, count) => arraySlice (a, start, SOME count)
    val findNewline = findNewline
    val offset = SOME (fn (position : int64, count) => position + C.intToLong count)
  end

structure TextElements =
  ByteElements
    (type elem = char
     structure PrimIO = TextPrimIO
     val vectorSlice = CharVectorSlice.slice
     val arraySlice = CharArraySlice.slice
     val search = _import "smelt_find_newline" pure : string * int32 * int32 -> int32;
     fun findNewline (text, start, stop) = C.toInt (search (text, C.fromInt start, C.fromInt stop)))

structure BinElements =
  ByteElements
    (type elem = word8
     structure PrimIO = BinPrimIO
     val vectorSlice = Word8VectorSlice.slice
     val arraySlice = Word8ArraySlice.slice
     fun findNewline (_, _, stop) = stop)
