(* A cell holds an exception in one word, even if only one constructor reaches it. *)
(* test stress: 1000000 *)
exception Rest of string VectorSlice.slice
val (short, long) = (Vector.tabulate (1, fn _ => Int.toString 12), Vector.tabulate (200000, fn _ => "ab"))

(* The other constructor goes only after the slice has been spread over the first. *)
fun orElse (e : exn, other) = if Array.length (Array.array (1, 0)) = 1 then e else other
fun make i = orElse (Rest (VectorSlice.full (if i mod 2 = 0 then short else long)), Fail "none")
fun isWhole (Rest s) = size (VectorSlice.sub (s, VectorSlice.length s - 1)) = 2
  | isWhole _ = false

val (cell, fence) = (ref (make 0), ref 0)
fun loop i = i >= 3000000 orelse (cell := make i; ignore (MLton.Parallel.fetchAndAdd fence 0); isWhole (!cell) andalso loop (i + 1))
val (left, right) = ForkJoin.par (fn () => loop 0, fn () => loop 1)
val () = print (if left andalso right then "whole\n" else "torn\n")
