(* A dot product in four lanes. It adds in another order than a plain loop, so smelt would never do this by itself. *)

structure V = Real64x4

fun dot (a : real array, b : real array) : real =
  let
    val whole = Array.length a - Array.length a mod V.lanes
    fun vectors (i, sums) =
      if i < whole then vectors (i + V.lanes, V.+ (sums, V.* (V.load (a, i), V.load (b, i)))) else V.sum sums
    fun rest (i, sum) = if i < Array.length a then rest (i + 1, sum + Array.sub (a, i) * Array.sub (b, i)) else sum
  in
    rest (whole, vectors (0, V.splat 0.0))
  end

val numbers = Array.tabulate (1001, real)
val () = print (Real.toString (dot (numbers, numbers)) ^ "\n")
