(* Once the comparison of their fields is folded, two constants must not lose the fields in which they differ. *)
val zero = length (CommandLine.arguments ())
fun hide x = Vector.sub (Vector.tabulate (zero + 1, fn _ => x), zero)
val other = SOME {a = false, b = 1, c = hide 6}
val () = print (Bool.toString (SOME {a = false, b = 1, c = 1} = other) ^ "\n")
