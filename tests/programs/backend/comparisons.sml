(* Comparisons of reals, NaN included, as branches, truth values and selections. *)
val values = Array.fromList [0.0 / 0.0, ~1.0, ~0.0, 0.0, 2.5, 1.0 / 0.0]
fun bit b = if b then "1" else "0"
fun show x = if Real.isNan x then "nan" else if Real.signBit x then "-" ^ Real.toString (abs x) else Real.toString x

fun row (x : real) (y : real) =
  let
    val truths = Array.fromList [x < y, x <= y, x > y, x >= y, Real.== (x, y), Real.!= (x, y)]
    val picks = [if x < y then x else y, if x < y then y else x, if x <= y then x else y, if Real.== (x, y) then 7.0 else x]
    val number = (if Real.== (x, y) then 1 else 20) + (if x > y then 300 else 4000)
  in
    print (String.concatWith " " (Array.foldr (fn (b, s) => bit b ^ s) "" truths :: Int.toString number :: map show picks) ^ "\n")
  end

val () = Array.app (fn x => Array.app (row x) values) values
