structure A =
struct
  val x = 1

signature S = sig val x : int end
structure B : S = A
