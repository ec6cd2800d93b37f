fun area (w, h) =
  let
    val twice = 2 * w
    half x = x div 2
  in
    half (twice * h)
  end

fun sum [] = 0
sum (x :: rest) = x + sum rest

(* Badly laid out, but right. *)
val same = abs
~1 = 1
val alsoSame = length
(rev [1]) = 1
