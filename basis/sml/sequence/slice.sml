(* VectorSlice and ArraySlice. A slice is checked against its base when it is made, and never again. *)

functor Slices (type 'a seq val length : 'a seq -> int32 val sub : 'a seq * int32 -> 'a) =
  struct
    (* The base, the start and the length. *)
    type 'a slice = 'a seq * int32 * int32

    fun full base : 'a slice = (base, 0, length base)

    fun subslice ((base, start, n) : 'a slice, i, count) : 'a slice =
      let val (i, count) = Index.range (i, count, n) in (base, Index.+ (start, i), count) end

    fun slice (base, i, count) = subslice (full base, i, count)
    fun base ((base, start, n) : 'a slice) = (base, Index.toInt start, Index.toInt n)
    fun isEmpty ((_, _, n) : 'a slice) = n = 0

    fun getItem ((base, start, n) : 'a slice) =
      if n = 0 then NONE else SOME (sub (base, start), (base, Index.+ (start, 1), Index.- (n, 1)))

    structure Access =
      struct
        type 'a seq = 'a slice
        fun length ((_, _, n) : 'a slice) = n
        val sub = fn ((base, start, _) : 'a slice, i) => sub (base, Index.+ (start, i))
      end
    structure Loops = Traversals (Access)
    open Loops
  end

structure VectorSlice :> VECTOR_SLICE =
  struct
    structure Common = Slices (type 'a seq = 'a vector val length = Prim.vectorLength val sub = Prim.vectorSub)
    open Common

    val vector = Seq.extract
    fun concat slices = Seq.join (fn slice => slice) (Seq.fromList [], slices)
  end

(* A vector slice's base, start and length, as indices. *)
structure SliceView : sig val view : 'a VectorSlice.slice -> 'a vector * int32 * int32 end =
  struct
    fun view slice =
      let val (base, start, n) = VectorSlice.base slice in (base, Index.fromInt start, Index.fromInt n) end
  end

structure ArraySlice :> ARRAY_SLICE =
  struct
    structure Common = Slices (type 'a seq = 'a array val length = Prim.arrayLength val sub = Prim.arraySub)
    structure Stores =
      Updates (open Common.Access
               fun update ((base, start, _) : 'a seq, i, x) = Prim.arrayUpdate (base, Index.+ (start, i), x))
    open Common Stores

    val vector = Seq.extractArray

    fun target (dst, di, count) = Index.target (di, {count = count, within = Prim.arrayLength dst})
    fun copy {src = (base, start, n), dst, di} = Prim.copyArray (dst, target (dst, di, n), base, start, n)
    fun copyVec {src, dst, di} =
      let val (base, start, n) = SliceView.view src in Prim.copyVector (dst, target (dst, di, n), base, start, n) end
  end
