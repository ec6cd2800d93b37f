fun sum [] = 0
  | sum x :: rest = x + sum rest

val () = print (Int.toString (sum [1, 2, 3]) ^ "\n")
