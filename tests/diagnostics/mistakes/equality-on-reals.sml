fun safeDivide (top : real, bottom : real) =
  if bottom = 0.0
  then NONE
  else SOME (top / bottom)

val () = print (if isSome (safeDivide (1.0, 2.0)) then "ok\n" else "none\n")
