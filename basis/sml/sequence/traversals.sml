(* The loops that vectors, arrays and their slices share. Each is a counted loop up to the length, so
   no access within it needs a check. *)

functor Traversals (type 'a seq val length : 'a seq -> int32 val sub : 'a seq * int32 -> 'a) =
  struct
    local
      val op + = Index.+
      val op - = Index.-
      val int = Index.toInt
    in
      fun foldUp f start s =
        let
          val n = length s
          fun loop (i, sum) = if i < n then loop (i + 1, f (i, sub (s, i), sum)) else sum
        in
          loop (0, start)
        end

      fun foldDown f start s =
        let fun loop (i, sum) = if i >= 0 then loop (i - 1, f (i, sub (s, i), sum)) else sum
        in loop (length s - 1, start) end

      fun foldli f start s = foldUp (fn (i, x, sum) => f (int i, x, sum)) start s
      fun foldri f start s = foldDown (fn (i, x, sum) => f (int i, x, sum)) start s
      fun foldl f start s = foldUp (fn (_, x, sum) => f (x, sum)) start s
      fun foldr f start s = foldDown (fn (_, x, sum) => f (x, sum)) start s
      fun appi f s = Index.for (length s, fn i => f (int i, sub (s, i)))
      fun app f s = Index.for (length s, fn i => f (sub (s, i)))
      fun mapi f s = Seq.tabulate (length s, fn i => f (int i, sub (s, i)))
      fun map f s = Seq.tabulate (length s, fn i => f (sub (s, i)))

      fun search test (found, missing) s =
        let
          val n = length s
          fun loop i =
            if i < n then let val x = sub (s, i) in if test (i, x) then found (i, x) else loop (i + 1) end
            else missing
        in
          loop 0
        end

      fun findi test s = search (fn (i, x) => test (int i, x)) (fn (i, x) => SOME (int i, x), NONE) s
      fun find test s = search (fn (_, x) => test x) (fn (_, x) => SOME x, NONE) s
      fun exists test s = search (fn (_, x) => test x) (fn _ => true, false) s
      fun all test s = search (fn (_, x) => not (test x)) (fn _ => false, true) s

      fun collate compare (s, t) =
        let
          val common = Index.min (length s, length t)
          fun loop i =
            if i < common then case compare (sub (s, i), sub (t, i)) of EQUAL => loop (i + 1) | order => order
            else if length s < length t then LESS
            else if length s = length t then EQUAL
            else GREATER
        in
          loop 0
        end

      val sub = fn (s, i) => sub (s, Index.below (i, length s))
      val length = fn s => int (length s)
    end
  end

functor Updates (type 'a seq
                 val length : 'a seq -> int32
                 val sub : 'a seq * int32 -> 'a
                 val update : 'a seq * int32 * 'a -> unit) =
  struct
    fun modifyi f s = Index.for (length s, fn i => update (s, i, f (Index.toInt i, sub (s, i))))
    fun modify f s = Index.for (length s, fn i => update (s, i, f (sub (s, i))))
    val update = fn (s, i, x) => update (s, Index.below (i, length s), x)
  end
