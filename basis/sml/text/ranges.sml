(* The algorithms that String and Substring share. A range is a string, a start and a length. *)

structure Split :
  sig
    type 'c range = 'c vector * int32 * int32
    (* The length of the longest prefix, and suffix, whose characters pass a test. *)
    val prefixLength : ('c -> bool) -> 'c range -> int32
    val suffixLength : ('c -> bool) -> 'c range -> int32
    (* The pieces between delimiters, each passed through `make`. *)
    val pieces : {keepEmpty : bool, make : 'c range -> 'p} -> ('c -> bool) -> 'c range -> 'p list
    val translate : ('c -> 'd vector) -> 'c range -> 'd vector
  end =
  struct
    type 'c range = 'c vector * int32 * int32
    val op + = Index.+
    val op - = Index.-

    fun prefixLength test (s, start, n : int32) =
      let fun loop k = if k < n andalso test (Prim.vectorSub (s, start + k)) then loop (k + 1) else k
      in loop 0 end

    fun suffixLength test (s, start, n : int32) =
      let fun loop k = if k > 0 andalso test (Prim.vectorSub (s, start + k - 1)) then loop (k - 1) else n - k
      in loop n end

    fun pieces {keepEmpty, make} isDelimiter (s, start, n) =
      let
        fun loop (start, n, found) =
          let
            val k = prefixLength (fn c => not (isDelimiter c)) (s, start, n)
            val found = if keepEmpty orelse k > 0 then make (s, start, k) :: found else found
          in
            if k = n then rev found else loop (start + k + 1, n - k - 1, found)
          end
      in
        loop (start, n, [])
      end

    fun translate f (s, start, n : int32) =
      let fun loop k = if k < n then f (Prim.vectorSub (s, start + k)) :: loop (k + 1) else []
      in Seq.concat (loop 0) end
  end

functor Search (Ops : STRING_OPS) :
  sig
    val isPrefix : Ops.char vector * Ops.char Split.range -> bool
    val isSuffix : Ops.char vector * Ops.char Split.range -> bool
    (* The offset of the first occurrence within the range. *)
    val find : Ops.char vector * Ops.char Split.range -> int32 option
  end =
  struct
    val op + = Index.+
    val op - = Index.-
    val size = Prim.vectorLength

    fun occursAt (pattern, s, i) = Ops.mismatch (pattern, 0, s, i, size pattern) = size pattern
    fun isPrefix (pattern, (s, start, n)) = size pattern <= n andalso occursAt (pattern, s, start)
    fun isSuffix (pattern, (s, start, n)) = size pattern <= n andalso occursAt (pattern, s, start + n - size pattern)

    fun find (pattern, (s, start, n)) =
      let
        val last = n - size pattern
        fun loop (first, k) =
          if k > last then NONE
          else if Prim.vectorSub (s, start + k) = first andalso occursAt (pattern, s, start + k) then SOME k
          else loop (first, k + 1)
      in
        if size pattern = 0 then SOME (0 : int32) else loop (Prim.vectorSub (pattern, 0), 0)
      end
  end
