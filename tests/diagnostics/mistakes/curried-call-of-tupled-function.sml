fun clamp (low, high, x) =
  Int.max (low, Int.min (high, x))

val volume = clamp 0 11 15

val () = print (Int.toString volume ^ "\n")
