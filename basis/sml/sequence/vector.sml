(* Vector and Array. *)

structure Vector : VECTOR =
  struct
    type 'a vector = 'a vector
    structure Loops = Traversals (type 'a seq = 'a vector val length = Prim.vectorLength val sub = Prim.vectorSub)
    open Loops

    val maxLen = Index.maxLen
    val fromList = Seq.fromList
    val concat = Seq.concat
    fun tabulate (n, f) = Seq.tabulate (Index.size n, fn i => f (Index.toInt i))

    fun update (v, i, x) =
      let
        val n = Prim.vectorLength v
        val i = Index.below (i, n)
        val a = Prim.arrayAlloc n
      in
        Prim.copyVector (a, 0, v, 0, n);
        Prim.arrayUpdate (a, i, x);
        Prim.freeze a
      end
  end

structure Array : ARRAY =
  struct
    type 'a array = 'a array
    type 'a vector = 'a vector
    structure Access =
      struct
        type 'a seq = 'a array
        val length = Prim.arrayLength
        val sub = Prim.arraySub
        val update = Prim.arrayUpdate
      end
    structure Loops = Traversals (Access)
    structure Stores = Updates (Access)
    open Loops Stores

    val maxLen = Index.maxLen
    val fromList = Seq.arrayFromList
    fun array (n, x) = Seq.tabulateArray (Index.size n, fn _ => x)
    fun tabulate (n, f) = Seq.tabulateArray (Index.size n, fn i => f (Index.toInt i))
    fun vector a = Seq.extractArray (a, 0, Prim.arrayLength a)

    fun target (dst, di, count) = Index.target (di, {count = count, within = Prim.arrayLength dst})
    fun copy {src, dst, di} =
      let val n = Prim.arrayLength src in Prim.copyArray (dst, target (dst, di, n), src, 0, n) end
    fun copyVec {src, dst, di} =
      let val n = Prim.vectorLength src in Prim.copyVector (dst, target (dst, di, n), src, 0, n) end
  end
