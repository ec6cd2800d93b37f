fun factorial 0 = 1
  | factorial n = n * factorial (n - 1)

val answer = factorial 5

val () = print Int.toString answer
