(* Loops whose checks are proved, tested ahead or unrolled away must stop on the same trip, with the same
   exception and the same stores done. Each shape runs over every pair of bounds from a list of awkward ones. *)

val least = valOf Int.minInt and most = valOf Int.maxInt
val bounds = [least, least + 1, ~2, ~1, 0, 1, 2, 3, 5, 6, 7, 8, 9, most - 2, most - 1, most]

exception Runaway
val fuel = ref 0
fun tick () = if !fuel = 0 then raise Runaway else fuel := !fuel - 1

fun try name loop =
  let
    fun mix (n, digest) = digest * 0w31 + Word.fromInt n
    fun once (size, from, to, digest) =
      let
        val a = Array.tabulate (size, fn i => i + 1)
        val () = fuel := 40
        val outcome = (loop (a, from, to); 0) handle Subscript => 1 | Overflow => 2 | Runaway => 3
      in
        Array.foldl mix (mix (!fuel, mix (outcome, digest))) a
      end
    fun over items f digest = foldl (fn (item, digest) => f item digest) digest items
    val digest = over [0, 1, 7, 8] (fn size => over bounds (fn from => over bounds (fn to => fn digest =>
      once (size, from, to, digest)))) 0w0
  in
    print (name ^ " " ^ Word.toString digest ^ "\n")
  end

fun bump (a, i) = (tick (); Array.update (a, i, Array.sub (a, i) + 10))

val () = try "below" (fn (a, i, n) => let fun go i = if i < n then (bump (a, i); go (i + 1)) else () in go i end)
val () = try "up to" (fn (a, i, n) => let fun go i = if i <= n then (bump (a, i); go (i + 1)) else () in go i end)
val () = try "until" (fn (a, i, n) => let fun go i = if i = n then () else (bump (a, i); go (i + 1)) in go i end)
val () = try "down" (fn (a, i, n) => let fun go i = if i >= n then (bump (a, i); go (i - 1)) else () in go i end)
val () = try "down until" (fn (a, i, n) => let fun go i = if i = n then () else (bump (a, i - 1); go (i - 1)) in go i end)
val () = try "by three" (fn (a, i, n) => let fun go i = if i < n then (bump (a, i + 1); go (i + 3)) else () in go i end)
val () = try "down by two" (fn (a, i, n) => let fun go i = if i > n then (bump (a, i); go (i - 2)) else () in go i end)
val () = try "test last" (fn (a, i, n) => let fun go i = (bump (a, i); if i + 1 < n then go (i + 1) else ()) in go i end)
val () = try "test between" (fn (a, i, n) =>
  let fun go i = (bump (a, i); if i < n then (bump (a, i + 1); go (i + 1)) else ()) in go i end)
val () = try "test behind" (fn (a, i, n) => let fun go i = if i - 2 < n then (bump (a, i); go (i + 1)) else () in go i end)
val () = try "mirrored" (fn (a, i, n) => let fun go i = if i < n then (bump (a, n - 1 - i); go (i + 1)) else () in go i end)
val () = try "scaled" (fn (a, k, n) => let fun go i = if i < n then (bump (a, i * k + 1); go (i + 1)) else () in go 0 end)
val () = try "squared" (fn (a, i, n) => let fun go i = if i < n then (bump (a, 8 - i * i); go (i + 1)) else () in go i end)
val () = try "two counters" (fn (a, j, n) =>
  let fun go (i, j) = if i < n then (bump (a, j); go (i + 1, j - 2)) else () in go (0, j) end)
val () = try "cancels" (fn (a, k, n) => let fun go i = if i < n then (bump (a, i + k - k); go (i + 1)) else () in go 0 end)
val () = try "shifted far" (fn (a, i, n) =>
  let fun go i = if i <= n then (bump (a, i - (most - 4)); go (i + 1)) else () in go i end)
val () = try "one cell" (fn (a, k, n) => let fun go i = if i < n then (bump (a, k); go (i + 1)) else () in go 0 end)
val () = try "cell and sweep" (fn (a, k, n) =>
  let fun go i = if i < n then (bump (a, k); bump (a, i); go (i + 1)) else () in go 0 end)
val () = try "running total" (fn (a, k, n) =>
  let fun go i = if i < n then (tick (); Array.update (a, 0, Array.sub (a, 0) + k); go (i + 1)) else () in go 0 end)
val () = try "masked" (fn (a, i, n) => let fun go i = if i < n then (bump (a, i mod 8); go (i + 1)) else () in go i end)
val () = try "few trips" (fn (a, k, _) => let fun go i = if i < 3 then (bump (a, i + k); go (i + 1)) else () in go 0 end)
val () = try "carried" (fn (a, i, n) =>
  let fun go i = if i < n then (tick (); Array.update (a, i, Array.sub (a, i - 1) + Array.sub (a, i)); go (i + 1)) else ()
  in go i end)
val () = try "rows" (fn (a, k, n) =>
  let
    val rows = Vector.fromList [a, Array.array (3, 0), a]
    fun go i = if i < n then (bump (Vector.sub (rows, k), i); go (i + 1)) else ()
  in go 0 end)
