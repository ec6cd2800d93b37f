(* Building and taking apart vectors: what the pervasive string functions need, and what Vector, Array
   and String share. Lengths and positions of type int32 have been checked by the caller. *)

structure Seq :
  sig
    val tabulateArray : int32 * (int32 -> 'a) -> 'a array
    val tabulate : int32 * (int32 -> 'a) -> 'a vector
    val arrayFromList : 'a list -> 'a array
    val fromList : 'a list -> 'a vector
    val fromReversedList : 'a list -> 'a vector
    val toList : 'a vector -> 'a list
    val singleton : 'a -> 'a vector
    val size : 'a vector -> int

    (* From, at, count. *)
    val extract : 'a vector * int32 * int32 -> 'a vector
    val extractArray : 'a array * int32 * int32 -> 'a vector
    val substring : 'a vector * int * int -> 'a vector

    val append : 'a vector * 'a vector -> 'a vector
    val concat : 'a vector list -> 'a vector
    (* Joins pieces with a separator, given the vector, start and length of a piece. *)
    val join : ('p -> 'a vector * int32 * int32) -> 'a vector * 'p list -> 'a vector
  end =
  struct
    val op + = Index.+
    val op - = Index.-
    val length = Prim.vectorLength

    fun tabulateArray (n, f) =
      let val a = Prim.arrayAlloc n
      in Index.for (n, fn i => Prim.arrayUpdate (a, i, f i)); a end

    fun tabulate (n, f) = Prim.freeze (tabulateArray (n, f))

    fun count ([], n) = n
      | count (_ :: xs, n) = count (xs, Index.addSizes (n, 1))

    fun fill (a, _, _, []) = a
      | fill (a, i, step, x :: xs) = (Prim.arrayUpdate (a, i, x); fill (a, i + step, step, xs))

    fun arrayFromList xs = fill (Prim.arrayAlloc (count (xs, 0)), 0, 1, xs)
    fun fromList xs = Prim.freeze (arrayFromList xs)

    fun fromReversedList xs =
      let val n = count (xs, 0) in Prim.freeze (fill (Prim.arrayAlloc n, n - 1, ~1, xs)) end

    fun toList v =
      let fun loop (i, xs) = if i >= 0 then loop (i - 1, Prim.vectorSub (v, i) :: xs) else xs
      in loop (length v - 1, []) end

    fun singleton x = let val a = Prim.arrayAlloc 1 in Prim.arrayUpdate (a, 0, x); Prim.freeze a end
    fun size v = Index.toInt (length v)

    fun extract (v, start, n) =
      if n = length v then v
      else let val a = Prim.arrayAlloc n in Prim.copyVector (a, 0, v, start, n); Prim.freeze a end

    fun extractArray (from, start, n) =
      let val a = Prim.arrayAlloc n in Prim.copyArray (a, 0, from, start, n); Prim.freeze a end

    fun substring (v, start, n) =
      let val start = Index.upTo (start, length v)
      in extract (v, start, Index.upTo (n, length v - start)) end

    fun append (u, v) =
      if length u = 0 then v
      else if length v = 0 then u
      else
        let val a = Prim.arrayAlloc (Index.addSizes (length u, length v))
        in
          Prim.copyVector (a, 0, u, 0, length u);
          Prim.copyVector (a, length u, v, 0, length v);
          Prim.freeze a
        end

    fun concat [v] = v
      | concat vs =
          let
            fun total ([], n) = n
              | total (v :: vs, n) = total (vs, Index.addSizes (n, length v))
            val a = Prim.arrayAlloc (total (vs, 0))
            fun copy ([], _) = Prim.freeze a
              | copy (v :: vs, at) = (Prim.copyVector (a, at, v, 0, length v); copy (vs, at + length v))
          in
            copy (vs, 0)
          end

    fun join _ (_, []) = Prim.freeze (Prim.arrayAlloc 0)
      | join view (_, [piece]) = extract (view piece)
      | join view (separator, first :: rest) =
          let
            val gap = length separator
            fun size piece = let val (_, _, n) = view piece in n end
            fun total ([], n) = n
              | total (p :: ps, n) = total (ps, Index.addSizes (Index.addSizes (n, gap), size p))
            val a = Prim.arrayAlloc (total (rest, size first))
            fun copy (piece, rest, at) =
              let val (v, start, n) = view piece
              in
                Prim.copyVector (a, at, v, start, n);
                case rest of
                  [] => Prim.freeze a
                | next :: rest =>
                    ( if gap > 0 then Prim.copyVector (a, at + n, separator, 0, gap) else ()
                    ; copy (next, rest, at + n + gap) )
              end
          in
            copy (first, rest, 0)
          end
  end
